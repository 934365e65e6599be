"""For each reader: how to make an input from valid ones, and how the product reads it."""

import base64
import gzip
import io
import json
import re
import shutil
import zipfile
import zlib
from pathlib import Path
from random import Random
from typing import Any

from flask.testing import FlaskClient
from fuzz_mutations import of_bytes, of_json

from annotator.campaign import Workspace, people, projects
from annotator.campaign.exchange import archives, importing
from annotator.capture.sources import Source
from annotator.formats import incoming
from annotator.pipeline import inputs
from annotator.resources import SAMPLE_PAGES
from annotator.web.app import create_app

_HTML = b"<!doctype html><title>Tides</title><p>High water is at noon.</p>"
_RESPONSES = (b"200 OK\r\nContent-Type: text/html\r\n\r\n" + _HTML, b"302 Found\r\nLocation: /0\r\n\r\n")
_MHTML = (
    b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="B"\r\n\r\n--B\r\n'
    b"Content-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n"
    b"Content-Location: http://news.test/\r\n\r\n%s\r\n--B\r\nContent-Type: image/png\r\nContent-ID: <a>\r\n"
    b"Content-Transfer-Encoding: base64\r\nContent-Location: a.png\r\n\r\nAAAA\r\n--B--\r\n" % _HTML
)
_SCREENS = ["", "agreement", "statistics", "progress", "adjudication", "search?q=the", "data", "plan"]
_SCREENS += ("splits", "practice", "parser", "releases", "guideline", "personal-data", "next", "people")

Case = tuple[str, bytes]
"""A file's name and contents."""


