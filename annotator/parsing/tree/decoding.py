"""One parse of a page around its fixed decisions."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotator.learning.arrays import Floats, softmax
from annotator.learning.calibration import logistic, logit
from annotator.parsing.tree.decisions import Decisions
from annotator.parsing.tree.evidence import Evidence
from annotator.parsing.tree.lattice import Chances, Lattice
from annotator.parsing.tree.model import Blends
from annotator.parsing.tree.moves import Move
from annotator.parsing.tree.reading import Reading
from annotator.parsing.tree.relations import Side, label_numbers, relation_signals
from annotator.parsing.tree.settling import settle

CONFIDENCE_PRIOR = (0.0, 1.0, 0.0, 0.0, 0.0)

Names = dict[str, float]


class Outcome(Struct, frozen=True):
    """One block's edges, and the probability of each value that they could have. No relation is ""."""

    parent: int
    sibling: int
    parent_relation: str
    sibling_relation: str
    parents: Chances
    siblings: Chances
    parent_relations: Names
    sibling_relations: Names

    def chances(self) -> tuple[float, float, float]:
        """Of its edges, and of each relation."""
        edges = min(self.parents.get(self.parent, 0), self.siblings.get(self.sibling, 0))
        return (
            edges,
            self.parent_relations[self.parent_relation],
            self.sibling_relations[self.sibling_relation],
        )


def decode(
    reading: Reading, blends: Blends, decisions: Decisions, draft: Decisions
) -> tuple[list[Outcome], Decisions]:
    """An outcome for each block, and the decisions that were kept. `draft` is as `settle` takes it."""
    lattice = _lattice(reading, blends, decisions)
    wanted = lattice.best_parents()
    if decisions == Decisions(decisions.size):
        reading.unaided = wanted
    moves, decisions = settle(wanted, decisions, draft)
    scorers, (upward, sideways) = reading.scorers, reading.relation_scores(moves)
    parent_relations = _relations(
        reading,
        moves,
        "parent",
        upward,
        scorers.parent_names,
        decisions.parent_relations,
        blends.parent_relations,
    )
    sibling_relations = _relations(
        reading,
        moves,
        "sibling",
        sideways,
        scorers.sibling_names,
        decisions.sibling_relations,
        blends.sibling_relations,
    )
    outcomes = [
        Outcome(
            parent,
            sibling,
            max(up, key=up.__getitem__),
            max(across, key=across.__getitem__),
            {parent: 1.0} if block in decisions.parents else lattice.parent_chances[block],
            {sibling: 1.0} if block in decisions.siblings else lattice.sibling_chances[block],
            up,
            across,
        )
        for (block, parent, sibling), up, across in zip(
            moves, parent_relations, sibling_relations, strict=True
        )
    ]
    return outcomes, decisions


def confidences(outcomes: Sequence[Outcome], blends: Blends) -> list[float]:
    """For each block, the chance that all four fields are right."""
    signals = confidence_signals(outcomes)
    certain = ~signals[:, 2:].any(axis=1)
    return [round(float(chance), 3) for chance in np.where(certain, 1, logistic(signals @ blends.confidence))]


def confidence_signals(outcomes: Sequence[Outcome]) -> Floats:
    """A constant, the log-odds of the whole row, and the doubt about its edges and about each relation."""
    chances = np.array([outcome.chances() for outcome in outcomes])
    return np.column_stack([np.ones(len(chances)), logit(chances.prod(axis=1)), 1 - chances])


def _lattice(reading: Reading, blends: Blends, decisions: Decisions) -> Lattice:
    def around(decisions: Decisions, parents: Sequence[int], fixed: Sequence[int]) -> Lattice:
        evidence = Evidence(reading, parents, fixed)
        return Lattice(lambda moves: evidence.scores(moves, blends.moves), decisions)

    fixed, _ = decisions.implied()
    if not fixed:
        return around(decisions, [], [])
    if reading.unaided is None:
        reading.unaided = around(Decisions(decisions.size), [], []).best_parents()
    return around(
        decisions, [fixed.get(at, parent) for at, parent in enumerate(reading.unaided)], list(fixed)
    )


def _relations(
    reading: Reading,
    moves: Sequence[Move],
    side: Side,
    scores: Floats,
    names: Sequence[str],
    fixed: dict[int, str],
    weights: Sequence[float],
) -> list[Names]:
    signals = relation_signals(reading.page, moves, side, scores, label_numbers(fixed, names, len(moves)))
    found = []
    for (block, parent, sibling), chances in zip(moves, softmax(signals @ weights).tolist(), strict=True):
        if block in fixed or not (parent if side == "parent" else sibling):
            found.append({fixed.get(block, ""): 1.0})
        else:
            found.append(dict(zip(names, chances, strict=True)))
    return found
