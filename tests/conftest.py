import os

import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright
from support import databases
from support.server import Server
from support.site import Site

from annotator.campaign import Workspace
from annotator.capture import saved
from annotator.capture.browser import Browser
from annotator.capture.chromium import launch_options
from annotator.capture.guard import Network
from annotator.cli import main


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """No test reads or writes the data of whoever runs it."""
    monkeypatch.setenv("WEBDP_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("WEBDP_DELAY", "0")
    for name in ("WEBDP_URL", "WEBDP_LOCAL_HOSTS"):
        monkeypatch.delenv(name, raising=False)


def pytest_configure(config):
    # Here, since a fixture that outlives one test is made before that test's settings.
    for name in ("WEBDP_DATABASE_URL", "WEBDP_QUEUE_URL"):
        os.environ.pop(name, None)
    config.addinivalue_line("markers", "sqlite: it uses SQLite, whatever servers the tests are given")


@pytest.fixture(scope="session")
def postgresql():
    """Makes databases on the server at WEBDP_TEST_DATABASE_URL. Without one, the test is skipped."""
    if not databases.SERVER:
        pytest.skip("WEBDP_TEST_DATABASE_URL is not set")
    with databases.Maker() as maker:
        yield maker


@pytest.fixture(autouse=True)
def _own_servers(request, monkeypatch):
    """Given servers to test on, each test has a new database, and with it a queue of its own."""
    if not databases.SERVER or request.node.get_closest_marker("sqlite"):
        yield
        return
    with request.getfixturevalue("postgresql").database() as url:
        monkeypatch.setenv("WEBDP_DATABASE_URL", url)
        monkeypatch.setenv("WEBDP_QUEUE_URL", os.environ.get("WEBDP_TEST_QUEUE_URL", ""))
        yield


@pytest.fixture
def workspace(tmp_path):
    """The one that `webdp` uses."""
    with Workspace(tmp_path / "data") as opened:
        yield opened


@pytest.fixture
def webdp():
    """Runs the command, checks its exit status, and returns click's result."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def offline_browser():
    with Browser(Network(offline=True)) as browser:
        yield browser


@pytest.fixture(scope="session")
def capture_html(offline_browser, tmp_path_factory):
    """Captures text or bytes as a saved page, offline."""
    path = tmp_path_factory.mktemp("saved") / "page.html"

    def capture(html):
        path.write_bytes(html.encode() if isinstance(html, str) else html)
        return offline_browser.capture(saved.from_file(path))

    return capture


@pytest.fixture
def site():
    served = Site()
    yield served
    served.close()


@pytest.fixture(scope="session")
def chromium():
    """The browser of a person who uses the app. It resolves no name, so it reaches only 127.0.0.1."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options(playwright.chromium.executable_path))
        yield browser
        browser.close()


@pytest.fixture
def new_tab(chromium):
    """Opens a tab with cookies of its own. A script error on any of them fails the test."""
    contexts, errors = [], []

    def open_tab():
        contexts.append(chromium.new_context(viewport={"width": 1280, "height": 720}))
        tab = contexts[-1].new_page()
        tab.on("pageerror", errors.append)
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def serve(tmp_path):
    """Starts `webdp serve`, with options and environment variables, on the data that `webdp` uses."""
    servers = []

    def start(*options, **environment):
        servers.append(Server(tmp_path / "data", *options, **environment))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
