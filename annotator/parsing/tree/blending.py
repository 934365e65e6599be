"""Learning how far to trust each signal, by replaying an annotator's work on held-out pages."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from annotator.learning.calibration import fit_blend, fit_logistic
from annotator.parsing.tree import evidence, relations
from annotator.parsing.tree.decoding import CONFIDENCE_PRIOR, confidence_signals, decode
from annotator.parsing.tree.gold import Gold
from annotator.parsing.tree.model import Blends
from annotator.parsing.tree.reading import Reading

Trial = tuple[Gold, Reading]

UNTRAINED = Blends(list(evidence.PRIOR), list(relations.PRIOR), list(relations.PRIOR), list(CONFIDENCE_PRIOR))


def fit_blends(trials: Sequence[Trial]) -> Blends:
    blends = replace(
        UNTRAINED,
        moves=_fit_moves(trials),
        parent_relations=_fit_relations(trials, "parent"),
        sibling_relations=_fit_relations(trials, "sibling"),
    )
    return replace(blends, confidence=_fit_confidence(trials, blends))


def _stretches(gold: Gold) -> Iterator[range]:
    """Runs of blocks to predict with all before them fixed: the whole page, then each next few."""
    end = gold.page.size + 1
    yield range(1, end)
    step = max(5, end // 20)
    yield from (range(start, min(start + step, end)) for start in range(step, end, step))


def _fit_moves(trials: Sequence[Trial]) -> list[float]:
    signals, chosen, sizes = [], [], []
    for gold, reading in trials:
        for stretch in _stretches(gold):
            groups = [group for group in gold.choices if group[0][0] in stretch]
            moves = [move for group in groups for move in group]
            signals += evidence.Evidence(reading, gold.parents, range(1, stretch.start)).signals(moves)
            chosen += [float(gold.is_chosen(move)) for move in moves]
            sizes += [len(group) for group in groups]
    return fit_blend(np.array(signals), np.array(chosen), np.array(sizes), evidence.PRIOR)


def _fit_relations(trials: Sequence[Trial], side: relations.Side) -> list[float]:
    signals, labels = [], []
    for gold, reading in trials:
        upward, sideways = reading.relation_scores(gold.moves)
        scores, names, truth = (
            (upward, reading.scorers.parent_names, gold.tree.parent_relations)
            if side == "parent"
            else (sideways, reading.scorers.sibling_names, gold.tree.sibling_relations)
        )
        numbers = relations.label_numbers(truth, names, gold.page.size)
        positions = np.arange(1, gold.page.size + 1)
        for stretch in _stretches(gold):
            fixed = np.where(positions < stretch.start, numbers, -1)
            asked = np.isin(positions, stretch) & (numbers >= 0)
            signals.append(relations.relation_signals(reading.page, gold.moves, side, scores, fixed)[asked])
            labels.append(np.eye(len(names))[numbers[asked]])
    chosen = np.concatenate(labels)
    rows = np.concatenate(signals).reshape(-1, len(relations.PRIOR))
    return fit_blend(rows, chosen.ravel(), np.full(len(chosen), chosen.shape[1]), relations.PRIOR)


def _fit_confidence(trials: Sequence[Trial], blends: Blends) -> list[float]:
    signals, right = [], []
    for gold, reading in trials:
        tree = gold.tree
        for start in {1, gold.page.size // 2 + 1}:
            outcomes = decode(reading, blends, gold.reviewed_until(start), tree)[0][start - 1 :]
            signals.append(confidence_signals(outcomes))
            right += [
                (outcome.parent, outcome.sibling) == (tree.parents[at], tree.siblings[at])
                and outcome.parent_relation == tree.parent_relations.get(at, "")
                and outcome.sibling_relation == tree.sibling_relations.get(at, "")
                for at, outcome in enumerate(outcomes, start)
            ]
    return fit_logistic(np.concatenate(signals), np.array(right, dtype=float), CONFIDENCE_PRIOR)
