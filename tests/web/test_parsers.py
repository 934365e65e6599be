"""A project that labels in its own way: what follows a title is always Literature."""

import msgspec
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from support.server import wait_for
from support.trees import story, write

from annotator.campaign import parsers, people, projects
from annotator.campaign.background import jobs, learning, schedule
from annotator.discourse.blocks import unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.schema import WEBDP, Relation, Schema
from annotator.formats import webdocs
from annotator.parsing.tree import Example, Parser, adapt
from annotator.resources import SAMPLE_PAGES
from annotator.store.models import Project

IN_IT = ("--project", "My project")
SUBJECTS = [
    "tunnel",
    "ferry",
    "canal",
    "road",
    "harbour",
    "school",
    "library",
    "museum",
    "market",
    "pool",
    "park",
]


def in_our_way(subject, relation="Literature"):
    return [
        replace(block, parent_relation=block.parent_relation and relation) for block in story(subject=subject)
    ]


@pytest.fixture
def labelled(app, webdp, tmp_path):
    """Pages 2 to 12 are Ann's, and Bo has none."""
    for number, subject in enumerate(SUBJECTS, 2):
        write(tmp_path / "set" / f"{number:02}.tsv", in_our_way(subject))
    webdp("import", tmp_path / "set", "--as", "Ann", *IN_IT)


def run_due_jobs(workspace):
    with workspace.write() as session:
        for project_id, kind in schedule.due(session):
            schedule.request(session, project_id, kind)
    while True:
        with workspace.write() as session:
            job = jobs.claim(session)
        if job is None:
            return
        {"train": learning.train, "rank": learning.rank}[job.kind](workspace, job)


def suggested(who, page):
    return who.send("GET", f"/api/projects/1/pages/{page}/work").json["blocks"][1]["parent_relation"]


def test_it_learns_in_the_background_and_the_lead_can_download_it_or_go_back(
    labelled, workspace, serve, new_tab, person, webdp, tmp_path
):
    bo, tab = person("Bo"), new_tab()
    before = suggested(bo, 4)
    server, lee = serve(), person("Lee")
    wait_for(lambda: "notice" in lee.send("GET", "/projects/1/parser").text)
    with workspace.write() as session:
        token = people.new_link(session, people.named(session, "Lee"), signs_in=True)
    tab.goto(f"{server.origin}/join/{token}?next=/projects/1/parser")
    expect(tab.get_by_text("was put to use")).to_be_visible(timeout=120_000)
    expect(tab.get_by_role("row").nth(1).get_by_role("cell")).to_contain_text(
        ["Parser 1", "9", "3", "100.0 / 100.0"]
    )
    assert (before != "Literature", suggested(bo, 4)) == (True, "Literature")
    assert suggested(bo, 5) == before, "page 5 was learned, so its suggestions would be Ann's labels"

    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download").click()
    webdp(
        "parse",
        write(tmp_path / "new.tsv", story(subject="zoo")),
        "-o",
        tmp_path / "out",
        "--model",
        download.value.path(),
    )
    assert webdocs.read(tmp_path / "out" / "new.tsv")[1].parent_relation == "Literature"
    tab.get_by_role("button", name="Use this one").click()
    expect(tab.get_by_role("row").last).to_contain_text("In use")
    assert suggested(bo, 4) == before


def test_a_parser_that_does_no_better_is_not_used_and_training_waits_for_more_pages(labelled, workspace):
    run_due_jobs(workspace)
    with workspace.write() as session:
        assert schedule.due(session) == []
        schedule.request(session, 1, "train")
    run_due_jobs(workspace)
    with workspace.read() as session:
        assert (
            [trained.id for trained in parsers.history(session, 1)],
            projects.get(session, 1).parser_id,
        ) == ([1, 2], 1)


def test_test_pages_open_pages_and_pages_that_were_learned_are_kept_out(
    labelled, workspace, person, webdp, tmp_path, monkeypatch
):
    webdp("import", write(tmp_path / "test" / "02.tsv", in_our_way("tunnel")), "--as", "Bo", *IN_IT)
    webdp("import", write(tmp_path / "03.tsv", in_our_way("ferry", "Caption")), "--as", "Bo", *IN_IT)
    webdp("import", write(tmp_path / "dev" / "06.tsv", in_our_way("harbour")), "--as", "Bo", *IN_IT)
    draft = {"base": None, "token": "t", "blocks": unlabelled(in_our_way("road"))}
    person("Bo").send("PUT", "/api/projects/1/pages/5/work", data=msgspec.json.encode(draft))
    seen = adapt([Example("under another name", in_our_way("library"), None)])
    monkeypatch.setattr(Parser, "bundled", lambda: seen)
    with workspace.read() as session:
        lesson = parsers.lesson(session, session.get(Project, 1))
    assert list(lesson.training) == [1, 7, 9, 10, 11]
    assert [example.name for example in lesson.held_out] == ["04", "06", "12"]


