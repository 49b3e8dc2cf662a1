"""The pins have wheels for each platform and Python that docs/install.md names. Nothing is installed."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

pytestmark = pytest.mark.installs

ROOT = Path(__file__).parents[2]
WINDOWS = "x86_64-pc-windows-msvc"
INTEL_MAC = "x86_64-apple-darwin"
PLATFORMS = ("x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin", INTEL_MAC, WINDOWS)


def extras_for(platform, python):
    if platform == INTEL_MAC:
        return ["onnx", "openspiel"]
    if (platform, python) == (WINDOWS, "3.10"):
        return ["train", "export", "onnx", "jax", "test"]
    return ["train", "export", "onnx", "jax", "openspiel", "chat", "test"]


@pytest.mark.parametrize("python", ["3.10", "3.11", "3.12", "3.13"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_pins_resolve(platform, python):
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-c", "constraints.txt"]
    command += ["--python-platform", platform, "--python-version", python, "--only-binary", ":all:"]
    command += ["--no-python-downloads"]
    command += [f"--extra={extra}" for extra in extras_for(platform, python)]
    environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "14.0"}
    run = partial(subprocess.run, cwd=ROOT, env=environment, capture_output=True, text=True)
    # Most cases need only what an earlier one has fetched, and asking the index again is slow.
    done = run([*command, "--offline"])
    if done.returncode != 0:
        done = run(command)
    assert done.returncode == 0, done.stderr
    # This is why only Linux needs PyTorch's own index for a CPU build.
    assert ("nvidia-" in done.stdout) == ("linux" in platform)
