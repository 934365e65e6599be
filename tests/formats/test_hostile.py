"""Kinds of input that once crashed or stalled a reader. benchmarks/fuzz.py looks for more."""

import base64
import io
import json
import zipfile
import zlib

import pytest
from support.archives import article, zipped
from support.snapshots import svg
from support.trees import story, write

from annotator.campaign import projects
from annotator.campaign.exchange import archives
from annotator.discourse.errors import InputError

DEEP = b'{"name":"a","x":' + b"[" * 100_000 + b"]" * 100_000 + b"}"
NESTED = b"".join(b'Content-Type: multipart/related; boundary="b%d"\n\n--b%d\n' % (n, n) for n in range(1500))


@pytest.mark.parametrize(
    ("command", "name", "body", "reason"),
    [
        ("import", "a.jsonl", DEEP, "not a document"),
        ("import", "a.tsv", b"Node_ID" + b"".join(b"\tc%d" % n for n in range(200_000)) + b"\n1\n", "1 cell"),
        ("add", "a.wacz", zipped({"pages/pages.jsonl": DEEP}), "holds no web page"),
        ("add", "a.mhtml", NESTED, "is damaged"),
        ("add", "a.mhtml", b'Content-Type: multipart/related;"' + b";" * 500_000, "holds no web page"),
    ],
    ids=["deep line", "wide header", "deep listing", "nested parts", "long type"],
)
def test_a_file_is_refused_clearly(webdp, tmp_path, command, name, body, reason):
    (tmp_path / name).write_bytes(body)
    who = ("--as", "Ann") if command == "import" else ()
    assert reason in webdp(command, tmp_path / name, *who, "--offline", status=1).output


def packed(body):
    return base64.b64encode(zlib.compress(body)).decode()


def looped(row):
    """A layout whose root lies within itself."""
    body = zlib.decompress(base64.b64decode(row["data"]))
    return {"data": packed(body.replace(b'["html",-1,', b'["html",0,'))}


def test_an_archive_that_breaks_the_rules_is_refused_whole(webdp, workspace, tmp_path):
    (tmp_path / "a.html").write_text(f'{article("ferry")}<img src="a.svg">')
    (tmp_path / "a.svg").write_text(svg("ivory"))
    webdp("add", tmp_path / "a.html", "--offline")
    webdp("import", write(tmp_path / "bridge.tsv", story()), "--as", "Ann")
    with workspace.read() as session:
        archives.write(session, 1, whole := io.BytesIO())
    with zipfile.ZipFile(whole) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    bomb = packed(bytes(150 << 20))
    for table, change, reason in (
        ("revisions", lambda row: {"tree": [row["tree"][0] | {"parent": 1}]}, "must be an earlier block"),
        ("revisions", lambda row: {"tree": [row["tree"][0] | {"parent": None}]}, "damaged"),
        ("pages", lambda _: {"start": [{"id": 1, "ranges": [[0, 10**6]]}]}, "within the page's text"),
        ("pages", lambda _: {"split": "x/y"}, "does not fit"),
        ("assets", lambda _: {"name": ""}, "does not fit"),
        ("annotations", lambda _: {"current": None}, "does not fit"),
        ("annotations", lambda _: {"seconds": 2**62}, "Impossible value"),
        ("blobs", looped, "layout"),
        ("blobs", lambda _: {"data": bomb}, "times its size"),
    ):
        rows = map(json.loads, files[f"{table}.jsonl"].splitlines())
        changed = "\n".join(json.dumps(row | change(row)) for row in rows)
        with pytest.raises(InputError, match=reason):
            archives.load(workspace, io.BytesIO(zipped(files | {f"{table}.jsonl": changed})))
    with pytest.raises(InputError, match="damaged"), (tmp_path / "cut.zip").open("w+b") as file:
        file.write(whole.getvalue()[100:])
        archives.load(workspace, file)
    with workspace.read() as session:
        assert projects.choose(session, None).id == 1
