"""The word model: what a block's wording alone suggests about its edges. Its outputs become features."""

from collections import Counter
from collections.abc import Sequence
from math import nan

import numpy as np

from annotator.learning.hashing import TokenModel, fit_tokens
from annotator.parsing.tree.gold import Gold

_PENALTY = 2.0


def fit_words(golds: Sequence[Gold], parent_names: Sequence[str], sibling_names: Sequence[str]) -> TokenModel:
    targets = [row for gold in golds for row in _targets(gold, parent_names, sibling_names)]
    return fit_tokens([bag for gold in golds for bag in gold.page.bags], np.array(targets), _PENALTY)


def _targets(gold: Gold, parent_names: Sequence[str], sibling_names: Sequence[str]) -> list[list[float]]:
    def one_of(names: Sequence[str], name: str | None) -> list[float]:
        return [nan if name is None else name == each for each in names]

    upward, sideways = gold.tree.parent_relations, gold.tree.sibling_relations
    downward: dict[int, Counter[str]] = {}
    for block, name in upward.items():
        downward.setdefault(gold.parents[block], Counter())[name] += 1
    onward = {gold.tree.siblings[block]: name for block, name in sideways.items()}
    rows = []
    for block, parent, sibling in gold.moves:
        children = downward.get(block, Counter())
        rows.append(
            [
                bool(children),
                not parent and block > 1,
                children.total() > 2,
                not sibling,
                0 < sibling < block - 1,
                *one_of(parent_names, max(children, key=children.__getitem__, default=None)),
                *one_of(parent_names, upward.get(block)),
                *one_of(sibling_names, sideways.get(block)),
                *one_of(sibling_names, onward.get(block)),
            ]
        )
    return rows
