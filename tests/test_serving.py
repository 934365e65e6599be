"""The server as a process: under load, behind a proxy, in several copies, and as it starts and stops."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import count

import msgspec
import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select, text
from support.people import set_up
from support.proxy import Proxy
from support.server import wait_for
from support.trees import page_for, story, write

from annotator.campaign import people, projects
from annotator.campaign.background import jobs, schedule, uploads
from annotator.formats import webdocs
from annotator.pipeline.gathering import Wishes
from annotator.store.models import Job, Revision

WORK = "/api/projects/1/pages/1/work"


def ask(server, method, path, body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request(method, path, body, headers)
        answer = connection.getresponse()
        return answer.status, answer.read(), answer.headers


def signed_in(server, workspace, name):
    """The headers of that annotator's requests."""
    with workspace.write() as session:
        token = people.new_link(session, projects.enrol(session, 1, name), signs_in=True)
    cookie = ask(server, "GET", f"/join/{token}")[2]["Set-Cookie"].partition(";")[0]
    _, body, headers = ask(server, "GET", "/api/session", Cookie=cookie)
    cookie = headers.get("Set-Cookie", cookie).partition(";")[0]
    return {"Cookie": cookie, "X-CSRFToken": json.loads(body)["csrf"], "Content-Type": "application/json"}


def draft(number):
    return msgspec.json.encode({"base": number - 1 or None, "token": str(number), "blocks": story()})


def is_listening(server):
    try:
        return ask(server, "GET", "/health")[0] == 200
    except ConnectionError:
        return False


def is_alive(pid):
    return subprocess.run(["ps", "-p", str(pid)], stdout=subprocess.DEVNULL).returncode == 0


def test_ten_people_save_during_an_import_a_capture_and_a_training_run(serve, workspace, webdp, tmp_path):
    subjects = "bridge tunnel ferry canal road harbour school library museum market pool park"
    for number, subject in enumerate(subjects.split()):
        write(tmp_path / "set" / f"{number:02}.tsv", story(subject=subject))
    webdp("import", tmp_path / "set", "--as", "Ann")
    server, done = serve("--offline"), threading.Event()
    annotators = [signed_in(server, workspace, f"Person {number}") for number in range(10)]

    def keep_saving(headers):
        for number in count(1):
            status, answer, _ = ask(server, "PUT", WORK, draft(number), **headers)
            assert (status, json.loads(answer)) == (200, {"revision": number})
            if done.wait(0.1):
                break
        return number

    def job_states():
        with workspace.read() as session:
            return set(session.execute(select(Job.kind, Job.state)))

    with ThreadPoolExecutor(10) as pool:
        saves = pool.map(keep_saving, annotators)
        try:
            dataset = uploads.pack(
                (f"{n}.tsv", webdocs.serialise(story(subject=f"lane {n}"))) for n in range(20)
            )
            page = uploads.pack([("zoo.html", page_for(story(subject="zoo")).encode())])
            with workspace.write() as session:
                schedule.request(session, 1, "train")
                jobs.enqueue(session, 1, "upload", *page, batch=jobs.new_batch(), wishes=Wishes())
                jobs.enqueue(session, 1, "import", *dataset, author=None)
            wait_for(lambda: not {state for _, state in job_states()} & {"queued", "running"})
        finally:
            done.set()
    assert job_states() >= {("import", "done"), ("saved", "done"), ("train", "done")}
    with workspace.read() as session:
        assert session.scalar(select(func.count()).where(Revision.tree.is_(None))) == sum(saves)


