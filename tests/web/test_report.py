"""The agreement report, statistics and search, as leads and annotators use them."""

import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from msgspec.json import encode
from msgspec.structs import replace
from sqlalchemy import delete, func, select, text, update
from support.trees import story, tree, write

from annotator.campaign import pages, people
from annotator.campaign.labelling import feedback
from annotator.campaign.measuring import agreement
from annotator.discourse.blocks import Content, unlabelled
from annotator.parsing.tree import Parser
from annotator.store import blobs
from annotator.store.models import Annotation, Assignment, Page, Project, Revision, TrainedParser
from annotator.store.models.derived import Sieve, StoredOutline

MIXED = "نسخه Python 3 منتشر شد"


@pytest.fixture
def submit(app, webdp, tmp_path):
    def run(author, name, blocks):
        webdp("import", write(tmp_path / f"{name}.tsv", blocks), "--as", author, "--project", "My project")

    return run


@pytest.fixture
def measured(webdp):
    return lambda *more: json.loads(webdp("agreement", "--json", "--project", "My project", *more).stdout)


def screen(someone, path):
    response = someone.send("GET", path if path.startswith("/") else f"/projects/1/{path}")
    assert response.status_code == 200, response.text
    return BeautifulSoup(response.text, "lxml")


def user_id(workspace, name):
    with workspace.read() as session:
        return people.named(session, name).id


def make_gold(workspace, page_id, name):
    with workspace.write() as session:
        theirs = session.scalar(
            select(Annotation).filter_by(page_id=page_id, author_id=people.named(session, name).id)
        )
        chosen = session.get_one(Revision, (theirs.id, theirs.submitted))
        gold = Annotation(page_id=page_id, author_id=theirs.author_id, kind="gold", current=1, submitted=1)
        session.add(Revision(annotation=gold, number=1, token="gold", blocks=chosen.blocks, tree=chosen.tree))


def test_with_no_shared_page_nothing_is_available_and_identical_work_scores_100(person, submit):
    lee = person("Lee")
    assert "not available" in screen(lee, "agreement").text
    submit("Bo", "bridge", story("Parallel&Contrast"))
    report = screen(lee, "agreement")
    assert {score.text for score in report.select(".scores dd")} == {"100.0"}
    assert "over 1 page" in report.text


def test_a_submission_is_ready_for_reports_as_soon_as_it_is_stored(workspace, submit):
    submit("Ann", "bridge", story("List"))
    with workspace.read() as session:
        assert session.execute(select(Sieve.page_id, Sieve.number)).all() == [(1, 1), (1, 2)]


def test_each_count_is_the_length_of_the_list_behind_it(person, webdp, tmp_path):
    for folder, name in (("train", "Ann"), ("second", "Bo")):
        webdp("import", Path("sample_pages", folder), "--as", name, "--project", "My project", "--offline")
    lee = person("Lee")
    links = screen(lee, "agreement").select("a.count, a[data-count]")
    by_kind = {link["href"].split("by=")[1].split("&")[0] + link["href"][-1]: link for link in links}
    assert len(by_kind) > 20
    for link in by_kind.values():
        listed, path = 0, link["href"]
        while path:
            shown = screen(lee, path)
            listed += len(shown.select(".disagreement"))
            path = (shown.select_one("a[rel=next]") or {}).get("href")
        assert listed == int(link.get("data-count") or link.text)

    webdp("score", "sample_pages/train", "sample_pages/second", "--report", tmp_path / "out")
    alone = BeautifulSoup((tmp_path / "out" / "report.html").read_text("utf-8"), "lxml")
    lists = {f"#{each['id']}": len(each.select(".disagreement")) for each in alone.select(".behind")}
    assert {link["href"] for link in alone.select("a")} == set(lists)
    for link in alone.select("a.count, a[data-count]"):
        assert lists[link["href"]] == min(10, int(link.get("data-count") or link.text))
    downloaded = lee.send("GET", "/projects/1/agreement/download?format=json").json
    assert downloaded["confusion"] == json.loads((tmp_path / "out" / "report.json").read_bytes())["confusion"]


