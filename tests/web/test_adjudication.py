"""Ann has submitted page 1. Bo submits another tree, and Lee and Ada adjudicate."""

import json
import re
import secrets

import msgspec
import pytest
from msgspec.structs import replace
from sqlalchemy import select
from support.trees import story

from annotator.campaign import people, projects
from annotator.campaign.labelling import submissions
from annotator.campaign.queues import assignments
from annotator.store.models import Annotation, Page, Revision

PAGE = "/projects/1/pages/1"
GOLD, WORK = f"/api{PAGE}/gold", f"/api{PAGE}/work"
ANN, BO = 1, 2


def put(person, url, blocks, base=None, submit=True, token=None):
    body = {"base": base, "token": token or secrets.token_hex(), "submit": submit, "blocks": blocks}
    return person.send("PUT", url, data=msgspec.json.encode(body))


def given(person, url=f"{PAGE}/adjudicate"):
    return json.loads(re.findall(r'id="work">(.*?)</script>', person.send("GET", url).text)[0])


def state(person):
    states = ("open", "begun", "overtaken", "settled", "single")
    texts = {each: person.send("GET", f"/projects/1/adjudication?state={each}").text for each in states}
    (found,) = (each for each, text in texts.items() if f"{PAGE}/adjudicate" in text)
    return found


def golds(workspace):
    with workspace.read() as session:
        found = submissions.of_page(session, session.get(Page, 1))
        return [(each.author.name, each.tree[-1].sibling_relation) for each in found if each.kind == "gold"]


def stored(workspace, *kinds):
    query = select(Annotation.id, Annotation.current, Annotation.submitted, Revision.blocks).join(Revision)
    with workspace.read() as session:
        return session.execute(query.where(Annotation.kind.in_(kinds))).all()


@pytest.fixture
def lee(person, workspace):
    *first, last = story("List")
    assert put(person("Bo"), WORK, [*first, replace(last, note="Hard one", unsure=True)]).status_code == 200
    with workspace.write() as session:
        projects.enrol(session, 1, "Ada", "adjudicator")
    return person("Lee")


def test_looking_stores_nothing_and_gold_changes_nobodys_work(lee, workspace):
    before = stored(workspace, "work")
    for url in ("adjudicate", f"view?author={BO}&block=3", "submissions"):
        assert lee.send("GET", f"{PAGE}/{url}").status_code == 200
    with workspace.read() as session:
        assert session.scalars(select(Annotation.blind)).all() == [None, None]
    assert put(lee, GOLD, story("Break")).status_code == 200
    lee.send("POST", f"{PAGE}/gold", data={"author": BO})
    assert stored(workspace, "work") == before
    assert not any(block.note or block.unsure for row in stored(workspace, "gold") for block in row.blocks)
    assert golds(workspace) == [("Lee", "List")]
    with workspace.read() as session:
        assert session.scalars(select(Annotation.blind).filter_by(kind="work")).all() == [1, 1]
        assert session.scalar(select(Annotation.assisted).filter_by(kind="gold")), "Bo had suggestions"


def test_a_second_adjudicator_goes_on_from_the_first_and_the_last_submission_stands(lee, person, workspace):
    ada = person("Ada")
    assert state(lee) == "open"
    put(lee, GOLD, story("Break"), submit=False)
    opened = given(ada)
    assert (opened["gold"]["basis"], opened["blocks"][2]["sibling_relation"]) == ("draft", "Break")
    assert [block["id"] for block in opened["gold"]["sides"][0]["blocks"]] == [1, 2, 3]
    put(person("Ann"), WORK, story(), 1)
    assert (state(ada), given(ada)["gold"]["basis"]) == ("begun", "outdated")
    put(lee, GOLD, story("Break"), 1, token="twice")
    put(ada, GOLD, story("Narration"))
    assert put(lee, GOLD, story("Break"), 1, token="twice").status_code == 200
    assert put(lee, GOLD, story("List"), 1).status_code == 409
    assert (golds(workspace), state(lee)) == ([("Ada", "Narration")], "settled")
    assert len(lee.send("GET", f"{GOLD}/revisions").json["revisions"]) == 3

    put(person("Bo"), WORK, story("Break"), 1)
    assert (state(ada), given(ada)["submitted"]) == ("overtaken", False)
    put(ada, GOLD, story("Narration"), 1)
    assert state(ada) == "settled"


def test_gold_cannot_be_submitted_while_a_block_that_a_side_keeps_is_left_out_undecided(lee, person):
    put(person("Bo"), WORK, story()[:2], 1)
    sides = [side["blocks"] for side in given(lee)["gold"]["sides"]]
    shorter = next(blocks for blocks in sides if blocks[-1].get("left_out"))
    assert "not settled" in put(lee, GOLD, shorter).json["error"]["message"]
    shorter[-1]["origins"] = {"cut": "accepted"}
    assert put(lee, GOLD, shorter).status_code == 200


def test_hidden_names_do_not_reach_the_browser(lee):
    assert sorted(side["name"] for side in given(lee)["gold"]["sides"]) == ["Ann", "Bo"]
    lee.send("POST", "/projects/1/adjudication/names", data={"hide": 1})
    for url in ("/projects/1/adjudication", f"{PAGE}/adjudicate", f"{PAGE}/submissions"):
        text = lee.send("GET", url).text
        assert not re.search(r"[>\"](Ann|Bo)[<\"]", text)
    assert "author" not in json.dumps(given(lee))


def test_an_adjudicator_who_labels_the_page_too_works_blind(lee, person, workspace):
    ada = person("Ada")
    with workspace.write() as session:
        ada_id = people.named(session, "Ada").id
        assignments.assign(session, 1, [1], ada_id)
    for url in (f"{PAGE}/adjudicate", f"{PAGE}/view?author={ANN}", f"{PAGE}/submissions", GOLD):
        refused = ada.send("GET", url)
        assert (refused.status_code, "work is blind" in refused.text) == (403, True)
    assert ada.send("POST", f"{PAGE}/gold", data={"author": ANN}).status_code == 403
    assert ada.send("GET", "/projects/1/adjudication/next").location == "/projects/1/adjudication"
    put(ada, WORK, story())
    assert len(given(ada)["gold"]["sides"]) == 3
    with workspace.read() as session:
        assert session.scalars(select(Annotation.author_id).filter_by(blind=1)).all() == [ada_id]


def test_practice_is_never_a_side_and_a_page_with_no_submission_can_have_gold(lee, workspace):
    with workspace.write() as session:
        for annotation in session.scalars(select(Annotation)):
            annotation.kind = "practice"
    assert (state(lee), given(lee)["gold"]["sides"]) == ("single", [])
    assert lee.send("GET", f"{PAGE}/view?author={BO}").status_code == 404
    put(lee, GOLD, story())
    assert given(lee, f"{PAGE}/view?author=gold")["blocks"][2]["sibling_relation"] == "Narration"


def test_a_note_that_is_too_long_returns_nothing(lee, person):
    refused = lee.send("POST", f"{PAGE}/return", data={"author": BO, "note": "x" * 2001})
    assert "at most 2000 characters" in refused.text
    assert person("Bo").send("GET", WORK).json["submitted"]
