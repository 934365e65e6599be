"""A neural model's file: safetensors, with its card as JSON in the metadata."""

from copy import deepcopy

import msgspec
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import nn

from annotator.discourse.errors import InputError
from annotator.learning.encoder import Encoder, frozen
from annotator.parsing.neural.network import Card, Network

_KEY = "webdp neural parser"
_VERSION = 1


class _Header(msgspec.Struct):
    metadata: dict[str, str] = msgspec.field(name="__metadata__", default_factory=dict)


def pack(card: Card, network: Network, encoder: Encoder | None) -> bytes:
    weights = _stored(card, network, encoder).state_dict()
    metadata = {f"{_KEY} {_VERSION}": msgspec.json.encode(card).decode()}
    return safetensors.torch.save(
        {name: each.contiguous().clone() for name, each in weights.items()}, metadata
    )


def unpack(data: bytes, *, offline: bool) -> tuple[Card, Network, Encoder | None]:
    try:
        card = _card_in(data)
        weights = safetensors.torch.load(data)
        encoder = _encoder_for(card, offline)
        # A network on this device takes no memory, whatever sizes the card claims.
        with torch.device("meta"):
            shapes = {f"network.{name}": each.shape for name, each in Network(card).state_dict().items()}
        if any(
            weights[name].shape != shape or not weights[name].isfinite().all()
            for name, shape in shapes.items()
        ):
            raise InputError("This parser model is damaged.")
        network = Network(card).eval()
        _stored(card, network, encoder).load_state_dict(weights)
    except (msgspec.DecodeError, SafetensorError, KeyError, RuntimeError) as error:
        raise InputError("This parser model is damaged.") from error
    return card, network, encoder


def _card_in(data: bytes) -> Card:
    metadata = msgspec.json.decode(data[8 : 8 + int.from_bytes(data[:8], "little")], type=_Header).metadata
    if not any(name.startswith(_KEY) for name in metadata):
        raise InputError("This is not a parser model.")
    if (card := metadata.get(f"{_KEY} {_VERSION}")) is None:
        raise InputError("This parser model is from another version of the program. Train it again.")
    return msgspec.json.decode(card, type=Card)


def _encoder_for(card: Card, offline: bool) -> Encoder | None:
    if not card.settings.text:
        return None
    encoder = frozen(card.settings.encoder, offline)
    if encoder.fingerprint != card.encoder_fingerprint:
        raise InputError(
            "The encoder {name} is not the one that this model was trained with.", name=card.settings.encoder
        )
    return deepcopy(encoder) if card.settings.fine_tune else encoder


def _stored(card: Card, network: Network, encoder: Encoder | None) -> nn.Module:
    """A frozen encoder is only named."""
    return nn.ModuleDict(
        {"network": network} | ({"encoder": encoder} if encoder and card.settings.fine_tune else {})
    )
