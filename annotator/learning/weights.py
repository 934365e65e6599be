"""Weight files: a line that names the kind of model, then the model as compressed MessagePack.

Reading one runs no code from it, and checks every field's type.
"""

import zlib
from typing import TypeVar

import msgspec

from annotator.discourse.errors import InputError

Model = TypeVar("Model", bound=msgspec.Struct)

MAX_UNPACKED_BYTES = 256 * 2**20


def pack(model: msgspec.Struct, kind: str, version: int) -> bytes:
    """Raise `version` whenever the model's features change, so that older files are refused."""
    return f"webdp {kind} {version}\n".encode() + zlib.compress(msgspec.msgpack.encode(model))


def unpack(data: bytes, model: type[Model], kind: str, version: int) -> Model:
    header, _, body = data.partition(b"\n")
    if not header.startswith(f"webdp {kind} ".encode()):
        raise InputError(f"This is not a {kind} model.")
    if header != f"webdp {kind} {version}".encode():
        raise InputError(f"This {kind} model is from another version of the program. Train it again.")
    stream = zlib.decompressobj()
    try:
        unpacked = stream.decompress(body, MAX_UNPACKED_BYTES)
        if not stream.eof:
            raise InputError(f"This {kind} model is cut short or too large.")
        return msgspec.msgpack.decode(unpacked, type=model)
    except (zlib.error, msgspec.DecodeError) as error:
        raise InputError(f"This {kind} model is damaged.") from error
