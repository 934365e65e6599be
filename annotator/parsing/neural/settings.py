"""How a neural parser is built and trained."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

Architecture = Literal["node-based", "deep-seq", "put-or-skip", "ssagnn", "damt"]
ARCHITECTURES: tuple[Architecture, ...] = get_args(Architecture)
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    architecture: Architecture = "node-based"
    encoder: str = ENCODER
    """A Hugging Face model's name, or a folder."""
    fine_tune: bool = False
    text: bool = True
    xpath: Literal["rnn", "ffn", "none"] = "ffn"
    join: Literal["concatenate", "linear"] = "concatenate"
    """How a block's XPath joins its text."""
    context: Literal["gru", "transformer", "none"] = "gru"
    """The global encoder."""
    classifier: Literal["biaffine", "mlp"] = "biaffine"
    sibling_loss: bool = True
    width: Annotated[int, Meta(ge=16, le=1024, multiple_of=16)] = 128
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.3
    epochs: Annotated[int, Meta(ge=1, le=10_000)] = 30
    rate: Annotated[float, Meta(gt=0, le=1)] = 0.003
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0
