"""The parser of boosted trees, which is the bundled one's architecture."""

from collections.abc import Sequence

from annotator.discourse.blocks import Block
from annotator.discourse.layout import Layout
from annotator.learning.weights import pack, unpack
from annotator.parsing.tree.decisions import Decisions
from annotator.parsing.tree.decoding import Outcome, confidences, decode
from annotator.parsing.tree.model import KIND, VERSION, Model
from annotator.parsing.tree.page import Page
from annotator.parsing.tree.parser import Parser, Readings
from annotator.parsing.tree.reading import Reading


class BoostedParser(Parser):
    def __init__(self, model: Model) -> None:
        super().__init__(model.pages, model.marks)
        self.model = model
        self._readings = Readings(lambda draft, layout: Reading(Page(draft, layout), model.scorers))

    @staticmethod
    def unpacked(data: bytes) -> "BoostedParser":
        return BoostedParser(unpack(data, Model, KIND, VERSION))

    def to_bytes(self) -> bytes:
        return pack(self.model, KIND, VERSION)

    def _decode(
        self, draft: Sequence[Block], layout: Layout | None, fixed: Decisions, standing: Decisions
    ) -> tuple[list[Outcome], Decisions]:
        return decode(self._readings.of(draft, layout), self.model.blends, fixed, standing)

    def _confidences(self, outcomes: Sequence[Outcome]) -> list[float]:
        return confidences(outcomes, self.model.blends)
