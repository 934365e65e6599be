"""A trained parser, which completes drafts."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from threading import Lock
from typing import TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from annotator.discourse.blocks import NOBODY, Block, Origins, bare, kept, texts_of
from annotator.discourse.layout import Layout
from annotator.learning.weights import pack, unpack
from annotator.parsing.tree.decisions import Decisions, decisions_of
from annotator.parsing.tree.decoding import Outcome, confidences, decode
from annotator.parsing.tree.model import KIND, VERSION, Model
from annotator.parsing.tree.page import Page
from annotator.parsing.tree.reading import Reading

_CACHED_BLOCKS = 8_000
_COMPARED_BLOCKS = 5

Value = TypeVar("Value")


class Alternatives(msgspec.Struct, frozen=True):
    """Each field's three likeliest values, with their probabilities. Relations are of the suggested edges."""

    parents: list[tuple[int, float]]
    parent_relations: list[tuple[str, float]]
    siblings: list[tuple[int, float]]
    sibling_relations: list[tuple[str, float]]


class Parser:
    """Thread-safe. It remembers its reading of recent pages, so that a re-parse is quick."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._readings: OrderedDict[bytes, Reading] = OrderedDict()
        self._lock = Lock()

    @staticmethod
    @cache
    def bundled() -> "Parser":
        return Parser.from_bytes(files(__package__).joinpath("bundled.model").read_bytes())

    @staticmethod
    def from_bytes(data: bytes) -> "Parser":
        return Parser(unpack(data, Model, KIND, VERSION))

    def to_bytes(self) -> bytes:
        return pack(self.model, KIND, VERSION)

    @property
    def pages(self) -> list[str]:
        """The names of the pages that it was trained on."""
        return list(self.model.pages)

    def has_seen(self, tree: Sequence[Block]) -> bool:
        """Whether it was trained on the page of a standalone tree."""
        return not set(self.model.marks).isdisjoint(marks_of(tree)[:_COMPARED_BLOCKS])

    def complete(self, blocks: Sequence[Block], layout: Layout | None) -> list[Block]:
        """Decide every edge of a valid draft that is unreviewed or undecided, and keep all the others.

        If no tree has all the reviewed decisions, the block where they clash loses its own.
        """
        draft = kept(blocks)
        if not draft:
            return list(blocks)
        outcomes, decisions = self._decode(draft, layout)
        chances = confidences(outcomes, self.model.blends)
        ids = [NOBODY, *(block.id for block in draft)]
        done = {}
        for at, (block, outcome) in enumerate(zip(draft, outcomes, strict=True), 1):
            origins = _origins(block, at, decisions, outcome.parent, outcome.sibling)
            done[block.id] = replace(
                block,
                parent=ids[outcome.parent],
                parent_relation=outcome.parent_relation or None,
                sibling=ids[outcome.sibling],
                sibling_relation=outcome.sibling_relation or None,
                origins=origins,
                confidence=chances[at - 1],
            )
        return [done.get(block.id, block) for block in blocks]

    def alternatives(self, blocks: Sequence[Block], layout: Layout | None) -> dict[int, Alternatives]:
        """For each kept block of a valid draft, by id, what `complete` weighs for its four fields."""
        draft = kept(blocks)
        ids = [NOBODY, *(block.id for block in draft)]
        outcomes = self._decode(draft, layout)[0] if draft else []
        return {
            block.id: Alternatives(
                [(ids[at], chance) for at, chance in _likeliest(outcome.parents)],
                _likeliest(outcome.parent_relations) if outcome.parent else [],
                [(ids[at], chance) for at, chance in _likeliest(outcome.siblings)],
                _likeliest(outcome.sibling_relations) if outcome.sibling else [],
            )
            for block, outcome in zip(draft, outcomes, strict=True)
        }

    def _decode(self, draft: Sequence[Block], layout: Layout | None) -> tuple[list[Outcome], Decisions]:
        fixed, everything = decisions_of(draft), decisions_of(draft, suggestions_too=True)
        return decode(self._read(draft, layout), self.model.blends, fixed, everything)

    def _read(self, draft: Sequence[Block], layout: Layout | None) -> Reading:
        key = blake2b(msgspec.msgpack.encode((layout, [(b.ranges, b.content) for b in draft]))).digest()
        with self._lock:
            reading = self._readings.get(key)
        reading = reading or Reading(Page(draft, layout), self.model.scorers)
        with self._lock:
            self._readings[key] = reading
            self._readings.move_to_end(key)
            while (
                len(self._readings) > 1 and sum(r.page.size for r in self._readings.values()) > _CACHED_BLOCKS
            ):
                self._readings.popitem(last=False)
        return reading


def marks_of(tree: Sequence[Block]) -> list[int]:
    """Checksums of a standalone tree's blocks of text, the longest first."""
    texts = map(bare, texts_of(tree))
    return [crc32(text.encode()) for text in sorted(texts, key=len, reverse=True)]


def _likeliest(chances: dict[Value, float]) -> list[tuple[Value, float]]:
    return sorted(chances.items(), key=lambda pair: -pair[1])[:3]


def _origins(block: Block, at: int, decisions: Decisions, parent: int, sibling: int) -> Origins:
    """Whatever the parser chose is unreviewed. Having no relation for want of an edge is not its choice."""
    stays = {
        "parent": at in decisions.parents,
        "sibling": at in decisions.siblings,
        "parent_relation": at in decisions.parent_relations or not (parent or block.parent_relation),
        "sibling_relation": at in decisions.sibling_relations or not (sibling or block.sibling_relation),
    }
    return replace(block.origins, **{field: "unreviewed" for field, same in stays.items() if not same})
