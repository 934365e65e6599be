"""What earlier versions wrote opens whole."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support.rows import rows_of

from annotator.campaign import Workspace
from annotator.web.app import create_app

VERSIONS = sorted(p.name.removesuffix(".tar.xz") for p in Path(__file__).parents[1].glob("fixtures/*.tar.xz"))
every_version = pytest.mark.parametrize("version", VERSIONS)


def files_in(folder, *patterns):
    found = {
        p.relative_to(folder): p.read_bytes() for one in patterns for p in folder.rglob(one) if p.is_file()
    }
    assert found
    return found


@pytest.mark.sqlite
@every_version
def test_an_upgrade_keeps_every_value(version, unpack, tmp_path):
    original, data = unpack(version) / "webdp.sqlite", tmp_path / "data"
    data.mkdir()
    shutil.copy(original, data)
    Workspace(data).close()
    assert rows_of(data / "webdp.sqlite", like=original) == rows_of(original)
    if version == VERSIONS[0]:
        (kept,) = (data / "backups").iterdir()
        assert kept.name.startswith("before-upgrade-0001") and rows_of(kept) == rows_of(original)


@every_version
def test_people_sign_in_and_find_their_work(version, unpack, webdp, tmp_path):
    fixture = unpack(version)
    webdp("restore", fixture / "webdp.sqlite")
    with Workspace(tmp_path / "data") as workspace:
        app = create_app(workspace)
        for name, theirs in json.loads((fixture / "work.json").read_text()).items():
            client = app.test_client()
            csrf = re.search(r'name="csrf_token" value="(.+?)"', client.get("/sign-in").text)[1]
            client.post(
                "/sign-in", data={"name": name, "password": "a fixture's password", "csrf_token": csrf}
            )
            for page, work in theirs.items():
                given = client.get(f"/api/projects/1/pages/{page}/work").json
                assert all(given[key] == work[key] for key in ("blocks", "revision", "submitted"))
                assert client.get(f"/projects/1/pages/{page}").status_code == 200
                snapshot = f"/projects/1/pages/{page}/snapshot/"
                picture = re.search(r'src="([^"]+\.svg)"', client.get(snapshot).text)[1]
                assert b"<svg" in client.get(snapshot + picture).data

    webdp("export", tmp_path / "export", "--with-pages")
    dataset = ("*.tsv", "*.html", "*.svg")
    assert files_in(tmp_path / "export", *dataset) == files_in(fixture / "export", *dataset)
    if (fixture / "release").exists():
        webdp("export", tmp_path / "release", "--release", "v1")
        assert files_in(tmp_path / "release", "*") == files_in(fixture / "release", "*")


@pytest.mark.parametrize(
    ("version", "name"), [(v, "export") for v in VERSIONS] + [(v, "archive.zip") for v in VERSIONS[1:]]
)
def test_exports_and_archives_come_in_and_go_out_the_same(version, name, unpack, webdp, tmp_path):
    fixture = unpack(version)
    webdp("import", fixture / name, *(["--as", "Ann"] if name == "export" else []))
    webdp("export", tmp_path / "again")
    assert files_in(tmp_path / "again", "*.tsv") == files_in(fixture / "export", "*.tsv")
