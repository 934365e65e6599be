import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, inspect, select, text
from support.server import wait_for

from annotator.campaign import projects
from annotator.campaign.background import jobs
from annotator.store import database
from annotator.store.engines import open_engine, version_in
from annotator.store.models import Base, Job, Page, Project, Setting
from annotator.store.turns import Turns


@pytest.fixture
def place(request, tmp_path):
    """An empty database."""
    if "WEBDP_DATABASE_URL" in os.environ:
        with request.getfixturevalue("postgresql").database(empty=True) as url:
            yield url
    else:
        yield tmp_path / "empty.sqlite"


def migrate(place, version):
    engine = open_engine(place)
    with engine.begin() as connection:
        database.upgrade(connection, version)
    engine.dispose()


def shape_of(connection):
    inspector = inspect(connection)
    return {
        table: (
            {(each["name"], repr(each["type"]), each["nullable"]) for each in inspector.get_columns(table)},
            inspector.get_pk_constraint(table),
            {each["name"] for each in inspector.get_foreign_keys(table)},
            sorted((each["name"], each["column_names"]) for each in inspector.get_indexes(table)),
        )
        for table in inspector.get_table_names()
    }


def test_the_migrations_make_the_tables_that_a_new_database_has(place, workspace):
    migrate(place, "head")
    with closing(database.Database(place)) as migrated, migrated.engine.connect() as connection:
        with workspace.engine.connect() as new:
            assert shape_of(connection) == shape_of(new)
            assert version_in(connection) == version_in(new)
        if connection.dialect.name == "sqlite":
            assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


@pytest.mark.parametrize("version", [None, "0001"])
def test_those_who_open_a_database_together_migrate_it_once(place, version):
    if version:
        migrate(place, version)
    copies = []

    class Copied(database.Database):
        def _before_migration(self, version):
            copies.append(version)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Copied(place).close(), range(4)))
    assert copies == ([version] if version else [])


def test_only_its_owner_can_read_the_data(workspace):
    assert {path.stat().st_mode & 0o077 for path in (workspace.folder, *workspace.folder.iterdir())} == {0}


def test_a_database_from_a_newer_version_is_refused(workspace, webdp):
    with workspace.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "made by a newer version" in webdp("agreement", status=1).stderr


@pytest.mark.sqlite
@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_newer_file_keeps_its_bytes_and_its_log(tmp_path, webdp, journal):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "webdp.sqlite")) as connection:
        connection.executescript(
            f"PRAGMA journal_mode={journal}; CREATE TABLE alembic_version AS SELECT '9999' AS version_num"
        )
        before = {path.name: path.read_bytes() for path in tmp_path.glob("webdp.*") if "shm" not in path.name}
    for name, body in before.items():
        (tmp_path / "data" / name).write_bytes(body)
    assert "made by a newer version" in webdp("agreement", status=1).stderr
    assert {name: (tmp_path / "data" / name).read_bytes() for name in before} == before


def test_values_are_held_and_ordered_alike_in_either_database(workspace):
    long = os.urandom(4000).hex()
    with workspace.write() as session:
        session.add_all(Setting(name=name, value="a\0b") for name in ("a", "é", "B", "_"))
        project = projects.create(session, "P")
        project.trained_at = 2**40
        facts = {"name": "n", "name_key": "n", "fingerprint": "", "block_count": 0, "start": []}
        session.add(Page(project_id=project.id, title=long, url=long, **facts))
    with workspace.read() as session:
        assert session.scalars(select(Setting.name).order_by(Setting.name)).all() == ["B", "_", "a", "é"]
        assert session.get(Setting, "a").value in ("a\0b", "a\ufffdb")
        assert session.get(Page, 2**40) is None
        assert session.scalar(select(Page.title).filter_by(url=long)) == long
        assert repr(session.scalar(select(func.sum(Project.trained_at)))) == str(2**40)


def test_a_busy_process_lets_a_waiting_one_write_next(tmp_path):
    (file := tmp_path / "line").touch()
    busy, other, order = Turns(file), Turns(file), []

    def write(turns, name):
        with turns.take() as begun:
            order.append(name)
            begun()

    with ThreadPoolExecutor(1) as pool:
        with other.take() as begun:
            again = pool.submit(write, busy, "busy")
            wait_for(lambda: f":{file.stat().st_ino} " in Path("/proc/locks").read_text().partition("->")[2])
            order.append("other")
            begun()
        again.result()
    assert order == ["other", "busy"]


def test_a_dead_workers_job_is_taken_over_and_its_late_result_does_not_count(workspace):
    with workspace.write() as session:
        jobs.enqueue(session, projects.create(session, "P").id, "url", "http://example.test/")
    with workspace.write() as session:
        first = jobs.claim(session)
    with workspace.write() as session:
        assert jobs.claim(session) is None
        session.get(Job, first.id).leased_until -= jobs.LEASE + timedelta(seconds=1)
    with workspace.write() as session:
        second = jobs.claim(session)
        assert (second.id, jobs.is_held(session, first), jobs.is_held(session, second)) == (
            first.id,
            False,
            True,
        )
        jobs.release(session, [first])
        jobs.renew(session, [first])
        assert jobs.is_held(session, second)
