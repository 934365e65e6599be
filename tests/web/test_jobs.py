"""The queue, with a real worker."""

import io
import os
import signal
import threading
from pathlib import Path

import pytest
from sqlalchemy import select
from support.archives import article, mhtml, zipped
from support.server import wait_for

from annotator.campaign.background import jobs
from annotator.store.models import Blob, Job, Page

LOCAL = {"WEBDP_LOCAL_HOSTS": "127.0.0.1"}


@pytest.fixture
def stored(workspace):
    def read(column):
        with workspace.read() as session:
            return list(session.scalars(select(column).order_by(*column.table.primary_key)))

    return read


@pytest.fixture
def settle(stored):
    return lambda: wait_for(lambda: not {"queued", "running"} & set(stored(Job.state)))


def test_uploads_and_crawls_show_each_pages_outcome_and_can_be_retried(person, serve, site, stored, settle):
    site.put("/start", article("road", '<a href="/a">A</a> <a href="/late">B</a> <a href="/c">C</a>'))
    site.put("/a", article("canal", '<a href="/start">Back</a>'))
    saved = zipped(
        {
            "one.html": article("tunnel"),
            "two.mhtml": mhtml(("http://a.test/", "text/html", article("ferry"))),
            "bad.warc": "x\n",
        }
    )
    files = [(io.BytesIO(saved), "saved.zip"), (io.BytesIO(article("tunnel").encode()), "again.html")]
    lee = person("Lee")
    lee.send(
        "POST",
        "/projects/1/pages",
        data={"urls": f"{site.origin}/start", "depth": 2, "max_pages": 3, "files": files},
    )
    serve(**LOCAL)
    settle()
    shown = lee.send("GET", "/projects/1/activity").text
    for words in (
        "/late: the site answered HTTP 404",
        "saved.zip/bad.warc: this is not",
        "the same content",
        "limit of 3",
    ):
        assert words in shown
    site.put("/late", article("railway"))
    lee.send("POST", "/projects/1/activity/retry")
    settle()
    assert sorted(stored(Page.title))[1:] == ["canal", "ferry", "railway", "road", "tunnel"]
    assert not [key for key in stored(Blob.key) if key.startswith("upload:")]


def test_a_cancelled_page_is_not_stored_and_a_restart_loses_no_job(person, serve, site, stored, settle):
    release = hold_back(site)
    lee = person("Lee")
    lee.send("POST", "/projects/1/pages", data={"urls": f"{site.origin}/slow"})
    server = serve(**LOCAL)
    wait_for(lambda: "/slow" in site.requests)
    family = descendants(server.process.pid)
    assert len(family) > 2
    server.stop(kill=True)
    wait_for(lambda: not any(map(is_running, family)))
    assert stored(Job.state) == ["queued"]

    server.start()
    wait_for(lambda: site.requests.count("/slow") == 2)
    lee.send("POST", "/projects/1/activity/cancel")
    release.set()
    lee.send("POST", "/projects/1/pages", data={"urls": site.put("/other", article("canal"))})
    settle()
    assert (stored(Job.state), stored(Page.title)[1:]) == (["cancelled", "done"], ["canal"])


def test_a_crashed_browser_fails_no_job(person, serve, site, stored, settle):
    release = hold_back(site)
    person("Lee").send("POST", "/projects/1/pages", data={"urls": f"{site.origin}/slow"})
    server = serve(**LOCAL)
    wait_for(lambda: "/slow" in site.requests)
    family = descendants(server.process.pid)
    os.kill(next(pid for pid in family if "chrom" in Path(f"/proc/{pid}/comm").read_text()), signal.SIGKILL)
    wait_for(lambda: site.requests.count("/slow") > 1 or stored(Job.state) != ["running"])
    release.set()
    settle()
    assert (stored(Job.state), stored(Page.title)[1:]) == (["done"], ["road"])


def test_a_job_that_kills_its_worker_every_time_is_given_up(workspace, app, stored):
    with workspace.write() as session:
        jobs.enqueue(session, 1, "url", "http://a.test/")
        while job := jobs.claim(session):
            job.leased_until -= 2 * jobs.LEASE
    assert (stored(Job.state), stored(Job.attempts)) == (["failed"], [3])


def hold_back(site):
    """/slow answers once the event is set."""
    release = threading.Event()
    site.routes["/slow"] = lambda: (
        release.wait(60) and (200, {"Content-Type": "text/html"}, article("road").encode())
    )
    return release


def descendants(pid):
    children = [
        int(child)
        for file in Path(f"/proc/{pid}/task").glob("*/children")
        for child in file.read_text().split()
    ]
    return [process for child in children for process in (child, *descendants(child))]


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False
