"""What a parser's weight file holds."""

from msgspec import Struct

from annotator.learning.boosting import Forest
from annotator.learning.hashing import TokenModel

KIND = "parser"
VERSION = 1


class Scorers(Struct, frozen=True):
    """The models that read the page. None of them sees a decision."""

    parent_names: list[str]
    sibling_names: list[str]
    words: TokenModel
    moves: Forest
    parent_relations: Forest
    sibling_relations: Forest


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
