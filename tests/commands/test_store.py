import sqlite3
from contextlib import closing
from datetime import timedelta

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from annotator.campaign import projects
from annotator.campaign.background import jobs
from annotator.store.models import Base, Job


def test_the_migrations_make_the_tables_that_the_models_describe(workspace):
    with workspace.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_only_its_owner_can_read_the_data(workspace):
    assert {path.stat().st_mode & 0o077 for path in (workspace.folder, *workspace.folder.iterdir())} == {0}


def test_a_database_from_a_newer_version_is_refused(workspace, webdp):
    with closing(sqlite3.connect(workspace.folder / "webdp.sqlite")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "made by a newer version" in webdp("agreement", status=1).stderr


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
