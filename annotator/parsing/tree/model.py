"""What a parser's weight file holds."""

from msgspec import Struct

from annotator.learning.ensemble import Ensemble

KIND = "parser"
VERSION = 2


class Scorers(Struct, frozen=True):
    """The models that read the page. None of them sees a decision."""

    parent_names: list[str]
    sibling_names: list[str]
    moves: Ensemble
    parent_relations: Ensemble
    sibling_relations: Ensemble


class Blends(Struct, frozen=True):
    """How much each signal counts, learned on pages that the scorers had not seen."""

    moves: list[float]
    parent_relations: list[float]
    sibling_relations: list[float]
    confidence: list[float]


class Model(Struct, frozen=True):
    pages: list[str]
    scorers: Scorers
    blends: Blends
    marks: list[int] = []
    """A checksum of each page's longest block, by which the page is known under any name or cut."""
