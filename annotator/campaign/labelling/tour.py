"""The tour's page. Its suggestions have one fault for each lesson, and nothing done to it is stored."""

from collections.abc import Callable
from typing import NamedTuple

from annotator.discourse.blocks import NOBODY, Block

# Tag, text, parent, its relation, sibling, its relation, confidence. static/editor/tour.js knows them by id.
_LINES = (
    ("h1", "Night ferry returns in May", NOBODY, None, NOBODY, None, 0.99),
    ("p", "From 3 May a boat leaves the quay at eleven.", 1, "Elaboration", NOBODY, None, 0.94),
    ("h2", "Remember to bring:", 1, "Elaboration", 2, "Narration", 0.88),
    ("li", "A warm coat", 3, "Caption", NOBODY, None, 0.41),
    ("li", "Your ticket", 1, "Attribute", 3, "List", 0.52),
    ("aside", "Share this story", 1, "Elaboration", 5, "Break", 0.35),
    ("p", "The crossing takes forty minutes,", 1, "Elaboration", 6, "Narration", 0.81),
    ("p", "and the café stays open.", 1, "Elaboration", 7, "Narration", 0.63),
    ("p", "Bicycles travel free.", 1, "Elaboration", 8, "Narration", 0.92),
    ("p", "The first boat back is at six.", 1, "Elaboration", 9, "Narration", 0.9),
)


class PracticePage(NamedTuple):
    title: str
    elements: list[tuple[str, str]]
    stream: str
    blocks: list[Block]
    runs: list[tuple[int, int, int]]
    """The body holds just the elements, each followed in document order by its one text node."""


def page(translate: Callable[[str], str]) -> PracticePage:
    elements = [(tag, translate(text)) for tag, text, *_ in _LINES]
    stream = "\n".join(text for _, text in elements)
    spans = [(stream.index(text), stream.index(text) + len(text)) for _, text in elements]
    blocks = [
        Block(
            at + 1,
            (spans[at],),
            parent=parent,
            parent_relation=parent_relation,
            sibling=sibling,
            sibling_relation=sibling_relation,
            confidence=confidence,
        )
        for at, (_, _, parent, parent_relation, sibling, sibling_relation, confidence) in enumerate(_LINES)
    ]
    runs = [(*span, 2 * at + 1) for at, span in enumerate(spans)]
    return PracticePage(elements[0][1], elements, stream, blocks, runs)
