"""JSON Schemas of structs, with the names and notes that a reader needs."""

import ast
import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, get_origin

import msgspec

Schema = dict[str, Any]
REFERENCE = "#/components/schemas/"


def components(shapes: Sequence[Any]) -> tuple[dict[Any, Schema], dict[str, Schema]]:
    """The schema of each shape, and the named ones that they refer to."""
    schemas, named = msgspec.json.schema_components(shapes, ref_template=REFERENCE + "{name}")
    structs = list(dict.fromkeys(_structs(msgspec.inspect.multi_type_info(shapes), set())))
    for struct, reference in zip(
        structs, msgspec.json.schema_components(structs, ref_template="{name}")[0], strict=True
    ):
        schema = named[reference["$ref"]]
        schema.pop("title", None)
        for name, note in _notes(get_origin(struct) or struct).items():
            schema["properties"][name]["description"] = note
    text = msgspec.json.encode([schemas, named]).decode()
    for name, schema in named.items():
        plain = _plain(name)
        if "Paged" in name:
            plain = "Paged" + _plain(schema["properties"]["items"]["items"]["$ref"].removeprefix(REFERENCE))
        text = text.replace(f'"{name}":{{', f'"{plain}":{{').replace(f'/{name}"', f'/{plain}"')
    schemas, named = msgspec.json.decode(text)
    return dict(zip(shapes, schemas, strict=True)), named


def _plain(name: str) -> str:
    """msgspec tells namesakes apart by their whole paths, of which the last module is enough."""
    name = re.sub(r"annotator(?:(?:\.|__)([a-z_]+?))+(?:\.|__)(?=[A-Z])", lambda m: m[1].title(), name)
    return re.sub(r"[\W_]", "", name)


def _structs(found: Any, seen: set[int]) -> Iterator[Any]:
    if id(found) in seen:
        return
    seen.add(id(found))
    if isinstance(found, msgspec.inspect.StructType):
        yield found.cls
    if isinstance(found, msgspec.Struct):
        for name in found.__struct_fields__:
            yield from _structs(getattr(found, name), seen)
    elif isinstance(found, tuple):
        for part in found:
            yield from _structs(part, seen)


@cache
def _notes(struct: type) -> dict[str, str]:
    """The string that follows each field in the source."""
    notes = {}
    for owner in struct.__mro__:
        for node in _source(owner.__module__) if owner.__module__.startswith("annotator.") else ():
            if isinstance(node, ast.ClassDef) and node.name == owner.__name__:
                for pair in pairwise(node.body):
                    match pair:
                        case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(note))):
                            notes[name] = " ".join(note.split())
    return notes


@cache
def _source(module: str) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(sys.modules[module])).body
