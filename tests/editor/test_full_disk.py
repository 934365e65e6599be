"""A server that cannot write says so, and loses nothing."""

import resource

import pytest
from editor.driver import LINES
from playwright.sync_api import expect


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux limits another process")
def test_edits_wait_in_the_browser_until_there_is_room(editor, editor_server):
    pid, revision = editor_server.process.pid, editor.latest()["revision"]
    expect(editor.current).to_be_focused()
    usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        with editor.page.expect_response(lambda response: response.status == 507):
            editor.press("ArrowDown 6")
        editor.page.reload()
        expect(editor.row(LINES[1])).to_contain_text("Caption")
        expect(editor.page.locator("#trouble")).to_contain_text("may be full")
        expect(editor.page.locator("#trouble")).to_contain_text("kept in this browser")
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)
    assert editor.saved()[LINES[1]]["parent_relation"] == "Caption"
    assert editor.latest()["revision"] == revision + 1
