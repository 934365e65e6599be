import pytest
from support.trees import story, write

from annotator.campaign import projects
from annotator.campaign.labelling import submissions

WORK = "/api/projects/1/pages/1/work"
FIELDS = {"name": "Contrast", "key": "KeyE", "colour": "#aa3377", "definition": "", "example": ""}
CONTRAST = "/projects/1/labels?name=Parallel%26Contrast"


def last_relations(workspace):
    with workspace.read() as session:
        return [each.tree[-1].sibling_relation for _, found in submissions.by_page(session) for each in found]


def test_renaming_asks_and_then_old_work_and_open_editors_follow(person, workspace, webdp, tmp_path):
    lee, ann = person("Lee"), person("Ann")
    opened = ann.send("GET", WORK).json
    assert "Edges that have it: 1. Pages: 1." in lee.send("POST", CONTRAST, data=FIELDS).text
    assert last_relations(workspace) == ["Parallel&Contrast"]
    lee.send("POST", CONTRAST, data={**FIELDS, "follow": ""})
    assert last_relations(workspace) == ["Contrast"]
    assert (
        "former name"
        in lee.send("POST", "/projects/1/labels", data={**FIELDS, "name": "Parallel&Contrast"}).text
    )

    late = {"base": opened["revision"], "token": "t", "blocks": opened["blocks"]}
    assert ann.send("PUT", WORK, json=late).status_code == 200
    assert ann.send("GET", WORK).json["blocks"][-1]["sibling_relation"] == "Contrast"
    webdp(
        "import",
        write(tmp_path / "pier.tsv", story("Parallel&Contrast", "pier")),
        "--as",
        "Bo",
        "--project",
        "My project",
    )
    assert last_relations(workspace) == ["Contrast", "Contrast"]


def test_a_removed_labels_edges_go_to_another_or_back_to_their_author(person, workspace):
    lee, ann = person("Lee"), person("Ann")
    lee.send("POST", "/projects/1/labels/remove", data={"name": "Parallel&Contrast", "into": "List"})
    assert last_relations(workspace) == ["List"]
    refused = lee.send("POST", "/projects/1/labels/remove", data={"name": "List", "into": "Caption"})
    assert "another label of its kind" in refused.text

    lee.send("POST", "/projects/1/labels/remove", data={"name": "List", "into": ""})
    work = ann.send("GET", WORK).json
    assert (last_relations(workspace), work["submitted"]) == ([], False)
    assert "“List” was removed" in work["returned"]
    assert (work["blocks"][-1]["sibling"], "sibling_relation" in work["blocks"][-1]) == (2, False)


def test_suggestions_use_the_projects_labels(person):
    lee, bo = person("Lee"), person("Bo")
    before = {block.get("parent_relation") for block in bo.send("GET", WORK).json["blocks"]} - {None}
    lee.send("POST", "/projects/1/labels?side=parent", data={**FIELDS, "name": "Under", "key": "Digit8"})
    for name in before:
        lee.send("POST", "/projects/1/labels/remove", data={"name": name, "into": "Under"})
    assert {block.get("parent_relation") for block in bo.send("GET", WORK).json["blocks"]} == {None, "Under"}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"name": " list "}, "already a label"),
        ({"name": "N/A"}, "would not read"),
        ({"key": "KeyM"}, "needs that key"),
        ({"key": "KeyQ"}, "has that key already"),
        ({"colour": "red"}, "written like"),
    ],
)
def test_a_label_that_would_be_misread_is_refused(person, workspace, change, said):
    assert said in person("Lee").send("POST", "/projects/1/labels", data={**FIELDS, "key": "", **change}).text
    with workspace.read() as session:
        assert len(projects.get(session, 1).schema.parent_relations) == 7


def test_the_guideline_is_markdown_and_its_html_stays_text(person):
    text = "Be **careful**. <script>x()</script> [a](javascript:x())"
    person("Lee").send("POST", "/projects/1/guideline/edit", data={"guideline": text})
    shown = person("Bo").send("GET", "/projects/1/guideline").text
    assert "Be <strong>careful</strong>. &lt;script&gt;x()&lt;/script&gt; [a](javascript:x())" in shown
