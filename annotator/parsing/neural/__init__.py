"""The paper's five neural parsers. docs/baselines.md describes them. This file imports no PyTorch."""

from collections.abc import Callable, Sequence

from annotator.learning import extra
from annotator.parsing.neural.settings import ARCHITECTURES, Settings
from annotator.parsing.tree import Example, Parser

__all__ = ["ARCHITECTURES", "Settings", "is_model", "load", "train"]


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
) -> Parser:
    """On a CPU, the same examples and settings give the same parser. `tell` hears of its progress."""
    extra.require()
    from annotator.parsing.neural import training

    return training.train(examples, settings, offline, tell)