def test_only_blind_work_on_live_pages_is_scored_under_todays_labels(workspace, submit, measured):
    submit("Bo", "bridge", story("List"))
    with workspace.write() as session:
        feedback.give_back(session, 1, people.named(session, "Bo").id)
    assert measured()["coordinating"]["las"] == 66.6667
    submit("Bo", "bridge", story("Parallel&Contrast"))
    submit("Cy", "bridge", story("Break"))
    with workspace.write() as session:
        session.execute(
            update(Annotation).filter_by(author_id=people.named(session, "Cy").id).values(kind="check")
        )
    assert measured()["coordinating"]["las"] == 66.6667
    with workspace.write() as session:
        project = session.get_one(Project, 1)
        project.schema = replace(project.schema, former=(("List", "Parallel&Contrast"),))
    assert measured()["coordinating"]["las"] == 100
    with workspace.write() as session:
        session.get_one(Page, 1).is_removed = True
    assert measured()["documents"] == 0


def test_assisted_pairs_are_kept_apart_and_downloads_use_the_given_names(workspace, person, submit, measured):
    submit("Bo", "bridge", story("List"))
    for name in ("Ann", "Bo"):
        submit(name, "tunnel", story(subject="tunnel"))
    with workspace.write() as session:
        session.execute(update(Annotation).filter_by(page_id=2).values(assisted=True))
    assert [measured()[kind]["coordinating"]["las"] for kind in ("unassisted", "assisted")] == [66.6667, 100]
    for path, score in (("agreement", "83.3"), ("agreement?pairs=assisted", "100.0")):
        assert screen(person("Lee"), path).select(".scores dd")[1].text == score

    names = {user_id(workspace, "Ann"): "annotator-1", user_id(workspace, "Bo"): "annotator-2"}
    with workspace.write() as session:
        made = agreement.downloads(session, 1, names)
        for table in (Sieve, StoredOutline):
            session.execute(delete(table))
        assert made == agreement.downloads(session, 1, names)
    assert len(made) == 6
    assert all(b"annotator-2" in body and b"Ann" not in body for body in made.values())
    assert screen(person("Lee"), "search?text=tunnel").select(".hit")
    with workspace.read() as session:
        assert session.scalar(select(func.count()).select_from(StoredOutline)) == 4


def test_any_two_of_annotator_gold_and_model_are_compared(workspace, person, submit, measured, webdp):
    submit("Bo", "bridge", story("List"))
    lee = person("Lee")
    assert "1 page is left out" in screen(lee, "statistics").text
    make_gold(workspace, 1, "Bo")
    row = screen(lee, "statistics").find("bdi", string="List").find_parent("tr")
    assert row.text.split() == ["List", "1", "100.00%"]
    for sides, score in ((("Ann", "gold"), 66.6667), (("gold", "bo"), 100), (("gold", "all"), 83.3333)):
        assert measured("--between", *sides)["coordinating"]["las"] == score
    assert "Gold – Model" in screen(lee, "agreement?first=model&second=gold").text
    assert measured("--between", "all", "model")["blocks"]["f1"] == 100
    for path in ("agreement?first=gold&second=gold", "agreement?first=99", "agreement/disagreements?by=x"):
        assert lee.send("GET", f"/projects/1/{path}").status_code == 400
    assert (
        "“Zed” is not"
        in webdp("agreement", "--between", "Zed", "gold", "--project", "My project", status=1).stderr
    )


def test_a_page_that_the_model_was_trained_on_is_left_out(workspace, submit, measured, person):
    submit("Ann", "tunnel", story(subject="tunnel"))
    assert measured("--between", "Ann", "model")["documents"] == 2
    with workspace.write() as session:
        key = blobs.put(session, Parser.bundled().to_bytes(), "copy:")
        scores = dict.fromkeys(("held_out", "uas", "las", "bundled_las", "rival_las"), 0)
        session.add(TrainedParser(id=1, project_id=1, weights_key=key, page_ids=[1], **scores))
        session.get_one(Project, 1).parser_id = 1
    assert measured("--between", "Ann", "model")["documents"] == 1
    assert (
        "1 page is left out, as the model was trained" in screen(person("Lee"), "agreement?second=model").text
    )


def hits(someone, query):
    return [hit.text for hit in screen(someone, f"search?{query}").select(".hit")]


