"""A lead's work, scripted. `Script` holds each answer to its schema."""

import hashlib
from io import BytesIO

from annotator.campaign.overview import progress


def everything(script, path):
    items, cursor = [], "0"
    while cursor:
        part = script("GET", f"{path}{'&' if '?' in path else '?'}limit=1&cursor={cursor}")
        items, cursor = items + part["items"], part["next"]
    return items


def test_from_a_disagreement_to_a_release_and_an_archive(script):
    lee, olu = script("Lee"), script("Olu")
    assert lee("GET", "/agreement")["figures"]["subordinating"]["las"] == 100
    [found] = lee("GET", "/agreement/disagreements")["items"]
    assert {found[side]["sibling_relation"] for side in ("first", "second")} == {
        "Narration",
        "Parallel&Contrast",
    }
    assert [row["name"] for row in lee("GET", "/adjudication")["items"]] == ["bridge"]
    assert [row["differs"] for row in lee("GET", "/pages/1/comparison?first=1&second=2")["rows"]] == [0, 0, 1]
    assert lee("POST", "/export", {}, 422)["error"]["code"] == "disputed"
    lee("POST", "/pages/1/gold/pick", {"author": 2})
    assert lee("GET", "/pages/1/submission")["blocks"][2]["sibling_relation"] == "Parallel&Contrast"
    assert lee("GET", "/progress")["gold"] == 1
    assert lee("GET", "/statistics")["disputed"] == 0
    release = lee("POST", "/releases", {"name": "v1"})["release"]
    assert hashlib.sha256(lee("GET", f"/releases/{release['id']}")).hexdigest() == release["sha256"]
    lee("DELETE", f"/releases/{release['id']}")
    assert lee("GET", "/releases")["items"] == []
    loaded = olu("POST", "/api/archives", data={"files": (BytesIO(lee("POST", "/archive")), "a.zip")})
    assert olu("GET", f"/api/projects/{loaded['project_id']}/progress")["gold"] == 1


def test_organising(script):
    lee = script("Lee")
    noor = lee("POST", "/people", {"name": "Noor"})
    assert "/join/" in noor["link"]
    for invitation in ({"name": "Jo", "role": "adjudicator"}, {"name": "Jo"}):
        lee("POST", "/people", invitation)
    roles = {each["name"]: each["role"] for each in lee("GET", "/people")["items"]}
    assert (roles["Noor"], roles["Jo"]) == ("annotator", "adjudicator")
    assert lee("PATCH", "", {"learns": False}) == {**lee("GET", ""), "learns": False, "name": "My project"}
    assert lee("POST", "/splits?again=true", {"train": 1, "dev": 0, "test": 0})["renamed"] == 0
    assert lee("POST", "/assignments", {"people": [noor["id"]], "relabel": True})["left_over"] == 0
    assert lee("POST", "/assignments/reassign", {"person": noor["id"], "to": []})["pages"] == 2
    lee("POST", "/pages/2/gold/pick", {"author": 1})
    lee("PUT", "/practice", {"count": 1, "pass_mark": 50})
    assert lee("GET", "/practice")["pages"] == [2]
    lee("POST", f"/people/{noor['id']}/pass")
    assert {row["name"]: row["stage"] for row in lee("GET", "/practice/results")["items"]}["Noor"] == "passed"
    removal = lee("POST", "/pages/change", {"matching": {"text": "bridge"}, "action": {"kind": "remove"}})
    assert (removal["count"], lee("GET", "/pages")["total"]) == (1, 1)
    label = lee("GET", "/labels")["parent_relations"][0]
    lee("PUT", f"/labels?name={label['name']}", {**label, "name": "Detail"})
    assert lee("GET", "/labels/use?name=Detail")["edges"]
    batch = lee("POST", "/pages", {"urls": ["http://127.0.0.1/a", "http://127.0.0.1/a"]})["batch"]
    lee("POST", "/jobs/change", {"action": "cancel"})
    assert [job["state"] for job in lee("GET", f"/jobs?batch={batch}")["items"]] == ["cancelled"]


def test_practice_on_gold_that_a_script_saved(script):
    lee = script("Lee")
    lee("POST", "/pages/1/gold/pick", {"author": 1})
    gold = lee("GET", "/pages/1/gold")
    draft = {"base": gold["revision"], "token": "a", "blocks": gold["blocks"], "submit": True}
    saved = lee("PUT", "/pages/1/gold", draft)["revision"]
    assert lee("GET", f"/pages/1/gold/revisions/{saved}")["blocks"] == gold["blocks"]
    lee("PUT", "/practice", {"pages": [1]})
    lee("POST", "/people", {"name": "Noor"})
    noor = script("Noor")
    noor("POST", "/practice/round")
    assert noor("POST", "/next", {}) == {"page": 1}
    noor("PUT", "/pages/1/work", {**draft, "base": None})
    marked = lee("GET", f"/pages/1/marked/{noor('GET', '/api/session')['user']['id']}")
    assert [row["differs"] for row in marked["rows"]] == [0, 0, 0]


def test_every_list_pages_alike(script):
    lee = script("Lee")
    lists = (
        "/pages",
        "/people",
        "/agreement/pages",
        "/pages/1/submissions",
        "/search?text=the",
        "/personal-data",
    )
    for path in lists:
        whole = lee("GET", path)["items"]
        assert len(whole) > 1, path
        assert everything(lee, path) == whole


def test_work_stays_blind(script):
    lee, bo = script("Lee"), script("Bo")
    lee("POST", "/pages/change", {"pages": [1], "action": {"kind": "assign", "person": 3}})
    for path in ("submissions", "submission?author=1", "comparison?first=1&second=2", "gold"):
        assert lee("GET", f"/pages/1/{path}", status=403)["error"]["code"] == "withheld"
    assert [row["first"] for row in lee("GET", "/agreement/disagreements")["items"]] == [None]
    assert not lee("GET", "/search?sibling_relation=Parallel%26Contrast")["items"]
    assert "Ann" not in str(bo("GET", "/pages?person=1"))
    assert {author for hit in bo("GET", "/search?text=the")["items"] for author in hit["authors"]} == {2}


def test_every_refusal_has_one_shape(script, monkeypatch):
    lee = script("Lee")
    for method, path, body, status, code in (
        ("GET", "/nothing", None, 404, "not_found"),
        ("GET", f"/parsers/{2**64}/model", None, 404, "not_found"),
        ("PUT", "/progress", None, 405, "method_not_allowed"),
        ("POST", "/api/projects", {"name": "Mine"}, 403, "forbidden"),
        ("GET", "/pages?sate=draft", None, 422, "invalid"),
        ("POST", "/splits?seed=2", {}, 422, "invalid"),
        ("POST", "/archive?with_pages=false", None, 422, "invalid"),
        ("GET", "/jobs?batch=%00", None, 422, "invalid"),
        ("PATCH", "", {"name": "\ud800"}, 422, "invalid"),
        ("PUT", "/practice", {"pass_mark": float("nan")}, 422, "invalid"),
        ("PUT", "/guideline", {"markdown": "x" * 2**25}, 413, "too_large"),
    ):
        assert lee(method, path, body, status)["error"]["code"] == code
    upload = {"files": (BytesIO(b"<p>Ferry"), "a.html"), "keep_notices": "true"}
    assert "query string" in lee("POST", "/pages/upload", status=422, data=upload)["error"]["message"]
    monkeypatch.delattr(progress, "of_project")
    assert lee("GET", "/progress", status=500)["error"]["code"] == "server_error"
