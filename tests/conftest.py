import os
import sys

import gymnasium
import pettingzoo
import pytest

from jpenv.compiled.resources import usable_cores
from jpenv.core.registry import GAMES
from jpenv_agents import user_code

KINDS = ("aec", "parallel")


@pytest.fixture(autouse=True)
def registrations_are_undone():
    """Other tests expect only the built-in games."""
    yield
    for entry in [each for each in GAMES.values() if not each.built_in]:
        del GAMES[entry.id]
        for envs in (gymnasium.registry, *(getattr(pettingzoo, f"{kind}_registry", {}) for kind in KINDS)):
            envs.pop(entry.env_id, None)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """xdist's own count ignores a container's quota."""
    return None if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ else usable_cores()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each game's tests go to one process, so that two do not compile the same kernels at once."""
    for item in items:
        for name in ("world", "parts"):
            if name in item.nodeid:
                item.add_marker(pytest.mark.xdist_group(name))
                break


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Some tests use names that are not UTF-8. In a failure's report, one would crash xdist's whole run."""
    report = yield
    if report.failed:
        text = report.longreprtext
        if (escaped := text.encode(errors="backslashreplace").decode()) != text:
            report.longrepr = escaped
    return report


@pytest.fixture(autouse=True)
def users_modules_forgotten():
    """Tests reuse the names of their agents' modules, which one process would refuse."""
    path = list(sys.path)
    yield
    while user_code._claimed:
        sys.modules.pop(user_code._claimed.popitem()[0], None)
    sys.path[:] = path