def test_search_finds_text_and_structure_and_keeps_mixed_text_in_order(workspace, person, submit):
    blocks = tree(
        ("网页篇章结构",), ("", 0, "Elaboration"), (MIXED, 1, "Caption"), ("Credit 50%", 2, "Caption")
    )
    blocks[1] = replace(blocks[1], content=Content("", picture=True))
    submit("Ann", "news", blocks)
    with workspace.write() as session:
        pages.create(session, 1, "new", unlabelled(story(subject="ferry")), None)
    lee = person("Lee")
    assert hits(lee, "relation=Caption&parent_kind=picture") == hits(lee, "text=python+نسخه") == [MIXED]
    assert screen(lee, "search?text=python").select_one(".hit > bdi > mark").text == "Python"
    assert hits(lee, "text=篇章") == hits(lee, "text=构") == ["网页篇章结构"]
    assert hits(lee, "text=%25") == hits(lee, "parent_text=PYTHON") == ["Credit 50%"]
    assert hits(lee, "text=ferry+closes") == ["The ferry closes in May"]
    assert hits(lee, 'text="closes+ferry"') == hits(lee, "text=ferry&parent_kind=none") == []
    with workspace.write() as session:
        project = session.get_one(Project, 1)
        project.schema = replace(project.schema, former=(("Caption", "Attribute"),))
    assert (len(hits(lee, "relation=Attribute")), hits(lee, "relation=Caption")) == (2, [])


def test_search_shows_nobody_work_that_they_must_be_blind_to(workspace, person, submit):
    make_gold(workspace, 1, "Ann")
    query = "sibling_relation=Parallel%26Contrast"
    assert [len(hits(person(name), query)) for name in ("Ann", "Bo", "Lee")] == [1, 0, 1]
    assert hits(person("Bo"), "text=bridge") == []
    assert not screen(person("Sam"), "/projects/2/search?text=bridge").select(".hit")
    lee_id = user_id(workspace, "Lee")
    with workspace.write() as session:
        session.merge(Assignment(page_id=1, user_id=lee_id))
    assert hits(person("Lee"), query) == []
    submit("Lee", "bridge", story())
    assert len(hits(person("Lee"), query)) == 1


def test_a_lead_who_has_begun_a_page_sees_no_answers_on_it(person, submit):
    submit("Bo", "bridge", story("List"))
    lee, paths = person("Lee"), ("agreement/disagreements", "agreement/download")
    assert all(screen(lee, path).select(".disagreement .differs") for path in paths)
    draft = {"base": None, "token": "begun", "submit": False, "blocks": story()}
    assert lee.send("PUT", "/api/projects/1/pages/1/work", data=encode(draft)).status_code == 200
    assert hits(lee, "sibling_relation=List") == []
    for path in paths:
        rows = screen(lee, path).select(".disagreement")
        assert rows
        assert all("yours to label" in row.text and "List" not in row.text for row in rows)


def test_a_disagreement_opens_what_was_scored_after_it_is_mended(workspace, person, submit):
    submit("Bo", "bridge", story("List"))
    with workspace.write() as session:
        feedback.give_back(session, 1, people.named(session, "Bo").id)
    submit("Bo", "bridge", story("Parallel&Contrast"))
    lee = person("Lee")
    link = screen(lee, "agreement/disagreements").select('.disagreement a[href*="block="]')[-1]
    shown = json.loads(screen(lee, link["href"]).select_one("#work").string)
    assert shown["blocks"][-1]["sibling_relation"] == "List"


def test_a_damaged_tree_is_named_and_the_rest_is_measured(workspace, person, submit, measured):
    submit("Bo", "bridge", story("List"))
    for name in ("Ann", "Bo"):
        submit(name, "tunnel", story(subject="tunnel"))
    with workspace.write() as session:
        session.execute(
            text("UPDATE revisions SET tree = :b, blocks = :b WHERE annotation_id = 1"), {"b": b"0"}
        )
        session.execute(update(StoredOutline).values(outline=b"?"))
        session.execute(delete(Sieve).filter_by(annotation_id=1))
    lee = person("Lee")
    assert (measured()["documents"], measured()["overall"]["las"]) == (1, 100)
    for path in ("agreement", "agreement?second=model", "statistics"):
        assert screen(lee, path).select_one(".notice bdi").text == "bridge"
    assert hits(lee, "sibling_relation=List")
    assert screen(lee, "adjudication").select('a[href$="/pages/1/adjudicate"]')
    for path in ("adjudicate", "submissions", "view?author=1"):
        assert "“bridge” is damaged" in lee.send("GET", f"/projects/1/pages/1/{path}").text
