"""What the browser's edits make, the server's rules accept."""

import subprocess
from pathlib import Path

import msgspec

from annotator.discourse.blocks import Block
from annotator.discourse.layout import Layout
from annotator.discourse.rules import check_draft
from annotator.discourse.schema import WEBDP


class Result(msgspec.Struct):
    stream: str
    blocks: list[Block]


def test_any_sequence_of_edits_leaves_a_valid_draft() -> None:
    script = Path(__file__).parents[1] / "js" / "print-edits.js"
    results = msgspec.json.Decoder(Result).decode_lines(subprocess.check_output(["node", script]))
    assert len(results) > 10_000
    for result in results:
        check_draft(result.blocks, WEBDP, Layout(result.stream, [], [], [], 0, 0, ""))
