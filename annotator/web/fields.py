"""Reading a form or a query string as one of the services' structs."""

import re
from collections.abc import Mapping
from typing import TypeVar

import msgspec

from annotator.discourse.errors import InputError

_S = TypeVar("_S", bound=msgspec.Struct)


def read(shape: type[_S], fields: Mapping[str, str], **given: object) -> _S:
    """Empty fields keep their defaults, and those that the struct lacks are passed over."""
    values = {name: fields[name] for name in shape.__struct_fields__ if fields.get(name)}
    try:
        return msgspec.convert(values | given, shape, strict=False)
    except msgspec.ValidationError as error:
        field = re.findall(r"(\w+)`", str(error))[-1]
        value = str(values.get(field, ""))[:40]
        raise InputError("“{value}” is not a valid value for {field}.", value=value, field=field) from error
