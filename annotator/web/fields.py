"""Reading what a request holds: a form, a query string or JSON."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

import msgspec
from flask import request

from annotator.capture.limits import MEGABYTE
from annotator.discourse.blocks import Block
from annotator.discourse.errors import InputError
from annotator.web.language import t

_S = TypeVar("_S", bound=msgspec.Struct)
_B = TypeVar("_B")
Number = TypeVar("Number", int, float)
_BODY_BYTES = 30 * MEGABYTE
_QUOTED = 40


def read(shape: type[_S], fields: Mapping[str, str], **given: object) -> _S:
    """Empty fields keep their defaults, and those that the struct lacks are passed over."""
    values = {name: fields[name] for name in shape.__struct_fields__ if fields.get(name)} | given
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        field = re.findall(r"(\w+)`", str(error))[-1]
        if field not in values:
            raise InputError("Give a value for {field}.", field=field) from error
        value = str(values[field])[:_QUOTED]
        raise InputError("“{value}” is not a valid value for {field}.", value=value, field=field) from error


def body(shape: type[_B]) -> _B:
    request.max_content_length = _BODY_BYTES
    if not (sent := request.get_data()):
        raise InputError("This call takes a JSON object as its body, even if it is empty.")
    try:
        return msgspec.json.decode(sent, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(t("The request is malformed: {cause}.", cause=error)) from error


def files() -> list[tuple[str, bytes]]:
    """The name and content of each upload in the field `files`."""
    return [(file.filename, file.read()) for file in request.files.getlist("files") if file.filename]


def check_text(value: object) -> None:
    """PostgreSQL cannot store or compare NUL. Blocks are stored packed, and may hold anything."""
    match value:
        case str() if "\0" in value:
            raise InputError("Text cannot hold the character NUL.")
        case Block() | [Block(), *_]:
            return
        case msgspec.Struct():
            check_text(msgspec.structs.astuple(value))
        case dict():
            check_text([*value.items()])
        case [*parts]:
            for part in parts:
                check_text(part)


def number(field: str, kind: Callable[[str], Number], default: Number) -> Number:
    """The default stands for an empty field, never for a mistyped one."""
    given = optional_number(field, kind)
    return default if given is None else given


def optional_number(field: str, kind: Callable[[str], Number]) -> Number | None:
    return _parsed(text, kind) if (text := request.values.get(field, "").strip()) else None


def ids(field: str) -> list[int]:
    return [_parsed(text, int) for text in request.values.getlist(field)]


def _parsed(text: str, kind: Callable[[str], Number]) -> Number:
    try:
        return kind(text)
    except ValueError:
        if kind is int:
            raise InputError("“{text}” is not a whole number.", text=text[:_QUOTED]) from None
        raise InputError("“{text}” is not a number.", text=text[:_QUOTED]) from None
