"""Which torch tools/install.py chooses. It runs the real pip, on empty stand-ins in local folders."""

import os
import subprocess
import sys
import zipfile

import pytest

from tools import install

pytestmark = [
    pytest.mark.installs,
    pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, PyPI's build is the CPU build"),
]
VERSION = install.torch_version()


def publish(index, version):
    folder = index / "torch"
    folder.mkdir(parents=True, exist_ok=True)
    info = f"torch-{version}.dist-info"
    with zipfile.ZipFile(folder / f"torch-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")
    links = (f'<a href="{file.name}">{file.name}</a>' for file in folder.glob("*.whl"))
    (folder / "index.html").write_text(f"<!DOCTYPE html>{''.join(links)}")


@pytest.fixture
def torch_after(tmp_path, monkeypatch):
    """Runs the installer, short of installing jpenv itself, and gives the version of torch."""
    publish(tmp_path / "pypi", VERSION)
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "pypi").as_uri())
    monkeypatch.setattr(install, "TORCH_INDEX", (tmp_path / "pytorch").as_uri())
    monkeypatch.setattr(install, "VENV", tmp_path / "a venv")
    pip_install = install.pip_install
    monkeypatch.setattr(
        install, "pip_install", lambda *args, **kwargs: "--editable" in args or pip_install(*args, **kwargs)
    )

    def run(*arguments):
        install.main(arguments)
        return "".join(path.stem.removeprefix("torch-") for path in install.VENV.glob("lib/*/*/torch-*"))

    return run


def test_it_takes_the_cpu_build_unless_asked_and_keeps_a_chosen_one(torch_after, tmp_path):
    for build in ("cpu", "cu130"):
        publish(tmp_path / "pytorch" / build, f"{VERSION}+{build}")
    assert torch_after("onnx") == ""
    assert torch_after("train") == f"{VERSION}+cpu"
    assert torch_after("train", "--torch", "pypi") == VERSION
    assert torch_after("train", "--torch", "cu130") == f"{VERSION}+cu130"
    assert torch_after("train") == f"{VERSION}+cu130"


def test_without_pytorchs_index_it_stops_or_takes_the_cpu_build_from_a_mirror(torch_after, tmp_path):
    # As a Python without ensurepip leaves it.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", install.VENV], check=True)
    with pytest.raises(SystemExit, match=r"could not install torch .*\(cpu\)"):
        torch_after("train")
    assert torch_after() == ""
    publish(tmp_path / "pypi", f"{VERSION}+cpu")
    assert torch_after("train") == f"{VERSION}+cpu"


def test_pip_prefers_the_cpu_build_of_an_extra_index_as_the_docs_say(torch_after, tmp_path):
    publish(tmp_path / "cpu", f"{VERSION}+cpu")
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed", "torch>=2.3"]
    output = subprocess.check_output([*command, "--extra-index-url", (tmp_path / "cpu").as_uri()], text=True)
    assert f"Would install torch-{VERSION}+cpu" in output


def test_an_intel_mac_is_told_that_it_cannot_train(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(install.platform, "machine", lambda: "x86_64")
    install.check_machine(needs_torch=False)
    with pytest.raises(SystemExit, match="Intel Macs"):
        install.check_machine(needs_torch=True)
