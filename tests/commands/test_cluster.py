"""What changes with PostgreSQL and Redis. `.ci/with-servers` provides them."""

import os
import socket
import threading

import pytest
from sqlalchemy import make_url, select
from support.archives import article
from support.server import wait_for

from annotator.campaign import Workspace, projects
from annotator.campaign.background import carrier, jobs, worker
from annotator.capture.crawl import Target
from annotator.capture.guard import Network
from annotator.discourse.errors import InputError
from annotator.pipeline.gathering import Wishes
from annotator.store.engines import chores_turn
from annotator.store.models import Job, Page, Project

on_redis = pytest.mark.skipif(not os.environ.get("WEBDP_TEST_QUEUE_URL"), reason="there is no Redis to use")


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def add(workspace, *urls):
    with workspace.write() as session:
        project = session.get(Project, 1) or projects.create(session, "P")
        for url in urls:
            jobs.enqueue(session, project.id, "url", url, wishes=Wishes(), target=Target(url))


def drain(workspace):
    claimed = []
    while job_id := workspace.carrier.receive():
        with workspace.write() as session:
            claimed.append(jobs.claim(session, job_id).id)
    return claimed


def messages(workspace):
    with workspace.carrier.queue() as queue:
        return [int(message) for message in queue.enqueued_items()]


@pytest.mark.parametrize("password", ["hunter2", "a@hunter2", "1/hunter2", "a#hunter2"])
def test_a_server_that_is_down_gets_one_line_without_the_password(
    workspace, webdp, monkeypatch, closed_port, password, caplog
):
    monkeypatch.setenv("WEBDP_QUEUE_URL", f"redis://:{password}@127.0.0.1:{closed_port}")
    add(workspace, "http://a.test/")
    assert drain(workspace) == [1]
    with pytest.raises(InputError, match="WEBDP_QUEUE_URL") as refusal:
        carrier.check(workspace)
    monkeypatch.setenv("WEBDP_DATABASE_URL", f"postgresql://me:{password}@127.0.0.1:{closed_port}/webdp")
    (line,) = webdp("agreement", status=1).stderr.splitlines()
    assert "URL" in line and len(caplog.records) == 1
    assert "hunter2" not in f"{line} {refusal.value} {caplog.text}"


@on_redis
def test_ids_are_sent_after_the_commit_and_only_to_their_own_installation(workspace, postgresql, monkeypatch):
    add(workspace, "http://a.test/")
    with pytest.raises(KeyError), workspace.write() as session:
        jobs.enqueue(session, 1, "url", "http://b.test/")
        session.flush()
        raise KeyError
    assert messages(workspace) == [1]
    with postgresql.database() as url:
        monkeypatch.setenv("WEBDP_DATABASE_URL", url)
        with Workspace(workspace.folder) as other:
            assert messages(other) == []


@on_redis
def test_messages_that_are_lost_or_repeated_give_each_job_once(workspace):
    assert drain(workspace) == []
    add(workspace, "http://a.test/")
    with workspace.carrier.queue() as queue:
        queue.flush_queue()
    add(workspace, "http://b.test/")
    workspace.carrier.send([2, 99, 2])
    claimed = []
    wait_for(lambda: claimed.extend(drain(workspace)) or (1 in claimed and not messages(workspace)))
    assert sorted(claimed) == [1, 2]


def test_one_worker_at_a_time_does_the_scheduled_work(postgresql, workspace):
    with chores_turn(workspace.engine) as first, chores_turn(workspace.engine) as second:
        assert (first, second) == (True, False)
    with chores_turn(workspace.engine) as later:
        assert later


def test_a_worker_outlives_its_database(postgresql, workspace, site, caplog):
    def stored(column):
        with workspace.read() as session:
            return session.scalars(select(column)).all()

    name, stop = make_url(os.environ["WEBDP_DATABASE_URL"]).database, threading.Event()
    network = Network(local_hosts=frozenset(["127.0.0.1"]), delay=0)
    working = threading.Thread(target=worker.run, args=(workspace, network, stop))
    working.start()
    try:
        postgresql.server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        postgresql.server.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        wait_for(lambda: "Taking jobs failed" in caplog.text)
        postgresql.server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        add(workspace, site.put("/a", article("road")))
        wait_for(lambda: stored(Job.state) == ["done"])
    finally:
        stop.set()
        working.join()
    assert stored(Page.title) == ["road"]
