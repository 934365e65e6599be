"""Trees in a compact form, so that thousands are read and compared at once."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from msgspec import Struct, msgpack

from annotator.discourse.blocks import NOBODY, Block, bare, content_of
from annotator.lazy import np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Numbers: TypeAlias = "NDArray[np.int64]"
Flags: TypeAlias = "NDArray[np.bool_]"

EDGES = ("subordinating", "coordinating")
NO_EDGE, LOST = -1, -2
"""In place of the number of an edge's other end. A lost end is no block's."""
_STORED = "<i4"
_WIDTH = 6


class Outline(Struct, frozen=True, array_like=True, gc=False):
    """A standalone tree. Blocks are numbered from 0."""

    text: str
    """A line for each block. A picture's is empty."""
    labels: list[str]
    numbers: bytes
    """For each block: its id, whether it is a picture, then each edge's end and place in `labels`."""

    @property
    def size(self) -> int:
        return len(self.numbers) // (_WIDTH * np.dtype(_STORED).itemsize)


class Line(NamedTuple):
    """One block of an outline. A relation is empty where there is none."""

    number: int
    id: int
    text: str
    picture: bool
    parent: int
    parent_relation: str
    sibling: int
    sibling_relation: str


def outline_of(tree: Sequence[Block]) -> Outline:
    places: dict[int | None, int] = {block.id: number for number, block in enumerate(tree)}
    places[NOBODY] = places[None] = NO_EDGE
    labels: dict[str | None, int] = {None: 0}
    texts, numbers = [], list[int]()
    for block in tree:
        content = block.content or content_of(block, None)
        texts.append("" if content.picture else content.text.replace("\n", " "))
        numbers += (
            block.id,
            content.picture,
            places.get(block.parent, LOST),
            labels.setdefault(block.parent_relation, len(labels)),
            places.get(block.sibling, LOST),
            labels.setdefault(block.sibling_relation, len(labels)),
        )
    return Outline("\n".join(texts), [name or "" for name in labels], np.array(numbers, _STORED).tobytes())


def lines_of(outline: Outline, renames: Mapping[str, str]) -> list[Line]:
    labels = [renames.get(name, name) for name in outline.labels]
    rows = zip(outline.text.split("\n"), rows_of(outline.numbers).tolist(), strict=False)
    return [
        Line(number, block_id, text, bool(picture), parent, labels[up], sibling, labels[along])
        for number, (text, (block_id, picture, parent, up, sibling, along)) in enumerate(rows)
    ]


def digest_of(outline: Outline, renames: Mapping[str, str]) -> bytes:
    """Two are equal where the trees score 100 against each other."""
    edges, labels = rows_of(outline.numbers)[:, 2:], [renames.get(name, name) for name in outline.labels]
    relations = [labels[at] for at in edges[:, 1::2].ravel().tolist()]
    tree = bare(outline.text.replace("\n", "\0")), edges[:, ::2].tobytes(), relations
    return blake2b(msgpack.encode(tree), digest_size=16).digest()


class Forest:
    """The blocks of many outlines, end to end. An edge's end is a place in the forest.

    A relation is its code in `codes`, which gains each label that it lacks.
    """

    def __init__(self, outlines: Sequence[Outline], codes: dict[str, int], renames: Mapping[str, str]):
        self.sizes = np.array([outline.size for outline in outlines], np.int64)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.tree = np.repeat(np.arange(len(outlines)), self.sizes)
        start = self.starts[self.tree]
        self.number = np.arange(len(self.tree)) - start

        names = [name for outline in outlines for name in outline.labels]
        known = {name: codes.setdefault(renames.get(name, name), len(codes)) for name in sorted(set(names))}
        coded = np.array([known[name] for name in names], np.int64)
        counts = np.array([len(outline.labels) for outline in outlines], np.int64)
        offset = (np.cumsum(counts) - counts)[self.tree]

        _, picture, parent, up, sibling, along = rows_of(b"".join(each.numbers for each in outlines)).T
        self.picture: Flags = picture > 0
        self.ends: dict[str, Numbers] = {}
        self.relations: dict[str, Numbers] = {}
        for edge, end, label in zip(EDGES, (parent, sibling), (up, along), strict=True):
            self.ends[edge] = np.where(end < 0, end, end + start)
            self.relations[edge] = coded[offset + label]


def pick(values: Numbers, places: Numbers, otherwise: int) -> Numbers:
    """The values at some places, of which a negative one is nowhere."""
    return np.append(values, otherwise)[np.maximum(places, -1)]


def rows_of(numbers: bytes) -> "NDArray[np.int32]":
    return np.frombuffer(numbers, _STORED).reshape(-1, _WIDTH)
