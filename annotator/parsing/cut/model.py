"""The cutter's weights, and how their scores become blocks."""

import numpy as np
from msgspec import Struct

from annotator.discourse.blocks import Block
from annotator.discourse.layout import Range
from annotator.learning.arrays import Floats
from annotator.learning.boosting import Forest
from annotator.learning.calibration import logistic
from annotator.learning.hashing import TokenModel
from annotator.parsing.cut.context import context_columns, matrix, word_columns
from annotator.parsing.cut.features import Features
from annotator.parsing.cut.joints import joint_rows
from annotator.parsing.cut.page import Page

KIND = "cutter"
VERSION = 1


class Cutter(Struct, frozen=True):
    names: TokenModel
    texts: TokenModel
    first_pass: Forest
    second_pass: Forest
    merges: Forest

    def cut(self, page: Page) -> list[Block]:
        features = Features(page)
        rows = matrix(features.columns, word_columns(features, self.names, self.texts))
        first = chances(self.first_pass, rows)
        keep = chances(self.second_pass, np.hstack([rows, matrix(context_columns(features, first))]))
        return decide(features, keep, chances(self.merges, joint_rows(features)))


def chances(forest: Forest, rows: Floats) -> Floats:
    return logistic(forest.scores(rows)[:, 0])


def decide(features: Features, keep: Floats, merge: Floats) -> list[Block]:
    """The blocks, from each piece's chance of being kept and of merging with the next."""
    page = features.page
    is_kept = keep >= min(0.5, keep.max() / 2)
    joins = np.append(False, (merge > 0.5) & is_kept[:-1] & is_kept[1:])
    spans: list[Range] = []
    for (start, end), is_joined in zip(page.ranges, joins.tolist(), strict=True):
        spans.append((spans.pop()[0] if is_joined else start, end))
    return [
        Block(number, (span,), left_out=not kept)
        for number, (span, kept) in enumerate(zip(spans, is_kept[~joins].tolist(), strict=True), 1)
    ]
