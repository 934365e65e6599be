"""Training a parser on labelled pages."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct
from msgspec.structs import replace

from annotator.discourse.blocks import Block, bare, kept, standalone
from annotator.discourse.errors import InputError
from annotator.discourse.layout import Layout
from annotator.discourse.relabelling import renames
from annotator.discourse.schema import WEBDP, Schema
from annotator.learning.folds import folds_by_group
from annotator.parsing.tree.blending import UNTRAINED, fit_blends
from annotator.parsing.tree.boosted import BoostedParser
from annotator.parsing.tree.gold import Gold
from annotator.parsing.tree.model import Model
from annotator.parsing.tree.parser import Parser, marks_of
from annotator.parsing.tree.reading import Reading
from annotator.parsing.tree.scoring import fit_scorers, tune_scorers

_FOLDS = 4


class Example(Struct, frozen=True):
    name: str
    blocks: list[Block]
    """A complete tree. Blocks that are left out are skipped."""
    layout: Layout | None


def train(examples: Sequence[Example], seed: int = 0) -> BoostedParser:
    """The same examples in the same order, with the same seed, give the same parser."""
    examples = [example for example in examples if kept(example.blocks)]
    names = relation_names(examples)
    folds = folds_by_group(_sites(examples), _FOLDS)
    golds = [(fold, gold) for fold, example in zip(folds, examples, strict=True) for gold in _views(example)]
    with ThreadPoolExecutor(1) as pool:
        scorers = pool.submit(fit_scorers, [gold for _, gold in golds], *names, seed)
        blends = UNTRAINED
        # Scorers are too sure of their own pages, so the blends are learned with others that lack some sites.
        if held_out := max(folds):
            trial = fit_scorers([gold for fold, gold in golds if fold != held_out], *names, seed)
            blends = fit_blends(
                [(gold, Reading(gold.page, trial)) for fold, gold in golds if fold == held_out]
            )
    return BoostedParser(
        Model([example.name for example in examples], scorers.result(), blends, marks_in(examples))
    )


def adapt(
    examples: Sequence[Example], schema: Schema = WEBDP, base: BoostedParser | None = None
) -> BoostedParser:
    """Teach a parser, the bundled one by default, a project's pages and relations. A few pages are enough.

    It keeps what it knew, but for any earlier adaptation and the relations that are not in the schema.
    """
    model = (base or Parser.bundled()).model
    examples = [example for example in examples if kept(example.blocks)]
    relation_names(examples)
    golds = [Gold(kept(example.blocks), example.layout) for example in examples]
    names = (
        [relation.name for relation in side] for side in (schema.parent_relations, schema.sibling_relations)
    )
    today = renames(schema)
    known = replace(
        model.scorers,
        parent_names=[today.get(name, name) for name in model.scorers.parent_names],
        sibling_names=[today.get(name, name) for name in model.scorers.sibling_names],
    )
    scorers = tune_scorers(known, golds, *names)
    pages = [*model.pages, *(example.name for example in examples)]
    return BoostedParser(Model(pages, scorers, model.blends, [*model.marks, *marks_in(examples)]))


def marks_in(examples: Sequence[Example]) -> list[int]:
    return [mark for example in examples for mark in marks_of(standalone(example.blocks, example.layout))[:1]]


def _views(example: Example) -> list[Gold]:
    """A page is learned both with and without its layout, so that one model serves either kind of dataset."""
    plain = Gold(standalone(example.blocks, example.layout), None)
    return [Gold(kept(example.blocks), example.layout), plain] if example.layout else [plain]


def relation_names(examples: Sequence[Example]) -> tuple[list[str], list[str]]:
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
