import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each game's tests go to one process, so that two do not compile the same kernels at once."""
    for item in items:
        for name in ("world", "parts"):
            if name in item.nodeid:
                item.add_marker(pytest.mark.xdist_group(name))
                break
