import json
import shutil
import socket

import pytest
from support.trees import story, write

from annotator.campaign import parsers, projects
from annotator.campaign.labelling import suggestions
from annotator.discourse.blocks import unlabelled
from annotator.discourse.errors import InputError
from annotator.formats import webdocs
from annotator.parsing.tree import Parser
from annotator.resources import SAMPLE_PAGES
from annotator.store.models import Page


@pytest.fixture
def tiny(encoder):
    return "--architecture", "node-based", "--encoder", encoder, "--width", 16, "--epochs", 2, "--offline"


def test_a_trained_file_parses_documents(webdp, tiny, tmp_path):
    model, page = tmp_path / "model", write(tmp_path / "bridge.tsv", story())
    assert "Epoch 2 of 2" in webdp("train", SAMPLE_PAGES, "-o", model, *tiny, "--xpath", "rnn").stderr
    parser = Parser.from_bytes(model.read_bytes())
    assert parser.card.settings.xpath == "rnn"
    webdp("parse", page, "-o", tmp_path / "out", "--model", model, "--offline")
    expected = webdocs.serialise(parser.complete(unlabelled(story()), None))
    assert (tmp_path / "out" / "bridge.tsv").read_bytes() == expected


def test_a_project_suggests_with_it_and_says_when_its_encoder_is_gone(
    webdp, tiny, encoder, workspace, tmp_path
):
    from annotator.learning.encoder import frozen

    model, copy = tmp_path / "model", shutil.copytree(encoder, tmp_path / "encoder")
    webdp("import", SAMPLE_PAGES / "train" / "bike-faq.tsv", "--as", "Ann")
    webdp("train", "-o", model, *tiny, "--encoder", copy)
    webdp("import", write(tmp_path / "bridge.tsv", story()), "--as", "Ann")
    webdp("use-model", model)
    scored = webdp("agreement", "--between", "all", "model", "--json")
    assert json.loads(scored.stdout)["documents"] == 1
    assert "1 document that the model was trained on" in scored.stderr
    with workspace.read() as session:
        project, page = projects.get(session, 1), session.get_one(Page, 2)
        assert [each.page_ids for each in parsers.history(session, 1)] == [[1]]
        expected = Parser.from_bytes(model.read_bytes()).complete(page.start, None)
        assert suggestions.starting_blocks(session, project, page) == expected
        assert suggestions.suggest(session, project, page, page.start) == expected

        shutil.rmtree(copy)
        frozen.cache_clear()
        suggestions._parsers.clear()
        assert suggestions.starting_blocks(session, project, page) == unlabelled(page.start)
        with pytest.raises(InputError, match="is not on this machine"):
            suggestions.suggest(session, project, page, page.start)
    assert "is not on this machine" in webdp("use-model", model, status=1).stderr


def test_offline_looks_up_no_host(webdp, tiny, monkeypatch, tmp_path):
    asked = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: asked.append(host) or [])
    failed = webdp("train", SAMPLE_PAGES, "-o", tmp_path / "model", *tiny, "--encoder", "no/such", status=1)
    assert "hf download no/such" in failed.stderr
    assert not asked


def test_baselines_trains_and_times_it(webdp, tiny, tmp_path):
    write(tmp_path / "set" / "train" / "bridge.tsv", story())
    write(tmp_path / "set" / "dev" / "ferry.tsv", story(subject="ferry"))
    webdp("baselines", tmp_path / "set", "-o", tmp_path / "out", "--seeds", 1, *tiny)
    (row,) = json.loads((tmp_path / "out" / "baselines.json").read_bytes())["parsers"]
    assert (row["name"], row["settings"]["width"], row["pages"]) == ("node-based", 16, 1)
    assert {"training_seconds", "pages_a_second"} <= row["costs"].keys()
