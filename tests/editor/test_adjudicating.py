"""Three people have labelled two pages that are text only, in a project with labels of its own."""

import msgspec
import pytest
from editor.driver import ARABIC, MARKUP, Editor
from editor.test_accessibility import violations
from playwright.sync_api import expect
from support.trees import story, tree, write

from annotator.campaign import people, projects
from annotator.campaign.adjudicating import sides
from annotator.campaign.labelling import submissions
from annotator.discourse.schema import WEBDP
from annotator.pipeline.datasets import read_labelled
from annotator.store.models import Page, Project

HEAD = [("Harbour news",), (ARABIC, 0, "Elaboration")]
WHOLE = tree(
    *HEAD, ("Boats leave hourly. Bikes ride free.", 0, "Elaboration", 1, "List"), (MARKUP, 2, "Caption")
)
SPLIT = tree(
    *HEAD,
    ("Boats leave hourly.", 0, "Elaboration", 1, "List"),
    ("Bikes ride free.", 0, "Elaboration", 2, "Narration"),
    (MARKUP, 3, "Caption"),
)
OTHER = tree(
    HEAD[0],
    (ARABIC, 0, "Attribute"),
    ("Boats leave hourly. Bikes ride free.", 0, "Elaboration", 1, "List"),
    (MARKUP, 2, "Caption"),
)


@pytest.fixture
def visit(webdp, workspace, serve, new_tab, tmp_path):
    for name, blocks, relation in (("Ann", WHOLE, "List"), ("Bo", SPLIT, "Break"), ("Cy", OTHER, "List")):
        write(tmp_path / name / "a.tsv", blocks)
        write(tmp_path / name / "b.tsv", story(relation))
        webdp("import", tmp_path / name, "--as", name)
    with workspace.write() as session:
        project = session.get(Project, 1)
        first, second, *rest = project.schema.parent_relations
        labels = msgspec.structs.replace(first, key="KeyA"), msgspec.structs.replace(second, key=""), *rest
        project.schema = msgspec.structs.replace(project.schema, parent_relations=labels)
    server = serve()

    def open_as(name, role, path):
        with workspace.write() as session:
            token = people.new_link(session, projects.enrol(session, 1, name, role), signs_in=True)
        tab = new_tab()
        tab.goto(f"{server.origin}/join/{token}")
        return Editor(tab, f"{server.origin}/projects/1/{path}").open()

    return open_as


def test_adjudicating_viewing_and_returning(visit, webdp, workspace, tmp_path):
    editor = visit("Ada", "adjudicator", "adjudication/next")
    tab, count = editor.page, editor.page.locator("#sides-count")
    names = [side["name"] for side in editor.work["gold"]["sides"]]
    key = dict(zip(names, ["Shift+A", "b", "Shift+C"], strict=True))
    expect(count).to_have_text("3 differences to settle")
    expect(editor.current).to_contain_text(ARABIC)
    assert not violations(tab, tab.url)

    editor.press(f"Control+Enter {key['Cy']}")
    expect(tab.locator(".side").filter(has_text="Bo").first).to_contain_text("Boats leave hourly.")
    expect(tab.locator("#sides-what")).to_have_text("The blocks differ here.")
    editor.press(f"{key['Ann']} Control+z")
    expect(count).to_have_text("2 differences to settle")
    tab.locator(f"[data-command=pick-{names.index('Bo')}]").click()
    expect(count).to_have_text("3 differences, all settled")
    mixed = tab.locator("#sides .text").filter(has_text=ARABIC)
    editor.go_to("Boats leave hourly.")
    assert mixed.first.evaluate("node => getComputedStyle(node).direction") == "rtl"
    expect(mixed.first).to_have_text(ARABIC)
    editor.go_to(MARKUP)
    editor.press("a")
    expect(editor.save_state).to_have_text("Saved")
    tab.reload()
    expect(count).to_have_text("3 differences, all settled")
    editor.press("Control+Enter")
    expect(tab.locator("#banner")).to_contain_text("You submitted the gold")
    editor.press("b Control+Enter")
    expect(tab.locator(".notice.good")).to_contain_text("no other page")
    assert not violations(tab, tab.url)
    webdp("export", tmp_path / "out")
    wanted = [*OTHER[:2], *SPLIT[2:4], msgspec.structs.replace(SPLIT[4], parent_relation="Elaboration")]
    exported = read_labelled(next((tmp_path / "out").rglob("a.tsv")), WEBDP)
    assert submissions.same(exported, wanted)

    sent = []
    tab.on("request", lambda request: sent.append(request.method))
    tab.goto(editor.address.replace("adjudication/next", "pages/1/view?author=2&block=4"))
    expect(editor.current).to_contain_text("Bikes ride free.")
    editor.press("x ArrowRight Control+Enter")
    expect(editor.message).to_have_text("You are only viewing this annotation.")
    editor.level("Bikes ride free.", 2)
    assert set(sent) == {"GET"}

    with workspace.write() as session:
        sides.give_back(session, session.get(Page, 1), 2, MARKUP)
    returned = visit("Bo", "annotator", "pages/1?block=3")
    expect(returned.page.locator("#returned-note")).to_have_text(MARKUP)
    expect(returned.current).to_contain_text("Boats leave hourly.")
    returned.page.clock.install()
    returned.page.reload()
    returned.go_to("Boats leave hourly.")
    returned.page.clock.fast_forward(600_000)
    with returned.page.expect_request(lambda request: request.method == "PUT") as saving:
        returned.page.get_by_role("button", name="Explanation").click()
    assert saving.value.post_data_json["seconds"] in range(60, 75)
