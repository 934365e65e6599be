"""Add, parse and train."""

import json
import shutil
import socket
import subprocess
import sys

from msgspec.structs import replace
from support.trees import page_for, story, write

from annotator.discourse.blocks import NOBODY
from annotator.formats import webdocs
from annotator.pipeline.datasets import read_labelled
from annotator.resources import SAMPLE_PAGES


def test_each_bad_input_gets_one_line_and_the_rest_go_in(webdp, site, tmp_path):
    good, empty = tmp_path / "saved page.html", tmp_path / "empty.html"
    good.write_text(page_for(story()))
    empty.write_text("<html><body> </body></html>")
    url = site.put("/news/tunnel.html", page_for(story(subject="tunnel")))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        unreachable = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        result = webdp("add", tmp_path / "gone.html", good, unreachable, empty, url, "ftp://x/y", status=1)
    errors = result.stderr.splitlines()
    causes = ["gone.html: no such file", "does not answer", "empty.html: the page is empty", "only http"]
    assert [cause in line for cause, line in zip(causes, errors, strict=True)] == [True] * 4
    assert "added as “saved page”, with 3 blocks" in result.stdout
    assert "added as “tunnel”, with 3 blocks" in result.stdout


def test_duplicates_are_dropped_and_said_to_be(webdp, site, tmp_path):
    url = site.put("/a", page_for(story()))
    (tmp_path / "urls.txt").write_text(
        f"# A list\r\n{url}\r\n\r\n{site.put('/copy', page_for(story()))} \r\n", "utf-8-sig"
    )
    assert "“a” has the same content" in webdp("add", tmp_path / "urls.txt").stdout
    site.put("/a", page_for(story(subject="tunnel")))
    assert "“a” has the same URL" in webdp("add", site.put("/b", status=301, Location="/a")).stdout


def test_suggestions_are_never_exported(webdp, tmp_path):
    webdp("add", SAMPLE_PAGES / "pages" / "bike-faq.html", "--offline")
    assert "No page has been submitted" in webdp("export", tmp_path / "out", status=1).stderr


def test_parse_writes_a_pages_main_content_as_a_valid_tree(webdp, tmp_path):
    webdp("parse", SAMPLE_PAGES / "pages" / "river-news.html", "-o", tmp_path / "out", "--offline")
    blocks = read_labelled(tmp_path / "out" / "river-news.tsv")
    assert "Subscribe" not in [block.content.text for block in blocks]
    scored = webdp(
        "score", SAMPLE_PAGES / "train" / "river-news.tsv", tmp_path / "out" / "river-news.tsv", "--json"
    )
    assert json.loads(scored.stdout)["blocks"]["f1"] > 85
    assert not (tmp_path / "data").exists()


def test_parse_keeps_a_documents_blocks_and_ignores_its_labels(webdp, tmp_path):
    labelled = webdocs.read(SAMPLE_PAGES / "train" / "bike-faq.tsv")
    blank = [
        replace(b, parent=NOBODY, parent_relation=None, sibling=NOBODY, sibling_relation=None)
        for b in labelled
    ]
    write(tmp_path / "in" / "labelled.tsv", labelled)
    write(tmp_path / "in" / "blank.txt", blank)
    webdp("parse", tmp_path / "in", "-o", tmp_path / "out")
    parsed = read_labelled(tmp_path / "out" / "blank.tsv")
    assert [block.content for block in parsed] == [block.content for block in labelled]
    assert parsed == read_labelled(tmp_path / "out" / "labelled.tsv")
    assert "would overwrite it" in webdp("parse", tmp_path / "in", "-o", tmp_path / "in", status=1).stderr


def test_a_model_learns_from_train_alone_or_from_the_project(webdp, tmp_path):
    shutil.copytree(SAMPLE_PAGES / "train", tmp_path / "set" / "train")
    write(tmp_path / "set" / "test" / "held-out.tsv", story())
    webdp("import", tmp_path / "set", "--as", "Ann")
    for source in ([tmp_path / "set"], []):
        assert "Training on 7 pages" in webdp("train", *source, "-o", tmp_path / "model").stderr
    webdp("parse", SAMPLE_PAGES / "train", "-o", tmp_path / "out", "--model", tmp_path / "model")
    assert (
        json.loads(webdp("score", SAMPLE_PAGES / "train", tmp_path / "out", "--json").stdout)["overall"][
            "uas"
        ]
        > 80
    )
    refusal = webdp(
        "parse",
        SAMPLE_PAGES / "train",
        "-o",
        tmp_path / "out",
        "--model",
        SAMPLE_PAGES / "README.md",
        status=1,
    )
    assert "README.md" in refusal.stderr


def test_help_imports_nothing_heavy():
    script = (
        "import sys, annotator.cli; print(*{'flask', 'sqlalchemy', 'numpy', 'playwright'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_browser_that_is_missing_is_one_line(webdp, monkeypatch, tmp_path):
    monkeypatch.setenv("WEBDP_BROWSER", "no-such-browser")
    result = webdp("parse", SAMPLE_PAGES / "pages" / "bike-faq.html", "-o", tmp_path, status=1)
    assert "WEBDP_BROWSER is no-such-browser, which is not a program" in result.stderr


def test_parse_keeps_the_labels_that_it_would_overwrite(webdp, tmp_path):
    labels = write(tmp_path / "out" / "bike-faq.tsv", story()).read_bytes()
    for _ in range(2):
        webdp("parse", SAMPLE_PAGES / "train" / "bike-faq.tsv", "-o", tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["bike-faq.tsv", "bike-faq.tsv.old"]
    assert (tmp_path / "out" / "bike-faq.tsv.old").read_bytes() == labels
