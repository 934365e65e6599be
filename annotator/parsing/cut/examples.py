"""Training examples: what each piece of a page should be, from labelled blocks or from its main text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import LCSseq

from annotator.discourse.blocks import Block, kept
from annotator.discourse.layout import Layout
from annotator.learning.arrays import Floats, Ints
from annotator.parsing.cut.features import Features
from annotator.parsing.cut.joints import Joints
from annotator.parsing.cut.page import Page

_WORD = re.compile(r"\w+")
_SHINGLE = 3


@dataclass(frozen=True)
class Example:
    site: str
    features: Features
    keep: Floats
    weights: Floats
    """How much each piece counts: 0 where it is not known whether it is kept."""
    merge: Floats
    """For each piece but the last, whether it merges with the next."""
    merge_weights: Floats

    @cached_property
    def joints(self) -> Joints:
        return Joints(self.features)

    @cached_property
    def named(self) -> list[tuple[Ints, float]]:
        """Each of the page's element names once, with how much of what it holds is kept."""
        page, words, known = self.features.page, self.features.words, (self.weights > 0).astype(float)
        inside, whole = (np.bincount(words.name_of, page.totals(x)) for x in (self.keep * known, known))
        return [(bag, a / b) for bag, a, b in zip(words.names, inside, whole, strict=True) if b]

    @cached_property
    def said(self) -> list[tuple[Ints, float]]:
        """Each of the page's texts once, with whether it is kept."""
        texts = zip(self.features.words.texts, self.keep, self.weights, strict=True)
        return list(
            {bag.tobytes(): (bag, keep) for bag, keep, weight in texts if weight and len(bag)}.values()
        )


def from_blocks(site: str, layout: Layout, blocks: Sequence[Block]) -> Example:
    """From blocks that have been anchored on the page."""
    page = Page(layout)
    owner_at = np.zeros(len(layout.stream), dtype=int)
    for block in kept(blocks):
        for start, end in block.ranges:
            owner_at[start:end] = block.id
    owners = np.array([owner_at[start:end].max() for start, end in page.ranges])
    both_kept = (owners[:-1] > 0) & (owners[1:] > 0)
    merge = both_kept & (owners[:-1] == owners[1:])
    weights = np.full(page.count, min(3, 600 / page.count))
    return Example(
        site,
        Features(page),
        (owners > 0).astype(float),
        weights,
        merge.astype(float),
        both_kept.astype(float),
    )


def from_main_text(site: str, layout: Layout, main_text: str) -> Example:
    """Plain text says nothing about pictures or merges, and by custom it may lack the title and byline."""
    page = Page(layout)
    features = Features(page)
    words = [_WORD.findall(text.lower()) for text in page.texts]
    counts = np.array([len(own) for own in words])
    found = _found([word for own in words for word in own], _WORD.findall(main_text.lower()))
    shares = np.bincount(np.repeat(np.arange(page.count), counts), found, page.count) / np.maximum(counts, 1)
    keep = shares > 0.5
    own = features.columns
    is_heading_matter = (own["from_title"] >= 0) & (own["from_title"] < 6) & (own["linked"] < 1)
    is_known = (counts > 0) & (keep | ~(is_heading_matter | (own["in_figure"] > 0)))
    # Each page counts about the same, and long pieces for more, as in word F1.
    weights = is_known * (counts + 3) * 200 / (found.sum() + 3 * keep.sum() + 200)
    nothing = np.zeros(page.count - 1)
    return Example(site, features, keep.astype(float), np.minimum(weights, 16), nothing, nothing)


def _found(words: Sequence[str], wanted: Sequence[str]) -> Floats:
    """1 for each word that is in the wanted text. Order tells a heading from its copy in a menu."""
    numbers: dict[tuple[str, ...], int] = {}
    ours, theirs = (
        [numbers.setdefault(tuple(side[at : at + _SHINGLE]), len(numbers)) for at in range(len(side))]
        for side in (words, wanted)
    )
    found = np.zeros(len(words))
    # The second round finds passages that the wanted text has in another order.
    for shortest in (1, 5):
        for same in LCSseq.editops(ours, theirs).as_matching_blocks():
            if same.size >= shortest:
                found[same.a : same.a + same.size + _SHINGLE - 1] = 1
                ours[same.a : same.a + same.size] = [len(numbers)] * same.size
                theirs[same.b : same.b + same.size] = [len(numbers) + 1] * same.size
    return found
