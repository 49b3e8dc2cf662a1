"""Runs mypy and import-linter on the packages under the names that users import.

`agents/` installs as `jpenv_agents`, but both tools name a package after its folder. So the checkout is
copied to `build/lint`, laid out as it installs, and they run there. Their messages name the real files.

    python tools/lint.py            both
    python tools/lint.py mypy       or `imports`: only one
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COPY = ROOT / "build" / "lint"
FOLDERS = {
    "jpenv": "jpenv",
    "agents": "jpenv_agents",
    "configs": "jpenv_agents/configs",
    "benchmarks": "benchmarks",
    "tools": "tools",
}
FILES = ("pyproject.toml", "train.py", "evaluate.py")
CHECKS = {
    "mypy": ["-m", "mypy", "--cache-dir", str(ROOT / ".mypy_cache")],
    "imports": ["-c", "from importlinter.cli import lint_imports_command as run; run()", "--no-cache"],
}


def lay_out() -> None:
    shutil.rmtree(COPY, ignore_errors=True)
    skipped = shutil.ignore_patterns("__pycache__", "*.safetensors")
    for folder, installed in FOLDERS.items():
        shutil.copytree(ROOT / folder, COPY / installed, ignore=skipped)
    for name in FILES:
        shutil.copy2(ROOT / name, COPY / name)


def passes(check: str) -> bool:
    command = [sys.executable, *CHECKS[check]]
    environment = {**os.environ, "PYTHONUTF8": "1"}
    done = subprocess.run(command, cwd=COPY, env=environment, stdout=subprocess.PIPE, encoding="utf-8")
    print(re.sub(r"(?m)^jpenv_agents(?=[/\\])", "agents", done.stdout), end="")
    return done.returncode == 0


def main(checks: list[str]) -> int:
    if not set(checks) <= CHECKS.keys():
        sys.exit(f"usage: python tools/lint.py [{' | '.join(CHECKS)}]")
    lay_out()
    if not checks and sys.version_info < (3, 11):
        print("import-linter needs Python 3.11, so only mypy runs.")
        checks = ["mypy"]
    results = [passes(check) for check in checks or CHECKS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
