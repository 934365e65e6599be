"""A whole network: the block encoder, an architecture's first stage, and the classifier of siblings."""

from collections.abc import Callable

from msgspec import Struct
from torch import nn

from annotator.parsing.neural.blocks import BlockEncoder
from annotator.parsing.neural.damt import Damt
from annotator.parsing.neural.deep_seq import DeepSeq
from annotator.parsing.neural.node_based import NodeBased
from annotator.parsing.neural.pairs import PairClassifier
from annotator.parsing.neural.put_or_skip import PutOrSkip
from annotator.parsing.neural.settings import Architecture, Settings
from annotator.parsing.neural.ssagnn import Ssagnn
from annotator.parsing.neural.stage import FirstStage

_FIRST_STAGES: dict[Architecture, Callable[[Settings, int], FirstStage]] = {
    "node-based": NodeBased,
    "deep-seq": DeepSeq,
    "put-or-skip": PutOrSkip,
    "ssagnn": Ssagnn,
    "damt": Damt,
}


class Card(Struct, frozen=True):
    """All that a model's file holds besides weights."""

    settings: Settings
    encoder_fingerprint: str
    text_width: int
    parent_names: list[str]
    sibling_names: list[str]
    pages: list[str]
    marks: list[int]


class Network(nn.Module):
    def __init__(self, card: Card) -> None:
        super().__init__()
        settings = card.settings
        self.blocks = BlockEncoder(settings, card.text_width)
        self.parents = _FIRST_STAGES[settings.architecture](settings, len(card.parent_names))
        self.siblings = PairClassifier(settings, len(card.sibling_names))
