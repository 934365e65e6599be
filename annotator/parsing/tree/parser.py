"""What every trained parser does: it completes drafts."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from threading import Lock
from typing import TYPE_CHECKING, Generic, TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from annotator.discourse.blocks import NOBODY, Block, Origins, bare, kept, texts_of
from annotator.discourse.layout import Layout
from annotator.parsing.tree.decisions import Decisions, decisions_of
from annotator.parsing.tree.decoding import Outcome

if TYPE_CHECKING:
    from annotator.parsing.tree.boosted import BoostedParser

_CACHED_BLOCKS = 8_000
_COMPARED_BLOCKS = 5

Value = TypeVar("Value")


class Alternatives(msgspec.Struct, frozen=True):
    """Each field's three likeliest values, with their probabilities. Relations are of the suggested edges."""

    parents: list[tuple[int, float]]
    parent_relations: list[tuple[str, float]]
    siblings: list[tuple[int, float]]
    sibling_relations: list[tuple[str, float]]


class Parser(ABC):
    """Thread-safe."""

    def __init__(self, pages: list[str], marks: list[int]) -> None:
        self.pages = pages
        """The names of the pages that it was trained on."""
        self._marks = frozenset(marks)

    @staticmethod
    @cache
    def bundled() -> "BoostedParser":
        from annotator.parsing.tree.boosted import BoostedParser

        return BoostedParser.unpacked(files(__package__).joinpath("bundled.model").read_bytes())

    @staticmethod
    def from_bytes(data: bytes, *, offline: bool = True) -> "Parser":
        """A model of any architecture. Unless `offline`, an encoder that it needs may be downloaded."""
        from annotator.parsing import neural
        from annotator.parsing.tree.boosted import BoostedParser

        return neural.load(data, offline=offline) if neural.is_model(data) else BoostedParser.unpacked(data)

    @abstractmethod
    def to_bytes(self) -> bytes: ...

    @abstractmethod
    def _decode(
        self, draft: Sequence[Block], layout: Layout | None, fixed: Decisions, standing: Decisions
    ) -> tuple[list[Outcome], Decisions]:
        """An outcome for each block, and those of the fixed decisions that were kept.

        `standing` is all that the draft has, suggestions too.
        """

    @abstractmethod
    def _confidences(self, outcomes: Sequence[Outcome]) -> list[float]: ...

    def has_seen(self, tree: Sequence[Block]) -> bool:
        """Whether it was trained on the page of a standalone tree."""
        return not self._marks.isdisjoint(marks_of(tree)[:_COMPARED_BLOCKS])

    def complete(self, blocks: Sequence[Block], layout: Layout | None) -> list[Block]:
        """Decide every edge of a valid draft that is unreviewed or undecided, and keep all the others.

        If no tree has all the reviewed decisions, the block where they clash loses its own.
        """
        draft = kept(blocks)
        if not draft:
            return list(blocks)
        outcomes, decisions = self._parse(draft, layout)
        chances = self._confidences(outcomes)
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
        outcomes = self._parse(draft, layout)[0] if draft else []
        return {
            block.id: Alternatives(
                [(ids[at], chance) for at, chance in _likeliest(outcome.parents)],
                _likeliest(outcome.parent_relations) if outcome.parent else [],
                [(ids[at], chance) for at, chance in _likeliest(outcome.siblings)],
                _likeliest(outcome.sibling_relations) if outcome.sibling else [],
            )
            for block, outcome in zip(draft, outcomes, strict=True)
        }

    def _parse(self, draft: Sequence[Block], layout: Layout | None) -> tuple[list[Outcome], Decisions]:
        return self._decode(draft, layout, decisions_of(draft), decisions_of(draft, suggestions_too=True))


class Readings(Generic[Value]):
    """What a parser has made of recent pages apart from any decision, so that a re-parse is quick."""

    def __init__(self, read: Callable[[Sequence[Block], Layout | None], Value]) -> None:
        self._read = read
        self._kept: OrderedDict[bytes, tuple[int, Value]] = OrderedDict()
        self._lock = Lock()

    def of(self, draft: Sequence[Block], layout: Layout | None) -> Value:
        key = blake2b(msgspec.msgpack.encode((layout, [(b.ranges, b.content) for b in draft]))).digest()
        with self._lock:
            found = self._kept.get(key)
        found = found or (len(draft), self._read(draft, layout))
        with self._lock:
            self._kept[key] = found
            self._kept.move_to_end(key)
            while len(self._kept) > 1 and sum(size for size, _ in self._kept.values()) > _CACHED_BLOCKS:
                self._kept.popitem(last=False)
        return found[1]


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
