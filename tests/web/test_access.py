import re

from support.trees import tree, write

from annotator.campaign import people, projects
from annotator.web.access import who_may_use

# What an annotator may use. It is written out here, so that a slip in the table is noticed.
FOR_MEMBERS = {"pages.index", "queue.next_page", "editor.show", "editor.snapshot", "editor.asset"}
FOR_MEMBERS |= {"editor.tour", "editor.tour_snapshot", "queue.reopen", "work.load", "work.save"}
FOR_MEMBERS |= {"work.suggest", "work.history", "work.revision", "work.skip", "work.ahead"}
FOR_MEMBERS |= {"queue.feedback", "queue.retry", "guideline.read", "search.index"}


def requests_to(app, wanted):
    for rule in filter(wanted, app.url_map.iter_rules()):
        url = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        url = re.sub(r"<[^>]*>", "1", url)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, url


def submit_form(client, url, **fields):
    token = re.search(r'name="csrf_token" value="([^"]+)"', client.get(url).text)[1]
    return client.post(url, data={"csrf_token": token, **fields})


def test_every_route_is_in_the_table_and_closed_to_the_signed_out(app):
    assert all(map(who_may_use, app.view_functions))
    for_anyone = ("static", "editor_script", "accounts.sign_in", "accounts.join", "language.choose")
    for _, method, url in requests_to(app, lambda rule: rule.endpoint not in for_anyone):
        response = app.test_client().open(url, method=method)
        assert response.status_code == 401 or response.location.startswith("/sign-in"), url


def test_a_project_is_closed_to_outsiders_and_a_leads_screens_to_annotators(app, person):
    sam, bo = person("Sam"), person("Bo")
    for endpoint, method, url in requests_to(app, lambda rule: "project_id" in rule.arguments):
        assert sam.send(method, url).status_code == 404, url
        assert (bo.send(method, url).status_code == 403) == (endpoint not in FOR_MEMBERS), url
    assert sam.send("GET", "/projects/2/pages/1").status_code == 404
    assert sam.send("POST", "/projects", data={"name": "Mine"}).status_code == 403


def test_an_annotator_sees_nothing_of_a_colleague(app, person):
    bo = person("Bo")
    assert "Ann<" in person("Lee").send("GET", "/projects/1/").text
    for _, method, url in requests_to(app, lambda rule: rule.endpoint in FOR_MEMBERS):
        assert not re.search(r'\bAnn\b|"sibling_relation":"Parallel', bo.send(method, f"{url}?author=1").text)


def test_an_invitation_works_once_and_then_the_password_does(app, person):
    invitation = (
        person("Lee").send("POST", "/projects/1/people", data={"name": "Noor"}, follow_redirects=True).text
    )
    link = re.search(r"/join/[\w-]+", invitation)[0]
    noor, laptop = app.test_client(), app.test_client()
    assert "at least 8" in submit_form(noor, link, password="short").text
    submit_form(noor, link, password="long enough")
    assert noor.get("/api/session").json["user"]["name"] == "Noor"
    assert "has been used" in laptop.get(link).text
    assert submit_form(laptop, "/sign-in", name="Noor", password="wrong").status_code == 401
    assert (
        submit_form(laptop, "/sign-in?next=//example.org", name=" noor", password="long enough").location
        == "/"
    )
    submit_form(noor, "/password", old="long enough", password="even longer")
    assert (noor.get("/api/session").status_code, laptop.get("/api/session").status_code) == (200, 401)


def test_an_account_with_no_password_stays_shut_and_guessing_is_stopped(app):
    answers = [
        submit_form(app.test_client(), "/sign-in", name="Ann", password="").status_code for _ in range(11)
    ]
    assert answers == [401] * 10 + [429]


def test_a_lead_cannot_take_over_an_account_from_another_project(person, workspace):
    sam = person("Sam")
    assert (
        "/join/"
        not in sam.send("POST", "/projects/2/people", data={"name": "Ann"}, follow_redirects=True).text
    )
    assert sam.send("POST", "/projects/2/people/link", data={"name": "Ann"}).status_code == 403
    with workspace.read() as session:
        assert projects.role_of(session, 2, people.named(session, "Ann")) == "annotator"


def test_a_request_from_another_site_or_host_is_refused(person):
    lee = person("Lee")
    assert lee.client.post("/projects/1/settings", data={"name": "Taken"}).status_code == 400
    assert lee.client.get("/sign-in", headers={"Host": "evil.test"}).status_code == 400


def test_peoples_text_stays_text(person, webdp, tmp_path):
    markup = "</script><img src=x>"
    for name in (markup, "Bo"):
        webdp("import", write(tmp_path / "x.tsv", tree((markup,))), "--as", name, "--project", "My project")
    lee = person("Lee")
    for screen in ("", "agreement", "data", "people", "pages/2", "pages/2/submissions"):
        text = lee.send("GET", f"/projects/1/{screen}").text
        assert "img src=x" in text
        assert "<img src=x" not in text
