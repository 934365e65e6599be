"""Forms, uploads and exports name a full disk, and every route names a database that is away."""

import io
import resource
import secrets
import socket

import pytest
from sqlalchemy import event

from annotator.campaign import health
from annotator.campaign.recovery import places
from annotator.store.engines import open_engine


def test_a_full_disk_is_named_and_reading_goes_on(person, workspace):
    if workspace.engine.name != "sqlite":
        pytest.skip("it limits the size of SQLite's file")
    lee, much = person("Lee"), secrets.token_hex(50_000)
    event.listen(workspace.engine, "checkout", lambda raw, *_: raw.execute("PRAGMA max_page_count=1"))
    upload = {"author": "Bo", "files": (io.BytesIO(much.encode()), "a.tsv")}
    for url, fields in (("guideline/edit", {"guideline": much}), ("import", upload)):
        answer = lee.send("POST", f"/projects/1/{url}", data=fields)
        assert (answer.status_code, "disk is full" in answer.text) == (507, True)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        exported = lee.send("POST", "/projects/1/export")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (exported.status_code, "disk is full" in exported.text) == (507, True)
    assert lee.send("GET", "/projects/1/pages/1").status_code == 200


def test_health_warns_of_a_disk_that_is_filling(person, workspace, monkeypatch):
    lee = person("Lee")

    def state():
        answer = lee.send("GET", "/health")
        return answer.status_code, answer.json["status"], answer.json["disk"]

    monkeypatch.setattr(places, "ROOM_FOR_SAVES", 2**70)
    assert state() == (200, "degraded", "low")
    monkeypatch.setattr(health, "_FULL_BYTES", 2**70)
    takes_saves = workspace.engine.name == "sqlite"
    assert state() == ((503, "down", "full") if takes_saves else (200, "degraded", "full"))


def test_a_database_that_cannot_be_reached_is_named(person, workspace, monkeypatch):
    pytest.importorskip("psycopg")
    lee = person("Lee")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        away = open_engine(f"postgresql://webdp@127.0.0.1:{deaf.getsockname()[1]}/webdp")
        monkeypatch.setattr(workspace, "engine", away)
        for url in ("/projects/1/", "/api/projects/1/pages/1/work"):
            answer = lee.send("GET", url)
            assert (answer.status_code, "cannot reach its database" in answer.text) == (503, True)
        monkeypatch.undo()
