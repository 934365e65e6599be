"""Training a parser on labelled pages."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec import Struct

from annotator.discourse.blocks import Block, bare, kept, standalone
from annotator.discourse.errors import InputError
from annotator.discourse.layout import Layout
from annotator.learning.arrays import Floats
from annotator.learning.boosting import Forest, Settings, fit_choices, fit_classes
from annotator.learning.folds import folds_by_group
from annotator.parsing.tree.blending import fit_blends
from annotator.parsing.tree.gold import Gold
from annotator.parsing.tree.model import Model, Scorers
from annotator.parsing.tree.moves import Features
from annotator.parsing.tree.parser import Parser
from annotator.parsing.tree.reading import Reading
from annotator.parsing.tree.relations import label_numbers
from annotator.parsing.tree.words import fit_words

FOLDS = 4
MOVES: Settings = {"num_iterations": 250, "learning_rate": 0.06, "num_leaves": 24, "feature_fraction": 0.2}
RELATIONS: Settings = {
    "num_iterations": 80,
    "learning_rate": 0.08,
    "num_leaves": 12,
    "feature_fraction": 0.15,
}

View = tuple[Gold, Features]


class Example(Struct, frozen=True):
    name: str
    blocks: list[Block]
    """A complete tree. Blocks that are left out are skipped."""
    layout: Layout | None


def train(examples: Sequence[Example]) -> Parser:
    """The same examples in the same order give the same parser."""
    examples = [example for example in examples if kept(example.blocks)]
    names = _relation_names(examples)
    folds = folds_by_group(_sites(examples), FOLDS)
    # A page is learned both with and without its layout, so that one model serves datasets of either kind.
    golds = [
        [Gold(kept(example.blocks), example.layout)]
        + ([Gold(standalone(example.blocks, example.layout), None)] if example.layout else [])
        for example in examples
    ]

    def outside(fold: int) -> list[Gold]:
        every = [views[0] for views in golds]
        return [gold for gold, its in zip(every, folds, strict=True) if its != fold] or every

    # The trees must see what the word model makes of pages that are new to it.
    words = {fold: fit_words(outside(fold), *names) for fold in {*folds, FOLDS}}
    views = [
        (fold, (gold, Features(gold.page, words[fold].predict(gold.page.bags))))
        for fold, each in zip(folds, golds, strict=True)
        for gold in each
    ]
    held_out = max(folds)
    with ThreadPoolExecutor(1) as pool:
        forests = pool.submit(_fit_forests, [view for _, view in views], *names)
        trials = []
        if held_out:
            rest = [view for fold, view in views if fold != held_out]
            trial = Scorers(*names, words[held_out], *_fit_forests(rest, *names))
            trials = [(gold, Reading(gold.page, trial)) for fold, (gold, _) in views if fold == held_out]
        blends = fit_blends(trials)
    scorers = Scorers(*names, words[FOLDS], *forests.result())
    return Parser(Model([example.name for example in examples], scorers, blends))


def _relation_names(examples: Sequence[Example]) -> tuple[list[str], list[str]]:
    if not examples:
        raise InputError("There are no labelled pages to train on.")
    for example in examples:
        if any(block.parent is None or block.sibling is None for block in kept(example.blocks)):
            raise InputError(f"{example.name}: a page with undecided edges cannot be trained on.")
    blocks = [block for example in examples for block in kept(example.blocks)]
    parents = sorted({block.parent_relation for block in blocks if block.parent_relation})
    siblings = sorted({block.sibling_relation for block in blocks if block.sibling_relation})
    if not (parents and siblings):
        raise InputError("Training needs at least one parent relation and one sibling relation in its pages.")
    return parents, siblings


def _sites(examples: Sequence[Example]) -> list[str]:
    """A guess at which pages share a site: the line that each shares with the most others, as a byline is."""
    lines = [
        sorted(
            {
                bare(b.content.text)
                for b in standalone(e.blocks, e.layout)
                if b.content and not b.content.picture
            }
        )
        for e in examples
    ]
    counts = Counter(line for page in lines for line in page)
    return [max(page, key=counts.__getitem__, default="") for page in lines]


def _fit_forests(
    views: Sequence[View], parent_names: list[str], sibling_names: list[str]
) -> tuple[Forest, Forest, Forest]:
    rows = np.concatenate([features.of(np.array(gold.moves)) for gold, features in views])
    upward = [(gold.tree.parent_relations, gold.page.size) for gold, _ in views]
    sideways = [(gold.tree.sibling_relations, gold.page.size) for gold, _ in views]
    return (
        _fit_moves(views),
        _fit_relations(rows, upward, parent_names),
        _fit_relations(rows, sideways, sibling_names),
    )


def _fit_moves(views: Sequence[View]) -> Forest:
    offered = [
        (gold, features, [move for group in gold.choices for move in group]) for gold, features in views
    ]
    rows = [features.of(np.array(moves)) for _, features, moves in offered if moves]
    chosen = [gold.is_chosen(move) for gold, _, moves in offered for move in moves]
    sizes = [len(group) for gold, _ in views for group in gold.choices]
    if not rows:
        return Forest("", 1)
    return fit_choices(np.concatenate(rows), np.array(chosen, dtype=float), np.array(sizes), MOVES)


def _fit_relations(rows: Floats, pages: Sequence[tuple[dict[int, str], int]], names: list[str]) -> Forest:
    labels = np.concatenate([label_numbers(relations, names, size) for relations, size in pages])
    return fit_classes(rows[labels >= 0], labels[labels >= 0], len(names), RELATIONS)
