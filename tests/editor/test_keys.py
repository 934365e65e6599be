"""Keys go by position, and never go dead."""

import pytest
from editor.driver import LINES, Editor
from playwright.sync_api import expect

TITLE, HEADING, FIRST, SECOND = LINES[:4]


def type_key(editor: Editor, code: str, key: str, **more: object) -> None:
    editor.page.locator(":focus").dispatch_event("keydown", {"code": code, "key": key, **more})


@pytest.mark.parametrize("letters", ["صحش", "цзф", ["Process"] * 3], ids=["Persian", "Russian", "Pinyin"])
def test_shortcuts_and_hints_work_on_any_layout(editor: Editor, letters: str) -> None:
    editor.go_to(FIRST)
    for code, key in zip(["KeyW", "KeyP", "KeyA"], letters, strict=True):
        type_key(editor, code, key)
        if code == "KeyW":
            expect(editor.current).to_contain_text("List")
    editor.level(FIRST, 3)


def test_keys_during_composition_do_nothing(editor: Editor) -> None:
    editor.go_to(FIRST)
    type_key(editor, "KeyX", "Process", isComposing=True)
    editor.press("f")
    type_key(editor, "Escape", "Process", isComposing=True)
    expect(editor.page.get_by_role("textbox")).to_be_focused()
    expect(editor.page.get_by_role("button", name="Undo")).to_be_disabled()


def test_keys_work_after_a_click_on_the_page_a_button_or_the_help(editor: Editor) -> None:
    editor.page.mouse.click(*editor.on_page(HEADING))
    editor.press("ArrowDown")
    editor.page.get_by_role("button", name="Caption").click()
    editor.press("Enter Shift+Slash")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Topic_Correlation")
    editor.press("x Escape 2")
    expect(editor.row(SECOND)).to_be_focused()
    expect(editor.row(SECOND)).to_contain_text("Explanation")


def test_a_note_takes_every_key_stays_text_and_gives_the_keys_back(editor: Editor) -> None:
    editor.press("ArrowDown c")
    editor.page.keyboard.type("<i>x</i>")
    type_key(editor, "Enter", "Process", isComposing=True)
    editor.press("m Enter u 2")
    expect(editor.current.locator(".note")).to_have_text("<i>x</i>m")
    block = editor.saved()[HEADING]
    assert (block["note"], block["unsure"], block["parent_relation"]) == ("<i>x</i>m", True, "Explanation")
    editor.press("Control+z " * 3)
    assert "note" not in editor.saved()[HEADING]


def test_a_key_can_be_changed_but_not_to_one_that_is_taken_and_reset(editor: Editor) -> None:
    status = editor.page.locator("#help-status")
    editor.press("Shift+Slash")
    editor.page.get_by_title("Change the key for “Caption”").click()
    editor.press("m")
    expect(status).to_contain_text("M is taken by “Merge”")
    editor.press("j")
    expect(status).to_contain_text("saved with your account")
    editor.page.reload()
    expect(editor.page.get_by_role("button", name="Caption").locator("kbd")).to_have_text("J")
    editor.press("ArrowDown 6 ArrowDown j Shift+Slash")
    editor.page.get_by_role("button", name="Reset all keys").click()
    editor.press("Escape ArrowDown 6")
    blocks = editor.saved()
    assert [blocks[text]["parent_relation"] for text in LINES[1:4]] == ["Elaboration", "Caption", "Caption"]
