"""`train` and `baselines`, as far as they work without the neural extra."""

import json
import sys

import pytest
from support.trees import story, write

from annotator.cli import training, training_options
from annotator.parsing.neural import ARCHITECTURES, Settings

NEURAL = "--architecture", "damt"


def test_without_the_extra_one_line_says_how_to_get_it(webdp, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    model = tmp_path / "model"
    model.write_bytes(bytes([2, *[0] * 7]) + b'{"')
    for command in (
        ("train", tmp_path / "unread", *NEURAL),
        ("baselines", tmp_path / "unread"),
        ("parse", tmp_path / "unread", "--model", model),
    ):
        (line,) = webdp(*command, "-o", tmp_path / "out", status=1).stderr.splitlines()
        assert "neural extra" in line


def test_every_setting_has_an_option():
    assert set(Settings.__struct_fields__) <= {option.name for option in training.train.params}
    assert set(ARCHITECTURES) < set(training_options.ARCHITECTURE.choices)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--no-text"], "--no-text is for a neural"),
        ([*NEURAL, "--width", 20], "'--width': it must be a number that's a multiple of 16"),
        ([*NEURAL, "--rate", "nan"], "'--rate'"),
        ([*NEURAL, "--no-text", "--xpath", "none"], "needs the text or the XPaths"),
        ([*NEURAL, "--no-text", "--fine-tune"], "--fine-tune does not apply"),
    ],
)
def test_options_that_cannot_apply_are_refused(webdp, tmp_path, options, message):
    assert message in webdp("train", "-o", tmp_path / "model", *options, status=2).stderr


def test_baselines_score_on_test_resume_and_notice_new_data(webdp, tmp_path):
    folder, out = tmp_path / "set", tmp_path / "out"
    for split, subject in (("train", "bridge"), ("dev", "canal"), ("test", "ferry")):
        write(folder / split / f"{subject}.tsv", story(subject=subject))

    def run():
        webdp("baselines", folder, "-o", out, "--architecture", "boosted-trees", "--seeds", 1)
        return json.loads((out / "baselines.json").read_bytes())

    first = run()
    assert (first["split"], first["agreement"]["scores"]) == ("test", {})
    assert "| Annotators' agreement | not available |" in (out / "baselines.md").read_text("utf-8")
    assert (out / "baselines.html").read_text("utf-8").count("<svg") == 3

    for person, relation in (("A1", "Narration"), ("A2", "List")):
        write(folder / "overlap" / person / "test" / "ferry.tsv", story(relation, "ferry"))
    resumed = run()
    assert resumed["parsers"] == first["parsers"]
    assert resumed["agreement"]["scores"]["coordinating_las"]["mean"] == pytest.approx(200 / 3, abs=0.01)

    write(folder / "train" / "bridge.tsv", story("List"))
    assert run()["parsers"][0]["scores"] != first["parsers"][0]["scores"]
