"""Every route, as everyone. Who may use what is written out here, so that a slip in the table is noticed."""

import re

import pytest
from sqlalchemy import select
from support.trees import tree, write

from annotator.campaign import people, projects, tokens
from annotator.campaign.exchange.archives import tables
from annotator.web.access import who_may_use

FOR_ANYONE = {"static", "editor_script", "health.check", "language.choose"}
FOR_ANYONE |= {"accounts.sign_in", "accounts.join", "api.reference.document", "api.reference.page"}
FOR_THE_SIGNED_IN = {"accounts.sign_out", "accounts.password", "api.session.read", "projects.home"}
FOR_THE_SIGNED_IN |= {"language.strings", "work.prefer", "api.projects.index"}
FOR_THE_SIGNED_IN |= {"api.tokens.index", "api.tokens.create", "api.tokens.revoke"}
FOR_MEMBERS = {"pages.index", "queue.next_page", "editor.show", "editor.snapshot", "editor.asset"}
FOR_MEMBERS |= {"editor.tour", "editor.tour_snapshot", "queue.reopen", "work.load", "work.save"}
FOR_MEMBERS |= {"work.suggest", "work.history", "work.revision", "work.skip", "work.ahead"}
FOR_MEMBERS |= {"queue.feedback", "queue.retry", "guideline.read", "search.index"}
FOR_MEMBERS |= {"api.guideline.read", "api.guideline.schema", "api.corpus.search"}
FOR_MEMBERS |= {"api.pages.index", "api.pages.read", "api.pages.snapshot", "api.pages.asset"}
FOR_MEMBERS |= {"api.assigning.next_page", "api.assigning.reopen", "api.practice.begin_round"}
FOR_ADJUDICATORS = ("adjudication.", "api.adjudication.")
FOR_THE_OWNER = {"projects.create", "data.load_archive", "api.projects.create", "api.exchange.load_archive"}
# All else belongs to a project, and is for its leads.


def requests_to(app, wanted=lambda _: True, project=1):
    for rule in filter(wanted, app.url_map.iter_rules()):
        url = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule).replace("<int:project_id>", str(project))
        url = re.sub(r"<[^>]*>", "1", url)
        for method in sorted(rule.methods - {"OPTIONS"}):
            yield rule.endpoint, method, url


def taken_by(app, endpoint, query):
    """A call refuses parameters that it does not have, and would then show nothing."""
    call = getattr(app.view_functions[endpoint], "call", None)
    known = {name for shape in call.queries.values() for name in shape.__struct_fields__} if call else query
    return {name: value for name, value in query.items() if name in known}


def may_use(role, endpoint):
    if endpoint in FOR_ANYONE | FOR_THE_SIGNED_IN or role == "owner":
        return True
    if endpoint in FOR_MEMBERS:
        return role != "outsider"
    if endpoint.startswith(FOR_ADJUDICATORS):
        return role in ("adjudicator", "lead")
    return role == "lead" and endpoint not in FOR_THE_OWNER


def rows_of(workspace, project_id):
    with workspace.read() as session:
        return [
            session.execute(select(table).where(tables.in_project(table, project_id))).all()
            for table in tables.projects_own()
        ]


def test_every_route_is_in_the_table_and_closed_to_the_signed_out(app):
    assert all(map(who_may_use, app.view_functions))
    for endpoint, method, url in requests_to(app):
        response = app.test_client().open(url, method=method, buffered=True)
        is_refused = response.status_code == 401 or (response.location or "").startswith("/sign-in")
        assert is_refused == (endpoint not in FOR_ANYONE), (method, url)


def test_a_route_that_the_table_lacks_is_closed_even_to_the_owner(app, workspace, person):
    app.add_url_rule("/forgotten", "forgotten", lambda: "secret")
    with workspace.write() as session:
        people.make_owner(session, "Olu", "hash")
    assert person("Olu").send("GET", "/forgotten").status_code == 403


@pytest.mark.parametrize("role", ["owner", "lead", "adjudicator", "annotator", "outsider"])
def test_every_route_is_open_to_just_those_it_is_for(app, workspace, person, role):
    """A request that may change something has no CSRF token, which is asked for once it is let in."""
    with workspace.write() as session:
        if role == "owner":
            people.make_owner(session, "Kim", "hash")
        else:
            projects.enrol(session, *((2, "Kim", "lead") if role == "outsider" else (1, "Kim", role)))
        bearer = {"Authorization": f"Bearer {tokens.create(session, people.named(session, 'Kim'), 'walk')}"}
    client = person("Kim").client
    for endpoint, method, url in requests_to(app):
        response = client.open(url, method=method, buffered=True)
        status = response.status_code
        if not may_use(role, endpoint):
            assert status == (404 if role == "outsider" and "/projects/1" in url else 403), (method, url)
            by_token = app.test_client().open(url, method=method, headers=bearer)
            assert by_token.status_code == (status if url.startswith("/api/") else 302), (method, url)
        elif method in ("GET", "HEAD"):
            assert status not in (401, 403) or "withheld" in response.text, (method, url)
            assert status < 500, (method, url)
        else:
            assert "out of date" in response.text, (method, url)


def test_ids_from_another_project_open_nothing_and_change_nothing(app, workspace, person):
    sam, before = person("Sam"), rows_of(workspace, 1)
    ids = dict.fromkeys(("page", "only", "author", "user", "from", "to", "parser", "removal"), "1")
    listed = {"pages": [1], "action": {"kind": "remove"}}
    for endpoint, method, url in requests_to(app, lambda rule: "project_id" in rule.arguments, project=2):
        query = taken_by(app, endpoint, ids | {"q": "May"})
        for action in ("remove", "split", "assign") if url.endswith("/change") else ("",):
            fields = {**ids, "kind": action, "split": "test", "person": "4"}
            body = {"json": listed} if url.startswith("/api/") else {"data": fields}
            response = sam.send(method, url, query_string=query, **body)
            assert response.status_code == 404 or not re.search(r"/pages/1\b", url), (method, url)
            assert response.status_code < 500, (method, url)
            assert b"bridge" not in response.data, (method, url)
    assert rows_of(workspace, 1) == before


def test_an_annotator_sees_nothing_of_a_colleague(app, person):
    bo = person("Bo")
    assert "Ann<" in person("Lee").send("GET", "/projects/1/").text
    for endpoint, method, url in requests_to(app, lambda rule: rule.endpoint in FOR_MEMBERS):
        shown = bo.send(method, url, query_string=taken_by(app, endpoint, {"author": 1})).text
        assert not re.search(r'\bAnn\b|"sibling_relation":"Parallel', shown)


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
