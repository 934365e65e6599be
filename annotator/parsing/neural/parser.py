"""A trained network as a parser: it decodes around fixed decisions, and keeps the schema's rules."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import torch
from msgspec.structs import replace
from torch import Tensor

from annotator.discourse.blocks import Block, content_of
from annotator.discourse.layout import Layout
from annotator.learning.encoder import Encoder
from annotator.parsing.neural import files
from annotator.parsing.neural.blocks import MOST_BLOCKS, paths_of, text_of
from annotator.parsing.neural.network import Card, Network
from annotator.parsing.tree.decisions import Decisions
from annotator.parsing.tree.decoding import Outcome
from annotator.parsing.tree.parser import Parser, Readings
from annotator.parsing.tree.settling import settle

_MOST_CARRIED = 50
_ALTERNATIVES = 8


class _Attached(NamedTuple):
    """One block after the first stage."""

    parent: int
    chances: dict[int, float]
    relation_scores: Tensor
    vector: Tensor


class NeuralParser(Parser):
    def __init__(self, card: Card, network: Network, encoder: Encoder | None) -> None:
        super().__init__(card.pages, card.marks)
        self.card, self._network, self._encoder = card, network, encoder
        self._readings = Readings(self._read)
        self.keeps_vectors = False
        """Whether a frozen encoder's vectors go through the cache on disk, for pages that many runs parse."""

    @staticmethod
    def unpacked(data: bytes, *, offline: bool) -> "NeuralParser":
        return NeuralParser(*files.unpack(data, offline=offline))

    def to_bytes(self) -> bytes:
        return files.pack(self.card, self._network, self._encoder)

    def _read(self, draft: Sequence[Block], layout: Layout | None) -> tuple[Tensor, Tensor]:
        contents = [content_of(block, layout) for block in draft]
        if not self._encoder:
            return torch.empty(len(draft), 0), paths_of(contents)
        encode = self._encoder.kept_vectors if self.keeps_vectors else self._encoder.vectors
        return encode(list(map(text_of, contents))), paths_of(contents)

    def _decode(
        self, draft: Sequence[Block], layout: Layout | None, fixed: Decisions, standing: Decisions
    ) -> tuple[list[Outcome], Decisions]:
        with torch.no_grad():
            reading = self._readings.of(draft, layout)
            attached = self._attach(*reading, fixed)
            moves, fixed = settle([0, *(each.parent for each in attached)], fixed, standing)
            settled = {at: parent for at, parent, _ in moves}
            if list(settled.values()) != [each.parent for each in attached]:
                # Relations must be of the edges that the tree has, not of those that were mended.
                attached = self._attach(*reading, replace(fixed, parents=settled))
            vectors = torch.stack([each.vector for each in attached])
            sideways = self._network.siblings(vectors, vectors[[sibling - 1 for _, _, sibling in moves]])
        outcomes, last_child, (implied, _) = [], dict[int, int](), fixed.implied()
        for (at, parent, sibling), found, scores in zip(moves, attached, sideways, strict=True):
            up = _named(self.card.parent_names, found.relation_scores, fixed.parent_relations.get(at), parent)
            across = _named(self.card.sibling_names, scores, fixed.sibling_relations.get(at), sibling)
            parents = {parent: 1.0} if at in implied or fixed.siblings.get(at) else found.chances
            siblings = {sibling: 1.0} if at in fixed.siblings else _sibling_chances(parents, last_child)
            best = (max(names, key=names.__getitem__) for names in (up, across))
            outcomes.append(Outcome(parent, sibling, next(best), next(best), parents, siblings, up, across))
            last_child[parent] = at
        return outcomes, fixed

    def _confidences(self, outcomes: Sequence[Outcome]) -> list[float]:
        """The network's own probabilities, which are not calibrated."""
        return [round(prod(each.chances()), 3) for each in outcomes]

    def _attach(self, texts: Tensor, paths: Tensor, fixed: Decisions) -> list[_Attached]:
        """A long page is read in stretches. Each begins with the ancestors that the one before left open."""
        parents, _ = fixed.implied()
        names = {name: number for number, name in enumerate(self.card.parent_names)}
        relations = {at: names[name] for at, name in fixed.parent_relations.items() if name in names}
        done: list[_Attached] = []
        while (start := len(done) + 1) <= fixed.size:
            carried = list(_ancestors(done))[:_MOST_CARRIED][::-1]
            stretch = [0, *carried, *range(start, min(start + MOST_BLOCKS - len(carried), fixed.size + 1))]
            places, rows = {at: place for place, at in enumerate(stretch)}, [at - 1 for at in stretch[1:]]
            ends = parents | {at: done[at - 1].parent for at in carried}
            [blocks] = self._network.blocks([(texts[rows], paths[rows])])
            guess = self._network.parents.decode(
                blocks,
                {places[at]: places.get(ends[at], 0) for at in stretch if at in ends},
                {places[at]: relations[at] for at in stretch if at in relations},
            )
            chances, likeliest = guess.parent_chances.topk(min(_ALTERNATIVES, len(stretch)))
            for row in range(len(carried), len(rows)):
                pairs = zip(likeliest[row].tolist(), chances[row].tolist(), strict=True)
                ranked = {stretch[place]: chance for place, chance in pairs if chance}
                parent = parents.get(stretch[row + 1], stretch[guess.parents[row]])
                done.append(_Attached(parent, ranked, guess.relation_scores[row], blocks[row + 1]))
        return done


def _ancestors(done: list[_Attached]) -> Iterator[int]:
    """The last block, and those above it."""
    at = len(done)
    while at:
        yield at
        at = done[at - 1].parent


def _named(names: list[str], scores: Tensor, fixed: str | None, end: int) -> dict[str, float]:
    if fixed or not end:
        return {fixed or "": 1.0}
    return dict(zip(names, scores.softmax(-1).tolist(), strict=True))


def _sibling_chances(parents: dict[int, float], last_child: dict[int, int]) -> dict[int, float]:
    chances: dict[int, float] = {}
    for parent, chance in parents.items():
        sibling = last_child.get(parent, 0)
        chances[sibling] = chances.get(sibling, 0) + chance
    return chances
