import shutil

import pytest
from sqlalchemy import text
from support.rows import rows_of, run

from annotator.campaign import Workspace, projects
from annotator.store import dumps

pytestmark = pytest.mark.sqlite


@pytest.fixture
def url(postgresql):
    with postgresql.database(empty=True) as made:
        yield made


def test_move_back_up_and_restore(url, live, webdp, unpack, tmp_path, monkeypatch):
    before = live.read_bytes()
    assert "WEBDP_DATABASE_URL=postgresql" in webdp("move", url).stdout
    assert "not empty" in webdp("move", url, status=1).stderr
    assert "set WEBDP_DATABASE_URL" in webdp("backup", tmp_path / "stale", status=1).stderr
    assert live.read_bytes() == before

    monkeypatch.setenv("WEBDP_DATABASE_URL", url)
    webdp("backup", tmp_path / "moved")
    assert rows_of(tmp_path / "moved") == rows_of(live)
    old = unpack("0.1.0") / "webdp.sqlite"
    with Workspace(live.parent) as workspace:
        with workspace.write() as session:
            assert projects.create(session, "Later").id == 2
            session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        assert "in use" in webdp("restore", old, status=1).stderr
    webdp("restore", old)
    (kept,) = live.parent.glob("replaced-*")
    assert ("Later",) in run(kept, "SELECT name FROM projects")
    webdp("backup", tmp_path / "restored")
    assert rows_of(tmp_path / "restored", like=old) == rows_of(old)


def test_move_refuses_while_a_server_could_save(url, live, webdp):
    with Workspace(live.parent) as workspace, workspace.read() as session:
        projects.get(session, 1)
        assert "in use" in webdp("move", url, status=1).stderr


def test_an_older_schema_is_backed_up_before_it_is_migrated(url, unpack, tmp_path, monkeypatch):
    old = unpack("0.1.0") / "webdp.sqlite"
    with dumps.alone_with(url) as connection:
        dumps.replace(connection, shutil.copyfile(old, tmp_path / "copy"))
    monkeypatch.setenv("WEBDP_DATABASE_URL", url)
    Workspace(tmp_path / "data").close()
    (kept,) = (tmp_path / "data" / "backups").iterdir()
    assert rows_of(kept) == rows_of(old) and run(kept, "SELECT * FROM alembic_version") == [("0001",)]
