"""Arriving at a page and leaving it: the tour, the next page, skipping, and taking either back."""

from xml.etree import ElementTree

from editor.driver import ARABIC, LINES, MARKUP, Editor
from playwright.sync_api import expect

TITLE, HEADING = LINES[:2]
NOT_FROM_CACHE = """performance.getEntries()
    .filter((entry) => entry.transferSize && entry.initiatorType !== "fetch")
    .map((entry) => entry.name)
    .filter((name) => !name.endsWith("/icon.svg"))"""


def open_with_next_page_fetched(editor: Editor) -> None:
    with editor.page.expect_request_finished(lambda request: "/pages/2/snapshot" in request.url):
        editor.open()


def test_the_next_page_comes_from_the_cache_and_undo_there_takes_the_submit_back(editor: Editor) -> None:
    open_with_next_page_fetched(editor)
    editor.press("Control+Enter")
    expect(editor.page.locator("#banner")).to_contain_text("You submitted")
    expect(editor.page.locator(".mark.selected").first).to_be_visible()
    assert editor.page.evaluate(NOT_FROM_CACHE) == []
    assert editor.latest()["submitted"]
    editor.press("Control+z")
    expect(editor.row(TITLE)).to_be_focused()
    assert not editor.latest()["submitted"]


def test_a_next_page_that_was_edited_after_it_was_fetched_is_loaded_again(editor: Editor) -> None:
    open_with_next_page_fetched(editor)
    other = Editor(editor.page, editor.address.replace("pages/1", "pages/2"))
    other.store([{"id": 1, "content": {"text": "Edited elsewhere"}}])
    editor.press("Control+Enter")
    expect(editor.row("Edited elsewhere")).to_be_visible()


def test_a_skipped_page_keeps_its_edits_and_is_reopened_from_the_list(editor: Editor) -> None:
    editor.press("ArrowDown 2 k")
    editor.page.keyboard.type("Only notices\n")
    expect(editor.page.locator("#banner")).to_contain_text("You skipped")
    editor.page.get_by_title("All pages").click()
    editor.page.get_by_role("row").filter(has_text="Only notices").get_by_role("button").click()
    expect(editor.row(HEADING)).to_contain_text("Explanation")


def test_long_lines_are_wrapped_unless_a_fit_was_chosen(editor: Editor) -> None:
    chosen = editor.page.locator("#fit [aria-pressed=true]")
    expect(chosen).to_have_text("Main content")
    editor.page.goto(editor.url("next"))
    expect(chosen).to_have_text("Wrap lines")
    editor.page.get_by_role("button", name="Main content").click()
    editor.page.reload()
    expect(chosen).to_have_text("Main content")


def test_the_tour_is_offered_quietly_teaches_each_key_and_touches_no_work(editor: Editor) -> None:
    banner = editor.page.locator("#banner")
    expect(banner).to_contain_text("Mend the row if it is wrong, then press Enter")
    expect(editor.row(TITLE)).to_be_focused()
    banner.get_by_role("button", name="tour").click()
    lessons = ["Enter Enter Enter", "4 Enter", "ArrowRight Enter", "x", "m", "n", "Control+Enter"]
    for number, keys in enumerate(lessons, 1):
        expect(banner).to_contain_text(f"{number} of 7")
        editor.press(keys)
    expect(editor.row(TITLE)).to_be_focused()
    expect(banner).to_be_hidden()
    assert editor.latest()["revision"] == editor.work["revision"]


def test_the_diagram_is_saved_as_a_file_that_holds_only_shapes_and_text(editor: Editor) -> None:
    editor.page.get_by_role("button", name="More").click()
    editor.page.get_by_role("button", name="Diagram").click()
    with editor.page.expect_download() as saving:
        editor.page.get_by_role("link", name="Save as SVG").click()
    assert saving.value.suggested_filename == "harbour.svg"
    nodes = list(ElementTree.parse(saving.value.path()).iter())
    assert {node.tag.partition("}")[2] for node in nodes} == {"svg", "rect", "path", "text"}
    directions = {node.text: node.get("direction") for node in nodes}
    assert [directions[text] for text in (ARABIC, MARKUP, "Narration", "Elaboration")] == [
        "rtl",
        None,
        None,
        None,
    ]


def test_a_submission_that_was_taken_back_elsewhere_is_submitted_again(editor: Editor) -> None:
    editor.press("Control+Enter")
    expect(editor.page.locator("#title")).to_have_text("Tides")
    editor.page.goto(editor.address)
    expect(editor.save_state).to_have_text("Submitted")
    editor.page.request.post(editor.url("reopen"), headers={"X-CSRFToken": editor.work["csrf"]})
    assert not editor.latest()["submitted"]
    editor.press("Control+Enter")
    expect(editor.page.locator("#title")).to_have_text("Tides")
    assert editor.latest()["submitted"]
