"""Installs jpenv in .venv, with the tested versions of constraints.txt. It needs nothing but Python.

python tools/install.py train                 the `train` extra, with torch's CPU build
python tools/install.py train --torch pypi    with PyPI's build, which on Linux is for CUDA
python tools/install.py train --torch cu130   with any build of PyTorch's own index
"""

# So that a Python that is too old gets as far as the message that says so.
from __future__ import annotations

import argparse
import platform
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
CONSTRAINTS = ROOT / "constraints.txt"
OLDEST_PYTHON = (3, 10)
EXTRAS_WITH_TORCH = {"train", "export"}
TORCH_INDEX = "https://download.pytorch.org/whl"


def torch_version() -> str:
    return re.findall(r"(?m)^torch==([\d.]+)", CONSTRAINTS.read_text(encoding="utf-8"))[0]


def pip_install(pip: Sequence[str], *arguments: str, hidden: bool = False) -> bool:
    """Whether it succeeded. `pip` is the command that runs the environment's pip."""
    flags = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
    command = [*pip, "install", *flags, "--constraint", str(CONSTRAINTS), *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=hidden).returncode == 0


def install_torch(pip: Sequence[str], build: str, *flags: str) -> bool:
    """Whether it succeeded. It replaces any other build. `flags` go to pip."""
    # Only on Linux does PyPI's build bring CUDA.
    if build == "pypi" or (build == "cpu" and sys.platform != "linux"):
        # With two equals signs, a build such as 2.0.0+cpu would match too.
        return pip_install(pip, f"torch==={torch_version()}", *flags)
    requirement = f"torch=={torch_version()}+{build}"
    # A machine behind a mirror may have the build there, and no way to reach PyTorch's index.
    if pip_install(pip, requirement, *flags, hidden=True):
        return True
    # Few retries, so that an index that is out of reach does not hold things up.
    index = ["--extra-index-url", f"{TORCH_INDEX}/{build}", "--retries", "1", "--timeout", "30"]
    return pip_install(pip, requirement, *flags, *index)


def has_tested_torch(python: Path) -> bool:
    """In any build, since the user may have chosen it."""
    program = "from importlib.metadata import version; print(version('torch'))"
    found = subprocess.run([str(python), "-c", program], capture_output=True, text=True)
    return found.stdout.strip().partition("+")[0] == torch_version()


def environment_python() -> Path:
    """Makes .venv, or finishes one whose making had failed."""
    python = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    check = [str(python), "-m", "pip", "--version"]
    is_whole = python.exists() and subprocess.run(check, capture_output=True).returncode == 0
    if not is_whole and subprocess.run([sys.executable, "-m", "venv", str(VENV)]).returncode != 0:
        sys.exit(f"error: could not make {VENV}; the cause is above")
    return python


def check_machine(needs_torch: bool) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            f"error: jpenv needs Python 3.10 or later, and this is {platform.python_version()}; "
            "run this with a later one, or name it as in: make demo SYSTEM_PYTHON=python3.12"
        )
    if needs_torch and sys.platform == "darwin" and platform.machine() == "x86_64":
        sys.exit(
            "error: torch no longer has builds for Intel Macs, so leave out train and export. "
            "On Apple silicon, use a Python that was built for it"
        )


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("extras", nargs="*", help="extras of pyproject.toml, such as train")
    parser.add_argument("--torch", metavar="BUILD", help="by default the one that is installed, or else cpu")
    chosen = parser.parse_args(arguments)
    needs_torch = bool(chosen.torch) or not EXTRAS_WITH_TORCH.isdisjoint(chosen.extras)
    check_machine(needs_torch)

    python = environment_python()
    pip = [str(python), "-m", "pip"]
    if needs_torch and (chosen.torch or not has_tested_torch(python)):
        build = chosen.torch or "cpu"
        print(f"Installing torch {torch_version()} ({build}).", flush=True)
        if not install_torch(pip, build):
            sys.exit(
                f"error: could not install torch {torch_version()} ({build}); the cause is above. "
                "docs/install.md says which machines it is built for, and how to choose another build"
            )
    package = f".[{','.join(chosen.extras)}]" if chosen.extras else "."
    print(f"Installing {package} in {VENV}.", flush=True)
    if not pip_install(pip, "--editable", package):
        sys.exit(f"error: could not install {package}; the cause is above")


if __name__ == "__main__":
    main()
