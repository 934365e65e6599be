import subprocess
import sys

import pytest
from support.rows import run

from annotator.campaign import Workspace
from annotator.campaign.background import jobs
from annotator.campaign.recovery import backups, checkup

pytestmark = pytest.mark.sqlite


def doctor():
    return subprocess.run([sys.executable, "-m", "annotator.cli", "doctor"], capture_output=True, text=True)


def troubles(folder):
    found = checkup.examine(folder)
    return {one.subject: one.state for one in found if one.state != "ok" and one.subject != "Disk"}


def test_a_new_installation_is_well_and_nothing_is_made(tmp_path):
    done = doctor()
    assert done.returncode == 0 and all(word in done.stdout for word in ("starts", "Fonts", "LightGBM"))
    assert not (tmp_path / "data").exists()


def test_a_browser_that_does_not_start_is_a_fault(monkeypatch):
    monkeypatch.setenv("WEBDP_BROWSER", "false")
    done = doctor()
    assert done.returncode == 1 and "does not start" in done.stdout


def test_it_finds_what_is_wrong_with_the_data_and_migrates_nothing(live, unpack):
    old = unpack("0.1.0") / "webdp.sqlite"
    old.chmod(0o600)
    before = old.read_bytes()
    assert troubles(old.parent) == troubles(live.parent) == {} and old.read_bytes() == before

    (live.parent / "backups").touch()
    with Workspace(live.parent) as workspace:
        backups.make_if_due(workspace)
        with workspace.write() as session:
            jobs.enqueue(session, 1, "train", "Training")
    run(live, "UPDATE jobs SET created_at = '2020-01-01 00:00:00'")
    live.chmod(0o644)
    live.parent.chmod(0o755)
    assert troubles(live.parent) == {"Backups": "fault", "Queue": "warning", "Folder": "fault"}
    live.write_bytes(live.read_bytes()[:20_000])
    assert troubles(live.parent)["Database"] == "fault"
