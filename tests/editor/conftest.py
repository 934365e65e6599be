"""One server and its two pages serve all these tests. Each test is a new annotator, with no work so far."""

import secrets
from html import escape

import pytest
from click.testing import CliRunner
from editor.driver import ACCEPTED, LINES, MENU, WIDE, Editor
from playwright.sync_api import expect
from support.server import Server

from annotator.campaign import Workspace, people, projects
from annotator.cli import main

PROJECT = 1
expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def editor_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editor")
    body = "".join(f"<p dir=auto>{escape(text)}</p>" for text in [*MENU, *LINES])
    page = folder / "harbour.html"
    page.write_text(
        f"<!doctype html><title>Harbour</title><body style='width:600px'>{body}", encoding="utf-8"
    )
    second = folder / "tides.html"
    second.write_text(f"<!doctype html><title>Tides</title><h1>Tides</h1>{f'<p>{WIDE}</p>' * 3}")
    added = CliRunner().invoke(
        main, ["add", str(page), str(second), "--offline", "--data", str(folder / "data")]
    )
    assert added.exit_code == 0, added.output
    server = Server(folder / "data")
    yield server
    server.stop()


@pytest.fixture
def sign_in(editor_server):
    """Signs a tab's cookies in, without leaving its page."""

    def follow_link(tab, name, role="annotator"):
        with Workspace(editor_server.data) as workspace, workspace.write() as session:
            token = people.new_link(session, projects.enrol(session, PROJECT, name, role), signs_in=True)
        tab.request.get(f"{editor_server.origin}/join/{token}", max_redirects=0)

    return follow_link


@pytest.fixture
def open_editor(editor_server, sign_in, new_tab):
    """Opens the page with `count` kept blocks of a known tree, which `change` may alter first."""

    def open_page(count=8, origins=ACCEPTED, change=None, assisted=True, role="annotator"):
        with Workspace(editor_server.data) as workspace, workspace.write() as session:
            projects.change(session, PROJECT, name="Harbour", shows_suggestions=assisted)
        tab = new_tab()
        sign_in(tab, secrets.token_hex(8), role)
        url = f"{editor_server.origin}/projects/{PROJECT}/pages/1"
        editor = Editor(tab, url)
        blocks = editor.flat_blocks(count, origins)
        if change:
            change(blocks)
        editor.store(blocks)
        return Editor(tab, url).open()

    return open_page


@pytest.fixture
def editor(open_editor):
    """Eight reviewed blocks: a title and its children."""
    return open_editor()