def test_a_relation_of_the_projects_own_is_learned():
    schema = Schema(
        (*WEBDP.parent_relations, Relation("Detail", "Digit8", "#000", "", "")), WEBDP.sibling_relations
    )
    parser = adapt([Example(subject, in_our_way(subject, "Detail"), None) for subject in SUBJECTS], schema)
    reloaded = Parser.from_bytes(parser.to_bytes())
    assert reloaded.complete(unlabelled(story(subject="zoo")), None)[1].parent_relation == "Detail"


def test_another_models_output_is_suggested_and_never_exported(app, person, webdp, tmp_path):
    webdp("import", write(tmp_path / "canal.tsv", in_our_way("canal")), "--suggestions", *IN_IT)
    bo = person("Bo")
    blocks = bo.send("GET", "/api/projects/1/pages/2/work").json["blocks"]
    assert [(block.get("parent_relation"), block.get("origins", {})) for block in blocks[1:]] == [
        ("Literature", {})
    ] * 2
    blocks[2] |= {"parent_relation": "Caption", "origins": {"parent_relation": "hand"}}
    again = bo.send("POST", "/api/projects/1/pages/2/suggestions", json={"blocks": blocks}).json["blocks"]
    assert [block.get("parent_relation") for block in again] == [None, "Literature", "Caption"]
    assert "Exported 1 document" in webdp("export", tmp_path / "out", *IN_IT).stdout


def test_the_least_certain_page_is_handed_out_first(app, workspace, person, webdp):
    webdp("import", SAMPLE_PAGES / "train", "--suggestions", *IN_IT)
    person("Lee").send("POST", "/projects/1/parser/settings", data={"uncertain_first": "on"})
    run_due_jobs(workspace)
    sureness = {}
    for number, path in enumerate(sorted(SAMPLE_PAGES.glob("train/*.tsv")), 2):
        blocks = Parser.bundled().complete(webdocs.read(path, labels=False), None)
        sureness[number] = sum(block.confidence for block in blocks) / len(blocks)
    least, second = sorted(sureness, key=sureness.get)[:2]
    ann = person("Ann")
    assert ann.send("GET", "/projects/1/next").location.endswith(f"/pages/{least}")
    assert f"/pages/{second}" in ann.send("GET", f"/projects/1/next?after={least}").location


def test_a_copy_of_a_page_that_is_learned_is_not_scored_on():
    pages = [Example(subject, in_our_way(subject), None) for subject in SUBJECTS]
    copy = replace(pages[0], name="copy")
    attempt = parsers.train(
        parsers.Lesson(dict(enumerate(pages[:8])), [copy, *pages[8:]]), WEBDP, Parser.bundled()
    )
    assert attempt.trained.held_out == 3
    with pytest.raises(InputError, match="3 to be judged on; there are 8 and 2"):
        parsers.train(parsers.Lesson(dict(enumerate(pages[:8])), [copy, *pages[9:]]), WEBDP, Parser.bundled())


def test_a_page_is_open_while_its_author_edits_it_but_not_once_a_draft_is_skipped(
    labelled, workspace, person
):
    draft = {"base": 1, "token": "t", "blocks": in_our_way("tunnel", "Caption")}
    person("Ann").send("PUT", "/api/projects/1/pages/2/work", data=msgspec.json.encode(draft))
    bo = person("Bo")
    bo.send("PUT", "/api/projects/1/pages/3/work", data=msgspec.json.encode(draft))
    bo.send("PUT", "/api/projects/1/pages/3/skip", json={"reason": "No time"})
    with workspace.read() as session:
        assert [page.id for page, _ in parsers.settled_pages(session, 1)][:3] == [1, 3, 4]


def test_imported_suggestions_set_no_split_and_can_be_discarded(app, person, webdp, tmp_path):
    webdp("import", write(tmp_path / "test" / "bridge.tsv", in_our_way("bridge")), "--suggestions", *IN_IT)
    webdp("export", tmp_path / "out", *IN_IT)
    assert (tmp_path / "out" / "train" / "bridge.tsv").exists()
    assert suggested(person("Bo"), 1) == "Literature"
    person("Lee").send("POST", "/projects/1/parser/discard")
    assert suggested(person("Bo"), 1) != "Literature"
