"""axe-core finds nothing serious on any screen, light or dark."""

from pathlib import Path
from urllib.parse import urljoin

from editor.driver import LINES, Editor
from playwright.sync_api import Page, expect

from annotator.campaign import Workspace, people

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# The frame holds somebody else's page.
SERIOUS = """axe
    .run({ exclude: ["#snapshot"] }, { iframes: false, preload: false, resultTypes: ["violations"] })
    .then(({ violations }) => violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)))"""


def violations(tab: Page, screen: str) -> list[str]:
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(AXE.read_text(encoding="utf-8"))
    found = []
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        found += [f"{screen}, {scheme}, {fault}" for fault in tab.evaluate(SERIOUS)]
    return found


def test_the_editor_and_its_dialogs(open_editor) -> None:
    def vary(blocks) -> None:
        blocks[3].update(note="A note", unsure=True)
        blocks[4].update(origins={}, confidence=0.3)

    editor: Editor = open_editor(change=vary)
    tab = editor.page
    editor.go_to(LINES[2])
    found = violations(tab, "the editor")
    opens = {"p": "#picker", "f": "#find", "/": "#split", "c": "#note", "k": "#skip", "d": "#diagram"}
    for key, shown in (opens | {"h": "#revisions-preview > :first-child", "Shift+Slash": "#help"}).items():
        editor.press(key)
        expect(tab.locator(shown)).to_be_visible()
        found += violations(tab, shown)
        editor.press("Escape")
    editor.drag(editor.on_page(LINES[2]), editor.on_page(LINES[3]))
    tab.get_by_role("button", name="More").press("Enter")
    found += violations(tab, "the menus")
    editor.store(editor.latest()["blocks"])
    editor.press("2")
    expect(tab.get_by_role("alertdialog")).to_be_visible()
    found += violations(tab, "a conflict")
    tab.goto(editor.url("tour"))
    assert found + violations(tab, "the tour") == []


def test_the_other_screens(open_editor, editor_server) -> None:
    for role in ("annotator", "lead"):
        editor: Editor = open_editor(
            role=role, change=lambda blocks: blocks[3].update(note="A note", unsure=True)
        )
        editor.press("ArrowDown Control+Enter" if role == "lead" else "ArrowDown 2 Control+Enter")
        expect(editor.page.locator("#title")).to_have_text("Tides")
    with Workspace(editor_server.data) as workspace, workspace.write() as session:
        invitation = people.new_link(session, people.named(session, editor.work["user"]["name"]))
    screens = ["?submitted=1", "agreement", "pages/1/submissions", "data", "people", "settings", "pages/9"]
    screens += ["/?all=1", "/password", "/sign-in", f"/join/{invitation}", editor_server.link]
    found = []
    for screen in screens:
        response = editor.page.goto(urljoin(editor.url("pages"), screen))
        assert response and response.status == (404 if screen == "pages/9" else 200), screen
        found += violations(editor.page, screen)
    assert found == []
