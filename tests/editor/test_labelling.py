"""Parents, siblings, relations and accepting, by key and by mouse."""

from editor.driver import ACCEPTED, LINES, MARKUP, Editor
from playwright.sync_api import Route, expect

TITLE, HEADING, FIRST, SECOND = LINES[:4]


def test_opens_on_the_first_row_and_saves_nothing(editor: Editor) -> None:
    expect(editor.row(TITLE)).to_be_focused()
    editor.press("ArrowDown Space f Escape")
    editor.page.reload()
    assert editor.latest()["revision"] == editor.work["revision"]


def test_page_text_is_never_markup(editor: Editor) -> None:
    expect(editor.row(MARKUP)).to_be_visible()
    expect(editor.row(MARKUP).locator("img")).to_have_count(0)


def test_keys_set_depth_and_relations_for_a_run(editor: Editor) -> None:
    editor.press("ArrowDown ArrowDown Shift+ArrowDown ArrowRight 3 w")
    blocks = editor.saved()
    assert {blocks[text]["parent"] for text in (FIRST, SECOND)} == {blocks[HEADING]["id"]}
    assert {blocks[text]["parent_relation"] for text in (FIRST, SECOND)} == {"Topic&Tag"}
    assert (blocks[FIRST]["sibling"], blocks[SECOND]["sibling_relation"]) == (0, "List")
    assert blocks[SECOND]["origins"]["parent"] == "hand"


def test_the_mouse_does_the_same(editor: Editor) -> None:
    editor.page.mouse.click(*editor.on_page(FIRST))
    editor.page.get_by_role("button", name="One level deeper").click()
    editor.page.get_by_role("button", name="Caption").click()
    expect(editor.page.locator("#strip-parent")).to_contain_text(HEADING)
    expect(editor.page.locator("#meaning")).to_contain_text("The harbour in 1931")
    assert editor.saved()[FIRST]["parent_relation"] == "Caption"


def test_the_parent_picker_offers_only_earlier_blocks(editor: Editor) -> None:
    editor.go_to(SECOND)
    editor.press("p")
    expect(editor.page.locator(".row.target")).to_have_count(3)
    editor.row(MARKUP).click(force=True)
    expect(editor.message).to_contain_text("cannot be chosen")
    editor.press(editor.row(HEADING).locator("kbd").inner_text().lower())
    expect(editor.row(SECOND).get_by_title("Parent")).to_have_text("↑1")
    editor.press("p 0")
    editor.level(SECOND, 1)


def test_the_sibling_picker_offers_only_blocks_with_a_free_link(editor: Editor) -> None:
    editor.go_to(LINES[4])
    editor.press("s")
    expect(editor.page.locator(".row.target .text")).to_have_text([HEADING, SECOND])
    editor.page.mouse.click(*editor.on_page(HEADING))
    blocks = editor.saved()
    assert blocks[LINES[4]]["sibling"] == blocks[HEADING]["id"]


def test_n_stops_at_a_doubtful_row_and_at_the_end_of_the_screen(open_editor) -> None:
    editor = open_editor(count=100, origins={}, change=lambda blocks: blocks[5].update(confidence=0.2))
    editor.page.route(
        editor.url("suggestions"), lambda route: route.fulfill(json=route.request.post_data_json)
    )
    editor.press("n")
    expect(editor.current).to_contain_text(SECOND)
    editor.press("n")
    origins = [block["origins"].get("parent") for block in editor.saved().values()]
    assert 8 < origins.count("bulk") < 25


def test_rows_that_were_never_on_screen_are_not_accepted(open_editor) -> None:
    editor = open_editor(count=200, origins={})
    editor.page.locator("#outline").evaluate("pane => pane.scrollTo(0, pane.scrollHeight)")
    editor.row(LINES[198]).click(modifiers=["Shift"])
    editor.press("Enter")
    expect(editor.message).to_contain_text("has not been reviewed")
    blocks = editor.saved()
    assert blocks[FIRST]["origins"]["parent"] == "bulk"
    assert not blocks[LINES[100]]["origins"]


def test_one_undo_takes_back_a_correction_and_its_reparse(open_editor) -> None:
    editor = open_editor(origins={})
    before = editor.saved()
    editor.go_to(FIRST)
    editor.press("ArrowRight")
    expect(editor.row(TITLE).locator(".status")).not_to_have_text("90%")
    editor.press("Control+z")
    assert editor.saved() == before
    editor.press("Control+y")
    expect(editor.page.locator("#strip-parent")).to_contain_text(HEADING)


def test_a_late_answer_leaves_the_block_under_the_cursor(open_editor) -> None:
    editor = open_editor(origins={})
    asked: list[Route] = []

    def answer() -> None:
        """As a parser would that takes every unreviewed relation for Attribute."""
        while not asked:
            editor.page.evaluate("new Promise(requestAnimationFrame)")
        route = asked.pop()
        blocks = route.request.post_data_json["blocks"]
        for block in blocks:
            if block.get("parent") and "parent_relation" not in block["origins"]:
                block["parent_relation"] = "Attribute"
        route.fulfill(json={"blocks": blocks})

    editor.page.route(editor.url("suggestions"), lambda route: asked.append(route))
    editor.press("ArrowDown 4 Enter")
    expect(editor.current).to_contain_text(FIRST)
    answer()
    answer()
    expect(editor.row(SECOND)).to_contain_text("Attribute")
    expect(editor.row(FIRST)).to_contain_text("Elaboration")
    assert not editor.saved()[FIRST]["origins"]


def test_with_suggestions_off_blocks_follow_the_one_above(open_editor) -> None:
    def undecide(blocks) -> None:
        blocks[2:] = [{"id": block["id"], "ranges": block["ranges"]} for block in blocks[2:]]

    editor = open_editor(count=4, change=undecide, assisted=False)
    editor.press("Enter ArrowRight Enter")
    expect(editor.message).to_have_text("This block needs a relation to its parent.")
    editor.press("4 Enter w Enter Enter")
    expect(editor.page.locator("#progress")).to_have_text("4 of 4 reviewed")
    last = editor.saved()[SECOND]
    assert (last["parent_relation"], last["sibling_relation"]) == ("Attribute", "List")


def test_submitting_goes_to_what_is_unreviewed_and_then_to_the_next_page(open_editor) -> None:
    editor = open_editor(change=lambda blocks: blocks[5].update(origins=ACCEPTED | {"cut": "unreviewed"}))
    work = editor.url("work")
    editor.press("Control+Enter")
    expect(editor.current).to_contain_text(SECOND)
    editor.press("Enter Control+Enter")
    expect(editor.page.locator("#title")).to_have_text("Tides")
    assert editor.page.request.get(work).json()["submitted"]


def test_folding_hides_descendants_and_find_opens_them(editor: Editor) -> None:
    editor.press("Space")
    expect(editor.page.get_by_role("treeitem")).to_have_count(1)
    editor.press("f")
    editor.page.keyboard.type("bikes")
    editor.press("Escape")
    expect(editor.row(SECOND)).to_be_focused()


def test_scrolling_either_pane_scrolls_the_other(open_editor) -> None:
    editor = open_editor(count=200)
    editor.page.mouse.move(*editor.on_page(TITLE))
    editor.page.mouse.wheel(0, 50_000)
    expect(editor.row(LINES[199])).to_be_in_viewport()
    editor.row(LINES[199]).hover()
    editor.page.mouse.wheel(0, -50_000)
    expect(editor.page.locator(".mark.selected")).to_be_in_viewport()
