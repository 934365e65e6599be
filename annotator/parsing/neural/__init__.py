"""The paper's five neural parsers. docs/baselines.md describes them. This file imports no PyTorch."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from annotator.learning import extra
from annotator.parsing.neural.settings import ARCHITECTURES, Settings
from annotator.parsing.tree import Example, Parser

if TYPE_CHECKING:
    from annotator.parsing.neural.parser import NeuralParser

__all__ = ["ARCHITECTURES", "Settings", "encode", "is_model", "load", "train"]


def is_model(data: bytes) -> bool:
    """Whether it begins as safetensors does, with a length and then JSON."""
    return data[8:10] == b'{"' and data[5:8] == bytes(3)


def load(data: bytes, *, offline: bool) -> Parser:
    extra.require()
    from annotator.parsing.neural.parser import NeuralParser

    return NeuralParser.unpacked(data, offline=offline)


def train(
    examples: Sequence[Example],
    settings: Settings,
    *,
    offline: bool = False,
    tell: Callable[[str], None] = lambda _: None,
) -> "NeuralParser":
    """On a CPU, the same examples and settings give the same parser. `tell` hears of its progress."""
    extra.require()
    from annotator.parsing.neural import training

    return training.train(examples, settings, offline, tell)


def encode(examples: Sequence[Example], settings: Settings, *, offline: bool = False) -> None:
    """Load the encoder and fill its cache, as training would first do."""
    extra.require()
    from annotator.parsing.neural import training

    training.encode(examples, settings, offline)
