"""No edit is lost, and none is stored twice."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from itertools import count
from threading import Event

import pytest
from editor.driver import LINES, Editor
from playwright.sync_api import Error, Route, expect

TITLE, HEADING, FIRST, SECOND = LINES[:4]


def test_an_edit_survives_scrolling_away_and_an_instant_reload(open_editor) -> None:
    editor = open_editor(count=200)
    editor.press("ArrowDown 6 End")
    editor.page.reload()
    expect(editor.row(HEADING)).to_contain_text("Caption")
    assert editor.saved()[HEADING]["parent_relation"] == "Caption"


def test_ten_edits_outlive_an_outage_and_a_reload(open_editor, editor_server) -> None:
    editor = open_editor(count=11)
    expect(editor.current).to_be_focused()
    editor_server.stop()
    try:
        editor.press("ArrowDown 2 " * 10)
        expect(editor.page.get_by_role("alert").first).to_contain_text("kept in this browser")
        with pytest.raises(Error, match="CONNECTION_REFUSED"):
            editor.page.reload()
    finally:
        editor_server.start()
    editor.open()
    assert [block.get("parent_relation") for block in editor.saved().values()].count("Explanation") == 10
    assert editor.page.evaluate("Object.keys(localStorage)") == []


def test_every_acknowledged_save_outlives_a_kill(open_editor, editor_server) -> None:
    editor = open_editor(count=200)
    blocks, acknowledged, under_way = editor.latest()["blocks"], [], Event()
    cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in editor.page.context.cookies())

    def version(number: int) -> list:
        return [block | {"note": f"save {number}"} for block in blocks]

    def save_until_cut_off() -> None:
        headers = {"Cookie": cookies, "X-CSRFToken": editor.work["csrf"]}
        with (
            closing(HTTPConnection("127.0.0.1", editor_server.port)) as connection,
            suppress(OSError, HTTPException),
        ):
            for number in count(2):
                body = json.dumps({"base": number - 1, "token": str(number), "blocks": version(number)})
                connection.request("PUT", editor.work["urls"]["work"], body, headers)
                if len(acknowledged) == 10:
                    under_way.set()
                acknowledged.append(json.load(connection.getresponse())["revision"])

    with ThreadPoolExecutor(1) as pool:
        saving = pool.submit(save_until_cut_off)
        saving.add_done_callback(lambda _: under_way.set())
        under_way.wait()
        editor_server.stop(kill=True)
        editor_server.start()
        saving.result()
    latest = editor.latest()["revision"]
    assert len(acknowledged) >= 10
    assert latest - acknowledged[-1] in (0, 1)
    for number in range(2, latest + 1):
        assert editor.page.request.get(f"{editor.url('revisions')}/{number}").json()["blocks"] == version(
            number
        )


def test_a_save_whose_answer_is_lost_is_not_taken_for_a_conflict(editor: Editor) -> None:
    def lose_the_answer(route: Route) -> None:
        route.fetch()
        route.abort()

    editor.page.route(editor.url("work"), lose_the_answer, times=1)
    editor.press("ArrowDown 2")
    expect(editor.save_state).to_have_text("Not saved")
    editor.press("ArrowDown 3")
    blocks = editor.saved()
    assert [blocks[text]["parent_relation"] for text in (HEADING, FIRST)] == ["Explanation", "Topic&Tag"]


def test_edits_land_once_after_signing_in_again(editor: Editor, sign_in) -> None:
    editor.page.context.clear_cookies()
    editor.press("ArrowDown 2")
    expect(editor.save_state).to_have_text("Not saved")
    expect(editor.page.get_by_role("link", name="Sign in again")).to_be_visible()
    sign_in(editor.page, editor.work["user"]["name"])
    assert editor.saved()[HEADING]["parent_relation"] == "Explanation"
    assert editor.latest()["revision"] == editor.work["revision"] + 1


def test_edits_are_not_sent_under_another_name(editor: Editor, sign_in) -> None:
    editor.page.context.clear_cookies()
    sign_in(editor.page, "colleague")
    editor.press("ArrowDown 2")
    expect(editor.page.get_by_role("alert").first).to_contain_text("no longer signed in")
    assert editor.latest()["revision"] is None


def conflict(first: Editor) -> Editor:
    """Two tabs save from one revision. The second, which is returned, is told."""
    second = Editor(first.page.context.new_page(), first.address).open()
    first.press("ArrowDown 2")
    first.saved()
    second.press("ArrowDown 3")
    expect(second.page.get_by_role("alertdialog")).to_be_visible()
    return second


def test_the_second_tab_can_keep_its_version(editor: Editor) -> None:
    second = conflict(editor)
    second.press("Escape")
    second.page.get_by_role("button", name="Keep this version").click()
    assert second.saved()[HEADING]["parent_relation"] == "Topic&Tag"


def test_the_second_tab_can_load_the_newer_version_and_still_undo_to_its_own(editor: Editor) -> None:
    second = conflict(editor)
    second.page.reload()
    second.page.get_by_role("button", name="Load the newer version").click()
    expect(second.row(HEADING)).to_contain_text("Explanation")
    second.press("Control+z")
    assert second.saved()[HEADING]["parent_relation"] == "Topic&Tag"


def test_a_version_set_aside_is_in_the_history_and_restoring_it_can_be_undone(editor: Editor) -> None:
    second = conflict(editor)
    second.page.get_by_role("button", name="Load the newer version").click()
    expect(second.row(HEADING)).to_contain_text("Explanation")
    second.press("h")
    expect(second.page.get_by_role("option")).to_contain_text(["set aside in a conflict", "current", "1 ·"])
    second.press("ArrowUp")
    expect(second.page.locator("#revisions-preview .differs")).to_contain_text("Topic&Tag")
    second.press("Enter")
    assert second.saved()[HEADING]["parent_relation"] == "Topic&Tag"
    assert second.latest()["revision"] == 4
    second.press("Control+z")
    assert second.saved()[HEADING]["parent_relation"] == "Explanation"


def test_a_refusal_names_its_block_and_the_next_edit_saves_again(editor: Editor) -> None:
    error = {"message": "Block 3: a rule.", "block": editor.saved()[SECOND]["id"]}
    editor.page.route(
        editor.url("work"), lambda route: route.fulfill(status=422, json={"error": error}), times=1
    )
    editor.press("ArrowDown 2")
    expect(editor.page.get_by_role("alert").first).to_contain_text("Block 3: a rule.")
    expect(editor.current).to_contain_text(SECOND)
    editor.press("3")
    assert editor.saved()[HEADING]["parent_relation"] == "Explanation"


def test_a_reload_that_overtakes_the_last_save_still_shows_it(editor: Editor) -> None:
    stale = editor.page.request.get(editor.address)
    editor.press("ArrowDown 6")
    editor.saved()
    editor.page.route(editor.address, lambda route: route.fulfill(response=stale), times=1)
    editor.page.reload(wait_until="commit")
    expect(editor.row(HEADING)).to_contain_text("Caption")
