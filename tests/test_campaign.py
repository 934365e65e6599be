"""A small campaign, from invitation to export, in a real browser against the real server."""

import json
import re
import zipfile

from playwright.sync_api import expect
from support.people import invite, set_up
from support.trees import story, write

from annotator.formats import webdocs

SUBJECTS = ("bridge", "harbour", "library", "tunnel")


def label_the_queue(tab, last_relation_key):
    """Put both paragraphs of each page under its title. Returns which pages came with suggestions."""
    suggested = []
    tab.reload()
    expect(tab.get_by_text("You have submitted 0 of 3")).to_be_visible()
    tab.get_by_role("link", name="Start labelling").click()
    for _ in range(3):
        rows = tab.get_by_role("treeitem")
        expect(tab.locator("#progress")).to_have_text("0 of 3 reviewed")
        suggested.append(json.loads(tab.locator("#work").text_content())["assisted"])
        tab.keyboard.press("Enter")
        for number, keys in ((1, ["1"]), (2, ["1", last_relation_key])):
            rows.nth(number).click()
            tab.keyboard.press("p")
            rows.first.click()
            for key in (*keys, "Enter"):
                tab.keyboard.press(key)
            expect(tab.locator("#progress")).to_have_text(f"{number + 1} of 3 reviewed")
        with tab.expect_navigation():
            tab.keyboard.press("Control+Enter")
    expect(tab.get_by_text("You have submitted 3 of 3")).to_be_visible()
    return suggested


def test_a_campaign_from_invitation_to_export(serve, new_tab, webdp, tmp_path):
    lead = set_up(new_tab(), serve())
    for subject in SUBJECTS:
        write(tmp_path / "pages" / f"{subject}.tsv", story(subject=subject))
    webdp("import", tmp_path / "pages", "--suggestions")
    ann, bo = invite(lead, new_tab(), "Ann"), invite(lead, new_tab(), "Bo")
    cy = invite(lead, new_tab(), "Cy", "Adjudicator")

    lead.get_by_role("link", name="Organise").click()
    lead.get_by_role("spinbutton", name="Overlap", exact=True).fill("50")
    lead.get_by_role("button", name="Assign pages").click()
    expect(lead.get_by_text("Every page is assigned")).to_be_visible()
    assert sorted(label_the_queue(ann, "q")) == sorted(label_the_queue(bo, "w")) == [False, False, True]

    lead.get_by_role("link", name="Agreement", exact=True).click()
    expect(lead.get_by_role("region", name="Overall")).to_contain_text("83.3")
    assert "People differ on 2 pages" in webdp("export", tmp_path / "early", status=1).stderr

    cy.get_by_role("link", name="Adjudicate").click()
    cy.get_by_role("link", name="Adjudicate the next page").click()
    for _ in range(2):
        expect(cy.get_by_role("treeitem").last).to_be_focused()
        names = [side["name"] for side in json.loads(cy.locator("#work").text_content())["gold"]["sides"]]
        cy.keyboard.press("ab"[names.index("Bo")])
        with cy.expect_navigation():
            cy.keyboard.press("Control+Enter")
    assert json.loads(webdp("agreement", "--json").stdout)["overall"]["las"] == 83.3333

    lead.get_by_role("link", name="Export and import").click()
    lead.get_by_role("link", name="Releases").click()
    lead.get_by_label("Name").fill("v1")
    lead.get_by_role("button", name="Make the release").click()
    with lead.expect_download() as download:
        lead.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as release:
        files = {name: release.read(name) for name in release.namelist()}
    trees = [webdocs.parse(files[f"train/{subject}.tsv"]) for subject in SUBJECTS]
    assert sorted(tree[-1].sibling_relation for tree in trees) == ["List", "List", "List", "Narration"]
    assert not [name for name, body in files.items() if re.search(rb"\b(Ann|Bo|Cy)\b", body)]