class Readers:
    """They work on a copy of the demo's data, as its owner."""

    def __init__(self, demo: Path, scratch: Path, chance: Random) -> None:
        self.chance, self.scratch = chance, scratch
        self.workspace = Workspace(shutil.copytree(demo, scratch / "data"))
        app = create_app(self.workspace)
        app.testing = True
        self.client: FlaskClient = app.test_client()
        with self.workspace.write() as session:
            owner = people.make_owner(session, "Owner", "")
            token = people.new_link(session, owner, signs_in=True)
        self.client.get(f"/join/{token}")
        self.headers = {"X-CSRFToken": self.send("GET", "/api/session").json["csrf"]}
        self.send("POST", "/projects/1/splits", data={"train": 60, "dev": 20, "test": 20})
        self.send("POST", "/projects/1/releases", data={"name": "v1"})
        self.archive = _members(self.send("POST", "/projects/1/archive").data)
        exported = _members(self.send("POST", "/projects/1/export", data={"format": "jsonl"}).data)
        self.lines = list(map(json.loads, exported["train.jsonl"].splitlines()))
        self.tables = [file.read_bytes() for file in sorted(SAMPLE_PAGES.glob("train/*.tsv"))]
        self.blocks = self.send("GET", "/api/projects/1/pages/1/work").json["blocks"]

    def send(self, method: str, url: str, **options: Any) -> Any:
        headers = getattr(self, "headers", {})
        response = self.client.open(url, method=method, headers=headers, buffered=True, **options)
        assert response.status_code < 500, f"{url} answered {response.status_code}"
        return response

    def make_webdocs(self) -> Case:
        raw = self.chance.choice(self.tables)
        raw = self.chance.choice((raw, raw, raw.replace(b"\t", b";"), raw.decode().encode("utf-16")))
        return "page.tsv", of_bytes(self.chance, raw)

    def make_jsonl(self) -> Case:
        return "pages.jsonl", self._json(self.chance.choice(self.lines))

    def make_saves(self) -> Case:
        reviewed = dict.fromkeys(("cut", "parent", "parent_relation", "sibling", "sibling_relation"), "hand")
        blocks = [block | {"origins": reviewed, "note": "", "extras": {}} for block in self.blocks]
        if self.chance.random() < 0.3:
            blocks = [block | {"content": {"text": "Tides", "xpath": "/p[1]"}} for block in blocks]
        base = self.send("GET", "/api/projects/1/pages/1/work").json["revision"]
        save = {"base": base, "token": str(self.chance.random()), "submit": self.chance.random() < 0.7}
        return "save.json", self._json(save | {"seconds": 1, "blocks": blocks}, favoured="blocks")

    def make_archives(self) -> Case:
        files = dict(self.archive)
        name = self.chance.choice([name for name in files if ".json" in name and files[name]])
        lines = files[name].splitlines()
        row = json.loads(lines[at := self.chance.randrange(len(lines))])
        if name == "blobs.jsonl" and (body := zlib.decompress(base64.b64decode(row["data"]))):
            body = self._json(json.loads(body)) if body[:1] == b"{" else of_bytes(self.chance, body)
            lines[at] = json.dumps(row | {"data": base64.b64encode(zlib.compress(body)).decode()}).encode()
        else:
            lines[at] = self._json(row)
        raw = _zipped(files | {name: b"\n".join(lines)})
        return "archive.zip", of_bytes(self.chance, raw) if self.chance.random() < 0.1 else raw

    def make_saved(self) -> Case:
        warc = b"".join(
            b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://news.test/%d\r\n"
            b"Content-Type: application/http; msgtype=response\r\nContent-Length: %d\r\n\r\n"
            b"HTTP/1.1 %s\r\n\r\n" % (number, len(response) + 9, response)
            for number, response in enumerate(_RESPONSES)
        )
        files = {"a.html": _HTML, "b/c.mhtml": _MHTML, "d.warc": warc, "e.warc.gz": gzip.compress(warc)}
        files["f.zip"] = _zipped(files)
        listing = self._json({"url": "http://news.test/0"})
        files["g.wacz"] = _zipped({"archive/a.warc": warc, "pages/pages.jsonl": listing})
        name = self.chance.choice(list(files)[1:])
        return Path(name).name, of_bytes(self.chance, files[name])

    def read_webdocs(self, path: Path) -> bool:
        with self.workspace.write() as session:
            project = projects.create(session, str(self.chance.random()))
        found = importing.import_documents(self.workspace, project, "A", incoming.entries(path), None, None)
        if is_taken := any([outcome.state != "failed" for outcome in found]):  # noqa: C419
            self._export(project.id)
        return is_taken

    read_jsonl = read_webdocs

    def read_saves(self, path: Path) -> bool:
        answer = self.send("PUT", "/api/projects/1/pages/1/work", data=path.read_bytes())
        if answer.status_code != 200:
            assert answer.json["error"]["message"], "a refusal gave no reason"
            return False
        self.send("GET", "/projects/1/pages/1/submissions")
        self._export(1, choice="of:Owner")
        return True

    def read_archives(self, path: Path) -> bool:
        with path.open("rb") as file:
            project = f"/projects/{(project_id := archives.load(self.workspace, file).project_id)}"
        shown = [self.send("GET", f"{project}/{screen}").text for screen in _SCREENS]
        for page in set(re.findall(rf"{project}/pages/\d+", shown[0])):
            self.send("GET", page + self.chance.choice(("", "", "/submissions", "/adjudicate")))
        self._export(project_id, pages="on", drafts="on")
        return True

    def read_saved(self, path: Path) -> bool:
        with inputs.scratch_unzipper() as unzipper:
            sources = [each for each in inputs.expand(path, path.name, unzipper) if isinstance(each, Source)]
            for source in sources:
                assert source.saved
                source.saved(source.url, "document")
        return bool(sources)

    def _export(self, project_id: int, **wishes: str) -> None:
        kind = self.chance.choice(("webdocs", "jsonl", "conllu", "markdown"))
        self.send("POST", f"/projects/{project_id}/export", data={"format": kind, **wishes})

    def _json(self, value: Any, favoured: str = "") -> bytes:
        for _ in range(self.chance.choice((1, 1, 1, 3))):
            if isinstance(value, dict) and favoured in value and self.chance.random() < 0.7:
                value = value | {favoured: of_json(self.chance, value[favoured])}
            else:
                value = of_json(self.chance, value)
        raw = json.dumps(value).encode()
        return of_bytes(self.chance, raw) if self.chance.random() < 0.15 else raw


def _members(raw: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, body in files.items():
            archive.writestr(name, body)
    return out.getvalue()
