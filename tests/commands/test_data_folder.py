"""Who can read the data, and what a command says when there is no room for more."""

import os
import resource
import secrets
import subprocess
import sys

from support.trees import tree, write

from annotator.campaign import Workspace


def test_data_that_others_could_read_is_closed_to_them(workspace, tmp_path):
    workspace.secret("anything")
    paths = [workspace.folder, *workspace.folder.glob("webdp.sqlite*")]
    for path in paths:
        path.chmod(0o777)
    Workspace(workspace.folder).close()
    assert [path.stat().st_mode & 0o077 for path in paths] == [0] * len(paths)


def test_a_folder_with_other_things_keeps_its_rights_whatever_the_umask(tmp_path):
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    usual = os.umask(0)
    try:
        with Workspace(tmp_path):
            assert not any(path.stat().st_mode & 0o077 for path in tmp_path.glob("webdp.sqlite*"))
    finally:
        os.umask(usual)
    assert tmp_path.stat().st_mode & 0o777 == 0o755


def test_a_command_names_a_full_disk_in_a_line(tmp_path, monkeypatch):
    monkeypatch.delenv("WEBDP_DATABASE_URL", raising=False)
    Workspace(tmp_path / "data").close()
    long = write(tmp_path / "long.tsv", tree((secrets.token_hex(200_000),)))
    ended = subprocess.run(
        [sys.executable, "-m", "annotator.cli", "import", long, "--as", "Ann"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (ended.returncode, ended.stderr.count("\n"), "may be full" in ended.stderr) == (1, 1, True)
