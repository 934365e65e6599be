"""Passwords, links and cookies: how access begins, and how it ends."""

import re
import resource
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update

from annotator.campaign import guesses, people
from annotator.store.models import now
from annotator.store.models.accounts import Guess
from annotator.web.app import create_app

PASSWORD = "long enough"


def submit_form(client, url, **fields):
    token = re.search(r'name="csrf_token" value="([^"]+)"', client.get(url).text)[1]
    return client.post(url, data={"csrf_token": token, **fields})


def sign_in(client, password=PASSWORD, name="Ann"):
    return submit_form(client, "/sign-in", name=name, password=password).status_code


def invitation(lead, name):
    shown = lead.send("POST", "/projects/1/people", data={"name": name}, follow_redirects=True)
    return re.search(r"/join/[\w-]+", shown.text)[0]


@pytest.fixture
def ann(app, person):
    """The browser in which Ann chose her password."""
    submit_form(client := app.test_client(), invitation(person("Lee"), "Ann"), password=PASSWORD)
    return client


def test_an_invitation_works_once_and_a_new_password_ends_other_sessions(app, person):
    link, noor, laptop = invitation(person("Lee"), "Noor"), app.test_client(), app.test_client()
    assert sign_in(laptop, "", "Noor") == 401
    assert "at least 8" in submit_form(noor, link, password="short").text
    assert "at most 1000" in submit_form(noor, link, password="x" * 1001).text
    submit_form(noor, link, password=PASSWORD)
    assert noor.get("/api/session").json["user"]["name"] == "Noor"
    assert "has been used" in laptop.get(link).text
    assert submit_form(laptop, "/sign-in?next=//example.org", name=" noor", password=PASSWORD).location == "/"
    submit_form(noor, "/password", old=PASSWORD, password="even longer")
    assert (noor.get("/api/session").status_code, laptop.get("/api/session").status_code) == (200, 401)


def test_guessing_is_stopped_across_servers_but_locks_nobody_out(app, workspace, ann):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: sign_in(app.test_client(), "wrong"), range(14)))
    assert sorted(answers) == [401] * guesses.MOST + [429] * 4
    stranger = create_app(workspace).test_client()
    assert (sign_in(stranger), sign_in(ann)) == (429, 302)
    with workspace.write() as session:
        session.execute(update(Guess).values(made_at=now() - timedelta(minutes=6)))
    assert sign_in(stranger) == 302


def test_with_a_full_disk_people_sign_in_and_guessing_is_still_stopped(app, ann):
    usual, laptop = resource.getrlimit(resource.RLIMIT_FSIZE), app.test_client()
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        answers = [sign_in(laptop), laptop.get("/projects/1/").status_code]
        answers += [sign_in(app.test_client(), "wrong") for _ in range(guesses.MOST + 1)]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert answers == [302, 200, *[401] * guesses.MOST, 429]


def test_an_open_session_cannot_be_used_to_guess_its_password(ann):
    answers = [submit_form(ann, "/password", old="wrong", password=PASSWORD).status_code for _ in range(11)]
    assert answers == [400] * guesses.MOST + [429]


def test_signing_out_ends_that_session_and_its_copies_only(app, ann):
    name, laptop, copy = app.config["SESSION_COOKIE_NAME"], app.test_client(), app.test_client()
    sign_in(laptop)
    copy.set_cookie(name, ann.get_cookie(name).value)
    assert copy.get("/api/session").status_code == 200
    ann.post("/sign-out", data={"csrf_token": ann.get("/api/session").json["csrf"]})
    assert [client.get("/api/session").status_code for client in (ann, copy, laptop)] == [401, 401, 200]


def test_removing_someone_ends_their_access_and_their_invitation(app, person):
    lee, bo = person("Lee"), person("Bo")
    link = invitation(lee, "Noor")
    for name in ("Bo", "Noor"):
        lee.send("POST", "/projects/1/people/remove", data={"name": name})
    assert bo.send("GET", "/api/projects/1/pages/1/work").status_code == 404
    assert "has expired" in app.test_client().get(link).text


def test_cookies_are_safe_and_the_hash_is_slow(workspace, ann):
    client = create_app(workspace, "https://localhost").test_client()
    cookies = submit_form(client, "/sign-in", name="Ann", password=PASSWORD).headers.getlist("Set-Cookie")
    assert len(cookies) == 2
    assert all(flag in cookie for cookie in cookies for flag in ("Secure", "HttpOnly", "SameSite=Lax"))
    assert "unsafe" not in client.get("/sign-in").headers["Content-Security-Policy"]
    with workspace.read() as session:
        assert people.named(session, "Ann").password_hash.startswith("scrypt:32768:")
