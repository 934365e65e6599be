"""A view under /api says in its annotations what it takes and gives, for checks and for OpenAPI.

`body` is the JSON body, `files` are uploads, any other struct is read from the query string, and the rest
comes from the path. It returns a struct, None, or a response that is annotated with its media types.
"""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, NamedTuple

from flask import Response, request
from msgspec import Struct

from annotator.discourse.errors import InputError
from annotator.web import fields
from annotator.web.errors import json_response

PROJECT = "/api/projects/<int:project_id>"
PAGE = f"{PROJECT}/pages/<int:page_id>"
Zip = Annotated[Response, "application/zip"]


class Shape(Struct, frozen=True, forbid_unknown_fields=True):
    """What a request may hold. A mistyped field is refused, never passed over."""


class Call(NamedTuple):
    queries: dict[str, type[Struct]]
    body: Any
    has_files: bool
    answer: Any
    about: str


def call(view: Callable[..., Any]) -> Callable[..., Response]:
    taken = dict(view.__annotations__)
    answer, body, files = taken.pop("return"), taken.pop("body", None), taken.pop("files", None)
    queries = {name: shape for name, shape in taken.items() if issubclass(shape, Struct)}
    known = {field for shape in queries.values() for field in shape.__struct_fields__}
    known.add("ticket")  # `access` reads it.

    @wraps(view)
    def checked(**given: Any) -> Response:
        if unknown := request.args.keys() - known:
            raise InputError("This call has no parameter “{name}”.", name=min(unknown)[:40])
        given |= {name: fields.read(shape, request.args) for name, shape in queries.items()}
        if body:
            given["body"] = fields.body(body)
        fields.check_text(given)
        if files:
            if strays := {*request.form, *request.files} - {"files"}:
                raise InputError(
                    "Send files in the field `files`, and options in the query string: not as “{name}”.",
                    name=min(strays)[:40],
                )
            given["files"] = fields.files()
        found = view(**given)
        return found if isinstance(found, Response) else json_response({} if found is None else found)

    checked.__dict__["call"] = Call(queries, body, bool(files), answer, view.__doc__ or "")
    return checked
