import re
import zipfile
from io import BytesIO

from support.api import Script

from annotator.campaign import people


def signed_in(app, workspace, name):
    client = app.test_client()
    with workspace.write() as session:
        link = people.new_link(session, people.named(session, name), signs_in=True)
    client.get(f"/join/{link}")
    return client, {"csrf_token": client.get("/api/session").json["csrf"]}


def test_a_token_is_shown_once_is_stored_nowhere_and_ends_when_revoked(app, workspace, webdp):
    browser, form = signed_in(app, workspace, "Lee")
    secret = re.search(r"webdp_[\w-]{40,}", browser.post("/tokens", data={**form, "name": "Nightly"}).text)[0]
    assert webdp("token", "list").stdout == "Lee\tNightly\tnever used\n"
    lee = Script(app, secret)
    archive = zipfile.ZipFile(BytesIO(lee("POST", "/archive")))
    assert not [name for name in archive.namelist() if "token" in name]
    assert "\tused " in webdp("token", "list", "Lee").stdout
    assert secret not in browser.get("/tokens").text
    assert not any(secret.encode() in file.read_bytes() for file in workspace.folder.glob("*.sqlite*"))
    assert "already a token" in webdp("token", "create", "Lee", "nightly", status=1).output
    browser.post("/tokens/revoke", data={**form, "name": "Nightly"})
    assert lee("GET", "/progress", status=401)["error"]["code"] == "unauthenticated"


def test_a_new_password_or_a_removal_ends_access_at_once(script, workspace, webdp):
    lee, bo = script("Lee"), script("Bo")
    assert bo("GET", "/pages")["total"] == 2
    lee("DELETE", "/people/2")
    bo("GET", "/pages", status=404)
    assert "in no project" in webdp("user", "link", "Bo", status=1).output
    with workspace.write() as session:
        people.set_password(session, 3, "another hash")
    lee("GET", "/pages", status=401)
    assert webdp("token", "list", "Lee").stdout == ""


def test_a_token_opens_no_screen_and_no_way_to_another_token(script):
    olu = script("Olu")
    for method, url in (("GET", "/projects/1/"), ("POST", "/tokens")):
        assert olu.client.open(url, method=method, headers=olu.headers).location.startswith("/sign-in")
    olu("POST", "/people/4/link", status=422)


def test_a_cookie_still_needs_csrf_and_a_false_token_does_not_excuse_it(app, workspace):
    browser, form = signed_in(app, workspace, "Lee")

    def rename(**headers):
        return browser.patch("/api/projects/1", json={"name": "Taken"}, headers=headers).json

    assert rename()["error"]["code"] == "csrf"
    assert rename(Authorization="Bearer nonsense")["error"]["code"] == "unauthenticated"
    assert rename(**{"X-CSRFToken": form["csrf_token"]})["name"] == "Taken"
