import json
from concurrent.futures import ThreadPoolExecutor

import msgspec
from msgspec.structs import replace
from sqlalchemy import func, select
from support.trees import story, write

from annotator.discourse.blocks import unlabelled
from annotator.store.models import Revision

WORK = "/api/projects/1/pages/1/work"


def save(who, blocks, base=None, token="t", submit=False):
    body = msgspec.json.encode({"base": base, "token": token, "blocks": blocks, "submit": submit})
    return who.send("PUT", WORK, data=body)


def revisions(workspace):
    with workspace.read() as session:
        return session.scalar(select(func.count()).select_from(Revision))


def test_a_page_opens_with_suggestions_and_not_with_a_colleagues_labels(person, workspace):
    work = person("Bo").send("GET", WORK).json
    assert all("confidence" in block and not block.get("origins") for block in work["blocks"])
    assert "Parallel&Contrast" not in json.dumps(work)
    assert (work["revision"], revisions(workspace)) == (None, 1)


def test_with_suggestions_off_there_are_none(person):
    person("Lee").send("POST", "/projects/1/settings", data={"name": "P"})
    bo = person("Bo")
    blocks = bo.send("GET", WORK).json["blocks"]
    assert not any("parent" in block for block in blocks)
    assert bo.send("POST", "/api/projects/1/pages/1/suggestions", json={"blocks": blocks}).status_code == 422


def test_a_save_that_breaks_a_rule_names_the_block_and_stores_nothing(person, workspace):
    bo, blocks = person("Bo"), story()
    refusal = save(bo, [replace(blocks[0], parent=3, parent_relation="Caption"), *blocks[1:]])
    assert refusal.status_code == 422
    assert refusal.json["error"] == {
        "message": "Block 0: a parent must be an earlier block that is kept.",
        "block": 1,
    }
    assert (
        "has not been reviewed"
        in save(bo, bo.send("GET", WORK).json["blocks"], submit=True).json["error"]["message"]
    )
    assert "malformed" in bo.send("PUT", WORK, data=b'{"blocks": 3').json["error"]["message"]
    assert revisions(workspace) == 1


def test_a_save_sent_twice_is_stored_once(person, workspace):
    bo = person("Bo")
    assert save(bo, story()).json == save(bo, story()).json == {"revision": 1}
    assert revisions(workspace) == 2


def test_of_saves_from_one_revision_one_wins_and_all_are_kept(person, workspace):
    tabs = [person("Bo") for _ in range(6)]
    save(tabs[0], story())
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda n: save(tabs[n], story(subject=f"tab {n}"), 1, f"tab {n}"), range(6)))
    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200] + [409] * 5
    assert f"tab {statuses.index(200)}" in tabs[0].send("GET", WORK).text
    assert revisions(workspace) == 8


def test_only_submissions_are_scored_and_a_later_draft_leaves_them_standing(person, webdp):
    def agreement():
        return json.loads(webdp("agreement", "--json", "--project", "my project").stdout)

    bo = person("Bo")
    save(bo, story("Parallel&Contrast"))
    assert agreement()["documents"] == 0
    save(bo, story("Parallel&Contrast"), 1, "submit", submit=True)
    save(bo, story("List"), 2, "second thoughts")
    assert (agreement()["overall"]["las"], agreement()["assisted_documents"]) == (100, 1)


def test_an_import_never_replaces_work_that_was_edited_here(person, webdp, tmp_path):
    ann = person("Ann")
    save(ann, story("List"), 1)
    result = webdp(
        "import", write(tmp_path / "bridge.tsv", story()), "--as", "Ann", "--project", "My project", status=1
    )
    assert "has edited this page here" in result.stderr
    assert ann.send("GET", WORK).json["blocks"][2]["sibling_relation"] == "List"


def test_choosing_gold_settles_the_export_and_changes_nobodys_work(person, webdp, tmp_path):
    bo, lee = person("Bo"), person("Lee")
    save(bo, story("List"), submit=True)
    for author, relation in ((2, "List"), (1, "Parallel&Contrast")):
        lee.send("POST", "/projects/1/pages/1/gold", data={"author": author})
        webdp("export", tmp_path / "out", "--project", "My project")
        assert relation in (tmp_path / "out" / "train" / "bridge.tsv").read_text()
    assert bo.send("GET", WORK).json["blocks"][2]["sibling_relation"] == "List"
    assert "<mark>Sibling 1 · List" in lee.send("GET", "/projects/1/pages/1/submissions").text


def test_a_page_with_every_block_left_out_cannot_be_submitted(person):
    blocks = [replace(block, left_out=True) for block in unlabelled(story())]
    assert "every block is left out" in save(person("Bo"), blocks, submit=True).json["error"]["message"]


def test_work_counts_as_assisted_if_its_page_was_opened_with_suggestions(person, webdp):
    person("Lee").send("POST", "/projects/1/settings", data={"name": "P"})
    save(person("Bo"), [replace(block, confidence=0.5) for block in story()], submit=True)
    assert json.loads(webdp("agreement", "--json", "--project", "P").stdout)["assisted_documents"] == 1


def test_gold_that_a_later_submission_differs_from_is_pointed_out_and_can_be_removed(person, webdp, tmp_path):
    ann, lee, export = person("Ann"), person("Lee"), ("export", tmp_path / "out", "--project", "My project")
    lee.send("POST", "/projects/1/pages/1/gold", data={"author": 1})
    save(ann, story("List"), 1, submit=True)
    assert "someone has submitted them since: bridge" in webdp(*export).stdout
    assert "which differs from what is shown" in lee.send("GET", "/projects/1/pages/1/submissions").text
    lee.send("POST", "/projects/1/pages/1/gold/remove")
    webdp(*export)
    assert "List" in (tmp_path / "out" / "train" / "bridge.tsv").read_text()


def test_a_removed_page_or_returned_work_stops_counting_and_is_not_lost(person, webdp, tmp_path):
    ann, lee, export = person("Ann"), person("Lee"), ("export", tmp_path / "out", "--project", "My project")
    lee.send("POST", "/projects/1/pages/1/remove")
    assert ann.send("GET", WORK).status_code == 404
    webdp(*export, status=1)
    lee.send("POST", "/projects/1/pages/restore", data={"page": 1})
    webdp(*export)
    lee.send("POST", "/projects/1/pages/1/return", data={"author": 1})
    webdp(*export, status=1)
    assert ann.send("GET", WORK).json["blocks"][2]["sibling_relation"] == "Parallel&Contrast"
    lee.send("POST", "/projects/1/people/remove", data={"name": "Ann"})
    assert ann.send("GET", WORK).status_code == 404
