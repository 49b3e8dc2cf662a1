"""The environments of `make test-oldest` and `make test-examples` hold the floors of pyproject.toml."""

import re
from pathlib import Path

from packaging.version import Version

ROOT = Path(__file__).parents[2]


def versions(pattern, text):
    return {name.lower().replace("_", "-"): Version(number) for name, number in re.findall(pattern, text)}


def pinned(name):
    return versions(r"(?m)^([\w-]+)==(\S+)", (ROOT / "requirements" / name).read_text())


def test_the_pins_are_the_floors():
    project = (ROOT / "pyproject.toml").read_text()
    floor = r'"([\w-]+)>=([\d.]+)'
    floors = versions(floor, project)
    oldest = pinned("oldest.txt")
    required = versions(floor, re.search(r"(?ms)^dependencies = .*?^\]", project)[0])
    assert required.keys() <= oldest.keys()
    assert oldest == {name: floors[name] for name in oldest}
    for name in ("stable-baselines3", "sb3-contrib"):
        assert pinned("examples.txt")[name] == floors[name]
