"""The cutter's weights, and how they are applied to a page."""

import numpy as np
from msgspec import Struct

from annotator.discourse.blocks import Block
from annotator.learning.arrays import Floats
from annotator.learning.boosting import Forest
from annotator.learning.calibration import logistic
from annotator.learning.hashing import TokenModel
from annotator.parsing.cut.context import context_columns, matrix, word_columns
from annotator.parsing.cut.decisions import decide
from annotator.parsing.cut.features import Features
from annotator.parsing.cut.joints import Joints
from annotator.parsing.cut.page import Page

KIND = "cutter"
VERSION = 2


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
        joints = Joints(features)
        return decide(features, joints, keep, chances(self.merges, joints.rows))


def chances(forest: Forest, rows: Floats) -> Floats:
    return logistic(forest.scores(rows)[:, 0])
