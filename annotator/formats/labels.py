"""labels.json: the relations that a dataset is labelled with."""

from pathlib import Path

import msgspec

from annotator.discourse.errors import InputError, naming
from annotator.discourse.schema import Schema

FILE = "labels.json"
_DEEPEST = 4
"""A document lies at most this far below it, as in overlap/<person>/<split>/."""


def serialise(schema: Schema) -> bytes:
    relations = {"parent_relations": schema.parent_relations, "sibling_relations": schema.sibling_relations}
    return msgspec.json.format(msgspec.json.encode(relations), indent=1) + b"\n"


def near(path: Path) -> Schema | None:
    """The labels of the export that a file or folder is part of."""
    for folder in (path, *path.absolute().parents[:_DEEPEST]):
        if (file := folder / FILE).is_file() and (folder / "manifest.json").is_file():
            with naming(file):
                try:
                    return msgspec.json.decode(file.read_bytes(), type=Schema)
                except (ValueError, RecursionError, msgspec.DecodeError) as error:
                    raise InputError("it is damaged ({detail})", detail=error) from error
    return None
