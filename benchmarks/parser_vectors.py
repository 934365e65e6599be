"""What a text encoder's vectors add to the bundled parser's features, in four folds of train/ by site.

    python benchmarks/parser_vectors.py DATASET

It needs the `neural` extra. DATASET is as for parser.py.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import repeat
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np
from parser import accuracy, parses, sites_in

from annotator.discourse.blocks import Block, content_of, kept
from annotator.discourse.layout import Layout
from annotator.learning.arrays import Floats, Ints
from annotator.learning.encoder import frozen
from annotator.learning.folds import folds_by_group
from annotator.parsing.neural.blocks import text_of
from annotator.parsing.neural.settings import ENCODER
from annotator.parsing.tree import Example, train
from annotator.parsing.tree.gold import Gold
from annotator.parsing.tree.moves import Features
from annotator.parsing.tree.page import Page
from annotator.parsing.tree.relations import label_numbers
from annotator.parsing.tree.training import relation_names
from annotator.pipeline.datasets import examples

COMPONENTS = 32
PROBE_FOLDS = 5
PROBE_PENALTY = 3
# To the range in which the networks read their inputs.
SCALE = 5

Texts = tuple[str, ...]


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(dataset: Path) -> None:
    pages, sites = list(examples(dataset, "train")), sites_in(dataset)
    folds = folds_by_group([sites[page.name] for page in pages], 4)
    plain, richer = [], []
    for held_out in sorted(set(folds)):
        taught = [page for page, fold in zip(pages, folds, strict=True) if fold != held_out]
        unseen = [page for page, fold in zip(pages, folds, strict=True) if fold == held_out]
        plain += parses(zip(repeat(train(taught)), unseen))
        with reading_vectors(taught, sites):
            richer += parses(zip(repeat(train(taught)), unseen))
    for title, pairs in (("As bundled", plain), ("With vectors", richer)):
        print(title)
        accuracy(pairs)


@contextmanager
def reading_vectors(taught: Sequence[Example], sites: dict[str, str]) -> Iterator[None]:
    """Meanwhile a move's features include cosines, principal components and what linear probes say."""
    texts = [texts_in(kept(page.blocks), page.layout) for page in taught]
    rows = np.concatenate([vectors(each) for each in texts])
    components = np.linalg.eigh(np.cov(rows.T))[1][:, -COMPONENTS:]
    names = relation_names(taught)
    truths = np.concatenate([roles(Gold(kept(page.blocks), page.layout), *names) for page in taught])
    # A training page is probed by a model that lacks its site, as an unseen page will be.
    folds = folds_by_group([sites[page.name] for page in taught], PROBE_FOLDS)
    fold_of, row_folds = dict(zip(texts, folds, strict=True)), np.repeat(folds, list(map(len, texts)))
    probes = {fold: ridge(rows[row_folds != fold], truths[row_folds != fold]) for fold in (-1, *set(folds))}

    class PageWithVectors(Page):
        def __init__(self, blocks: Sequence[Block], layout: Layout | None) -> None:
            super().__init__(blocks, layout)
            said = texts_in(blocks, layout)
            self.vectors, probe = vectors(said), probes[fold_of.get(said, -1)]
            told = np.hstack(
                [(self.vectors - rows.mean(axis=0)) @ components, self.vectors @ probe[:-1] + probe[-1]]
            )
            self.told = np.pad(SCALE * told, ((1, 1), (0, 0)), constant_values=np.nan)

    class FeaturesWithVectors(Features):
        page: PageWithVectors

        def of(self, moves: Ints) -> Floats:
            page = self.page
            more = page.told[moves].reshape(len(moves), -1), cosines(page, page.vectors, moves)
            return np.hstack([super().of(moves), *more], dtype=np.float32)

    with ExitStack() as stack:
        for module in ("gold", "boosted"):
            stack.enter_context(patch(f"annotator.parsing.tree.{module}.Page", PageWithVectors))
        for module in ("scoring", "reading"):
            stack.enter_context(patch(f"annotator.parsing.tree.{module}.Features", FeaturesWithVectors))
        yield


def texts_in(blocks: Sequence[Block], layout: Layout | None) -> Texts:
    return tuple(text_of(content_of(block, layout)) for block in blocks)


@cache
def vectors(texts: Texts) -> Floats:
    return unit(frozen(ENCODER, False).kept_vectors(texts).numpy())


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
    return scaled


def roles(gold: Gold, parent_names: list[str], sibling_names: list[str]) -> Floats:
    """What the probes learn of a block: its relations, its children's and next sibling's, and its place."""
    size = gold.page.size
    block, parent, sibling = np.array(gold.moves).T
    upward, across = (
        label_numbers(relations, names, size)[:, None] == np.arange(len(names))
        for relations, names in (
            (gold.tree.parent_relations, parent_names),
            (gold.tree.sibling_relations, sibling_names),
        )
    )
    children, following = (block[:, None] == parent) * 1.0, (block[:, None] == sibling) * 1.0
    downward = children @ upward / np.maximum(children.sum(axis=1, keepdims=True), 1)
    places = children.any(axis=1), following.any(axis=1), parent == 0, parent == 1, sibling == 0
    return np.column_stack([upward, across, downward, following @ across, *places, sibling == block - 1])


def ridge(rows: Floats, truths: Floats) -> Floats:
    """The last row of the weights is the bias."""
    rows = np.column_stack([rows, np.ones(len(rows))])
    return np.linalg.solve(rows.T @ rows + PROBE_PENALTY * np.eye(rows.shape[1]), rows.T @ truths)


def cosines(page: Page, own: Floats, moves: Ints) -> Floats:
    """Among a move's blocks and the runs around them, mostly once the page's mean is taken away."""
    worded = page.columns["picture"][1:-1, None] == 0
    mean = (own * worded).sum(axis=0) / max(worded.sum(), 1)
    raw, centred = (np.pad(each * worded, ((1, 1), (0, 0))) for each in (own, unit(own - mean)))
    sums = np.pad(centred.cumsum(axis=0), ((1, 0), (0, 0)))

    def run(start: Ints, end: Ints) -> Floats:
        return unit(sums.take(end, axis=0, mode="clip") - sums.take(start, axis=0, mode="clip"))

    at, above, beside = moves.T
    block, parent, sibling, before, after = (centred[each] for each in (at, above, beside, at - 1, at + 1))
    behind, ahead, scope = run(at - 3, at), run(at, at + 3), run(above + 1, at)
    branch = run(np.where(beside > 0, beside, at), at)
    pairs = [
        *((block, other) for other in (parent, sibling, before, after, centred[1], behind, branch, scope)),
        *((ahead, other) for other in (behind, parent, sibling, branch)),
        *((parent, other) for other in (sibling, scope, before, after, block - sibling)),
        *((raw[at], raw[other]) for other in (above, beside, at - 1)),
        *((raw[each], mean) for each in (at, above, beside)),
        (block, run(at + 1, at + 4)),
        (sibling, run(beside + 1, at)),
    ]
    return np.column_stack([SCALE * (first * second).sum(axis=1) for first, second in pairs])


if __name__ == "__main__":
    main()