def test_behind_a_proxy_under_a_path_and_after_the_path_changes(serve, new_tab, tmp_path, capfd):
    (tmp_path / "news.html").write_text(page_for(story()))
    tab = new_tab()
    tab.set_default_timeout(60_000)

    def serve_behind(proxy):
        server = serve("--offline", "--url", proxy.origin + proxy.path)
        proxy.target_port = int(re.findall(r"Listening on \S+:(\d+)", capfd.readouterr().err)[-1])
        return server

    def open_the_page(reviewed):
        tab.get_by_role("link", name="A page").click()
        expect(tab.frame_locator("#snapshot").get_by_text("The bridge closes in May")).to_be_visible()
        expect(tab.locator("#progress")).to_have_text(f"{reviewed} of 3 reviewed")

    with Proxy() as proxy:
        proxy.path = "/lab/webdp"
        server = serve_behind(proxy)
        set_up(tab, server)
        tab.get_by_label("Or saved pages").set_input_files(tmp_path / "news.html")
        tab.get_by_role("button", name="Capture").click()
        open_the_page(0)
        tab.keyboard.press("Enter")
        expect(tab.locator("#progress")).to_have_text("1 of 3 reviewed")
        expect(tab.locator("#save-state")).to_have_text("Saved")
        tab.goto("about:blank")
        server.stop()

        proxy.path = "/annotator"
        serve_behind(proxy)
        home = f"{proxy.origin}/annotator/projects/1/"
        tab.goto(home)
        open_the_page(1)
        for key in ("Home", "Enter", "Enter", "Enter"):
            tab.keyboard.press(key)
        with tab.expect_response(lambda answer: '"submit":true' in (answer.request.post_data or "")):
            tab.keyboard.press("Control+Enter")
        tab.wait_for_url(lambda url: "/pages/1" not in url)
        tab.get_by_role("link", name="Export and import").click()
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download").first.click()
        assert any(name.endswith("news.tsv") for name in zipfile.ZipFile(download.value.path()).namelist())
        tab.get_by_role("link", name="People").click()
        tab.get_by_label("Name").fill("Ann")
        tab.get_by_role("button", name="Invite").click()
        assert tab.locator("#link").input_value().startswith(f"{proxy.origin}/annotator/join/")
        assert set(proxy.strays) <= {"/favicon.ico"}


@pytest.mark.parametrize("processes", [1, 2])
def test_sigterm_answers_a_save_under_way_and_leaves_nothing_running(
    processes, serve, workspace, webdp, tmp_path, capfd
):
    webdp("import", write(tmp_path / "one.tsv", story()), "--as", "Ann")
    server, log = serve("--processes", str(processes), "--log-level", "debug"), []

    def started(kind=r"\w+"):
        log.append(capfd.readouterr().err)
        return [int(pid) for pid in re.findall(rf"INFO {kind}\[(\d+)\] Started", "".join(log))]

    wait_for(lambda: len(started()) == {1: 1, 2: 3}[processes])
    assert {os.getsid(pid) for pid in started()} == {os.getsid(server.process.pid)}
    if processes > 1:
        os.kill(started("web")[0], signal.SIGKILL)
        wait_for(lambda: len(started("web")) == 3)
    headers, body = signed_in(server, workspace, "Bo"), draft(1)
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", "/health")
        connection.getresponse().read()
        connection.request("PUT", f"{WORK}?ticket=hidden", body[:9], {**headers, "Content-Length": len(body)})
        server.process.terminate()
        wait_for(lambda: not is_listening(server))
        connection.send(body[9:])
        assert json.load(connection.getresponse()) == {"revision": 1}
        assert server.process.wait() == 0
    assert not any(map(is_alive, started()))
    said = "".join(log)
    assert re.search(rf"(?m)^\d{{4}}-\S+ DEBUG \S+ PUT {WORK} by user \d: 200", said)
    assert re.findall(r"/join/\S*|hidden", said) == ["/join/***"]


def test_health_answers_any_host_and_says_when_the_database_does_not(serve, workspace, capfd):
    server = serve("--no-worker")
    status, answer, _ = ask(server, "GET", "/health", Host="monitor.invalid")
    assert (status, json.loads(answer)) == (200, dict.fromkeys(("status", "database", "queue", "disk"), "ok"))
    assert ask(server, "GET", "/sign-in", Host="monitor.invalid")[0] == 400
    with workspace.write() as session:
        session.execute(text("ALTER TABLE settings RENAME TO lost_settings"))
        session.execute(text("ALTER TABLE links RENAME TO lost_links"))
    assert ask(server, "GET", "/health")[0] == 503
    assert ask(server, "GET", server.link.removeprefix(server.origin))[0] == 500
    said = capfd.readouterr().err
    assert "GET /join/*** by a visitor: 500" in said and "[parameters: ***]" in said
    assert server.link.rpartition("/")[2] not in said


def test_the_server_and_an_idle_worker_start_without_the_large_libraries(workspace):
    script = """
import pathlib, sys
import annotator.cli, annotator.campaign.background.worker, annotator.web.app, annotator.web.serving
app = annotator.web.app.create_app(annotator.campaign.Workspace(pathlib.Path(sys.argv[1])))
assert app.test_client().get("/sign-in", follow_redirects=True).status_code < 500
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script, workspace.folder], text=True).split()
    large = {
        "numpy",
        "lightgbm",
        "playwright",
        "lxml",
        "babel",
        "bs4",
        "warcio",
        "rapidfuzz",
        "alembic",
        "huey",
    }
    assert large.intersection(loaded) == set()
