import os
import shutil

import pytest

from .browsing import DESKTOP

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = [shutil.which(name) for name in (os.environ.get("CHROMIUM", "chromium"), "chromium-browser")]
    assert any(found), "no Chromium: run `make test-browser`, or set CHROMIUM to its path"
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found[0] or found[1], args=OFFLINE)


@pytest.fixture
def page(browser, request):
    faults = []
    addresses = []
    with browser.new_context(**getattr(request, "param", DESKTOP)) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: addresses.append(request.url))
        yield context.new_page()
    assert faults == []
    assert all(address.startswith(("http://127.0.0.1:", "file:")) for address in addresses)
