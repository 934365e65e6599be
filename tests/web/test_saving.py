import json
import re
from concurrent.futures import ThreadPoolExecutor

import msgspec
from msgspec.structs import replace
from sqlalchemy import func, select
from support.trees import story, write

from annotator.discourse.blocks import unlabelled
from annotator.store.models import Revision

PAGE = "/projects/1/pages/1"
WORK = f"/api{PAGE}/work"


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
        "code": "broken_rule",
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
    assert "Sibling 1 · Parallel" in re.sub(
        "<[^>]*>", "", lee.send("GET", f"{PAGE}/submissions?author=1&author=gold").text
    )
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


def test_taking_a_submit_back_returns_to_the_submission_before_it(person, webdp, tmp_path):
    ann = person("Ann")
    save(ann, story("List"), 1, submit=True)
    assert "Take it back" in ann.send("GET", "/projects/1/next?after=1&submitted", follow_redirects=True).text
    for _ in range(2):
        ann.send("POST", f"{PAGE}/reopen")
    webdp("export", tmp_path / "out", "--project", "My project")
    assert "Parallel&Contrast" in (tmp_path / "out" / "train" / "bridge.tsv").read_text()
    draft = ann.send("GET", WORK).json
    assert (draft["submitted"], draft["blocks"][2]["sibling_relation"]) == (False, "List")


def test_a_note_reaches_the_lead_as_text_and_no_colleague_or_export(person, webdp, tmp_path):
    first, *rest = story()
    save(person("Ann"), [replace(first, note="<b>private</b>", unsure=True), *rest], 1, submit=True)
    shown = person("Lee").send("GET", f"{PAGE}/submissions").text
    assert "&lt;b&gt;private" in shown
    assert "Unsure" in shown
    bo = person("Bo")
    assert "private" not in bo.send("GET", PAGE).text
    assert bo.send("GET", f"/api{PAGE}/revisions").json == {"revisions": []}
    assert bo.send("GET", f"/api{PAGE}/revisions/2").status_code == 404
    webdp("export", tmp_path / "out", "--project", "My project")
    assert not any(b"private" in file.read_bytes() for file in (tmp_path / "out").rglob("*.*"))


def test_a_skipped_page_leaves_one_queue_until_it_is_reopened_or_submitted(person):
    bo, lee, ann = person("Bo"), person("Lee"), person("Ann")

    def skip(who, reason="Only an advert"):
        return who.send("PUT", f"/api{PAGE}/skip", json={"reason": reason}).status_code

    def next_of(who):
        return who.send("GET", "/projects/1/next").location

    def told():
        return ["Only an advert" in who.send("GET", "/projects/1/").text for who in (bo, lee, ann)]

    assert [skip(bo, " "), skip(bo, "x" * 301), skip(ann), skip(bo)] == [422, 422, 422, 200]
    assert (next_of(bo), next_of(lee), told()) == ("/projects/1/", PAGE, [True, True, False])
    bo.send("POST", f"{PAGE}/reopen")
    assert next_of(bo) == PAGE
    skip(bo)
    save(bo, story(), submit=True)
    assert not any(told())


def test_keys_are_kept_with_the_account_unless_they_clash_or_are_no_keys(person):
    def change(**keys):
        return person("Bo").send("PATCH", "/api/preferences", json={"keys": keys}).status_code

    assert [change(merge="KeyJ"), change(merge="KeyG", split="KeyG"), change(merge="<b>")] == [200, 422, 422]
    assert '"keys":{"merge":"KeyJ"}' in person("Bo").send("GET", PAGE).text
    assert '"keys":{}' in person("Ann").send("GET", PAGE).text
