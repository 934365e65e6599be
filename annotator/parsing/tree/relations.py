"""The signals that choose relations once the tree is known.

Beside a block's own scores, they are the scores of the edges like it, and the surprise of the fixed ones.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from annotator.learning.arrays import Floats, Ints, softmax, starts_of
from annotator.parsing.tree.moves import Move
from annotator.parsing.tree.page import Page

Side = Literal["parent", "sibling"]

_GROUPINGS = 7
PRIOR = (1.0, *[0.0] * _GROUPINGS, *[0.3] * _GROUPINGS, *[0.0] * _GROUPINGS, 0.0, 0.0, 0.0)
"""The weight of each signal, before any are learned."""

_DOUBT = 0.5


def label_numbers(fixed: dict[int, str], names: Sequence[str], size: int) -> Ints:
    """For each block, its fixed relation's place among the names, else -1."""
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(fixed.get(block, ""), -1) for block in range(1, size + 1)])


def relation_signals(page: Page, moves: Sequence[Move], side: Side, scores: Floats, fixed: Ints) -> Floats:
    """An array of blocks by relations by signals. `fixed` is as `label_numbers` gives it."""
    block, parent, sibling = np.array(moves).T
    has_edge = ((parent if side == "parent" else sibling) > 0)[:, None]
    chances = softmax(scores)
    known = (fixed >= 0)[:, None] * has_edge
    labels = np.eye(scores.shape[1])[fixed] * known
    surprise, spread = labels - chances * known, chances * (1 - chances) * known
    logs = np.log(chances + 1e-9)

    alike, taught, shares = [], [], []
    summed = np.stack(np.broadcast_arrays(logs * has_edge, has_edge, surprise, spread, labels, known), axis=1)
    for groups in _groupings(page, block, parent, sibling, side):
        all_logs, edges, surprises, spreads, counts, decided = _sums(summed, groups).swapaxes(0, 1)
        alike.append(all_logs / np.maximum(edges, 1))
        taught.append(surprises / (spreads + _DOUBT))
        shares.append(counts / (decided + 1))
    neighbours = [np.pad(values, ((1, 0), (0, 0)))[sibling] for values in (chances * has_edge, surprise)]
    following = np.zeros(len(moves) + 1, dtype=int)
    following[sibling] = block
    neighbours.append(np.pad(chances * has_edge, ((1, 0), (0, 0)))[following[1:]])
    return np.stack([logs, *alike, *taught, *shares, *neighbours], axis=-1)


def _groupings(page: Page, block: Ints, parent: Ints, sibling: Ints, side: Side) -> list[Ints]:
    role, style = page.kinds["role"], page.kinds["style"]
    other = parent if side == "parent" else sibling
    keys = [
        (parent,),
        (parent, style[block]),
        (parent, role[block], role[sibling]),
        (role[block], role[other]),
        (style[block], style[other]),
        (role[other],),
        (block * 0,),
    ]
    width = page.size + 4
    return [
        np.unique(np.ravel_multi_index([part + 2 for part in key], [width] * len(key)), return_inverse=True)[
            1
        ]
        for key in keys
    ]


def _sums(values: Floats, groups: Ints) -> Floats:
    """For each row, the sum over its group. Groups are numbered from 0, with no gap."""
    sums: Floats = np.add.reduceat(values[np.argsort(groups, kind="stable")], starts_of(np.bincount(groups)))
    return sums[groups]
