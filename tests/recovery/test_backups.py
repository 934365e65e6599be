import shutil
import subprocess
import sys

import pytest
from support.rows import rows_of, run

from annotator.campaign import Workspace, projects
from annotator.campaign.labelling import work
from annotator.campaign.recovery import backups, places, schedule
from annotator.store.models import Revision

pytestmark = pytest.mark.sqlite


def add_project(workspace, name):
    with workspace.write() as session:
        projects.create(session, name)


def kept_by(result):
    return result.stdout.split("kept as ")[1].strip()


def test_a_backup_has_what_is_committed_and_waits_for_no_writer(live, webdp, tmp_path):
    file = tmp_path / "new" / "a b?#%.sqlite"
    webdp("backup", file)
    with Workspace(live.parent) as workspace:
        add_project(workspace, "In the log")
        with workspace.write() as session:
            projects.create(session, "Not committed")
            webdp("backup", file)
            assert rows_of(file) == rows_of(live)
    assert list(file.parent.iterdir()) == [file] and not file.stat().st_mode & 0o077
    assert run(file, "SELECT name FROM projects WHERE id > 1") == [("In the log",)]


def test_a_backup_replaces_only_a_backup(live, webdp, tmp_path):
    (tmp_path / "notes").write_text("Mine")
    (tmp_path / "link").symlink_to(live)
    Workspace(tmp_path / "other").close()
    for name in ("notes", "link", live, f"{live}-wal", "other/webdp.sqlite"):
        assert "choose another name" in webdp("backup", tmp_path / name, status=1).stderr
    assert "no data here" in webdp("backup", tmp_path / "b", "--data", tmp_path / "typo", status=1).stderr


def test_restore_keeps_what_it_replaces_and_an_open_editors_next_save(live, webdp, tmp_path):
    def save(base, token):
        with Workspace(live.parent) as workspace, workspace.write() as session:
            return work.save(
                session, page, author, Revision(based_on=base, token=token, blocks=[]), assisted=False
            )

    page, author, base = run(live, "SELECT page_id, author_id, current FROM annotations")[0]
    webdp("backup", file := tmp_path / "backup")
    later, given = save(base, "later").revision, file.read_bytes()
    before = rows_of(live)
    with Workspace(live.parent) as running, running.read() as session:
        projects.get(session, 1)
        session.close()
        assert "Stop `webdp serve`" in webdp("restore", file, status=1).stderr
    assert list(live.parent.iterdir()) == [live]
    assert rows_of(kept_by(webdp("restore", file))) == before
    assert file.read_bytes() == given and rows_of(live) == rows_of(file)
    assert save(later, "next").is_stale and run(live, "SELECT 1 FROM revisions WHERE token = 'next'")


@pytest.mark.parametrize("is_damaged", [False, True])
def test_restore_keeps_the_log_of_a_crashed_server(is_damaged, live, webdp, unpack):
    crash = (
        "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.executescript(sys.argv[2]); os._exit(0)"
    )
    change = "UPDATE projects SET name = 'Last words'; UPDATE alembic_version SET version_num = '9999'"
    subprocess.run([sys.executable, "-c", crash, live, change], check=True)
    if is_damaged:
        live.write_bytes(b"")
    kept = kept_by(webdp("restore", file := unpack("0.1.0") / "webdp.sqlite"))
    assert b"Last words" in (live.parent / (f"{kept}-wal" if is_damaged else kept)).read_bytes()
    assert rows_of(live, like=file) == rows_of(file)


def test_restore_refuses_a_bad_file(live, webdp, tmp_path):
    whole, file = live.read_bytes(), tmp_path / "bad"
    for content, change, cause in (
        (b"Some text", "", "not a database"),
        (b"", "", "not a database of webdp's"),
        (whole[: len(whole) // 2], "", "malformed"),
        (whole, "DELETE FROM users", "missing row of users"),
        (whole, "DROP TABLE skips", "lacks"),
        (whole, "UPDATE alembic_version SET version_num = '9999'", "newer version"),
    ):
        file.write_bytes(content)
        if change:
            run(file, change)
        assert cause in webdp("restore", file, status=1).stderr
    assert live.read_bytes() == whole and list(live.parent.iterdir()) == [live]


def test_the_schedule_keeps_the_latest_changes_and_only_deletes_its_own(live, monkeypatch):
    shelf = live.parent / "backups"
    shelf.mkdir()
    (mine := shelf / "scheduled-20200101-000000.sqlite").touch()
    with Workspace(live.parent) as workspace:
        backups.make_if_due(workspace)
        add_project(workspace, "Too soon")
        backups.make_if_due(workspace)
        assert len(list(shelf.iterdir())) == 2
        monkeypatch.setenv("WEBDP_BACKUP_HOURS", "1e-9")
        monkeypatch.setenv("WEBDP_BACKUP_KEEP", "2")
        for name in "AB":
            add_project(workspace, name)
            backups.make_if_due(workspace)
            backups.make_if_due(workspace)
    counts = [run(path, "SELECT count(*) FROM projects") for path in shelf.iterdir() if path != mine]
    assert mine.exists() and sorted(counts) == [[(3,)], [(4,)]]


def test_a_backup_leaves_room_for_saves_and_is_tried_again(live, monkeypatch, caplog):
    with Workspace(live.parent) as workspace:
        with monkeypatch.context() as full:
            full.setattr(places, "ROOM_FOR_SAVES", 10**18)
            backups.make_if_due(workspace)
            backups.make_if_due(workspace)
        assert caplog.text.count("too full") == 1 and "too full" in schedule.record_of(live.parent).failure
        monkeypatch.setenv("WEBDP_BACKUP_HOURS", "1e-9")
        backups.make_if_due(workspace)
    assert len(list(live.parent.glob("backups/*"))) == 1 and not schedule.record_of(live.parent).failure


def test_no_backup_means_no_migration(unpack, webdp, tmp_path):
    (data := tmp_path / "data").mkdir()
    shutil.copy(unpack("0.1.0") / "webdp.sqlite", data)
    (data / "backups").touch()
    assert "set WEBDP_BACKUP_DIR" in webdp("user", "list", status=1).stderr
    assert run(data / "webdp.sqlite", "SELECT * FROM alembic_version") == [("0001",)]


def test_a_folder_that_has_moved_takes_no_more_saves(live, webdp, tmp_path):
    webdp("backup", tmp_path / "since")
    (live.parent / "moved.txt").write_text("postgresql://host/webdp")
    before = live.read_bytes()
    for command in (["serve", "--port", "0"], ["worker"], ["agreement"]):
        assert "moved to PostgreSQL: set WEBDP_DATABASE_URL" in webdp(*command, status=1).stderr
    assert live.read_bytes() == before
    webdp("restore", tmp_path / "since")
    webdp("agreement")
