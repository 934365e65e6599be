"""The OpenAPI 3.1 document, made from the views' annotations and the table of permissions."""

import re
import sys
from typing import Annotated, Any, get_args, get_origin

from flask import Flask
from werkzeug.routing import Rule

from annotator.web import access
from annotator.web.api.schemas import REFERENCE, Schema, components
from annotator.web.calls import Call
from annotator.web.errors import Failure

_ABOUT = (
    "Send a token as `Authorization: Bearer TOKEN`. It can do what its owner can. "
    "A list answers with `items`, and a `next` to send back as `cursor` until it is null. "
    "Every refusal is a `Failure`, whose `error.code` is stable."
)
_WHO = {
    access.Who.SIGNED_IN: "any account",
    access.Who.MEMBER: "any member",
    access.Who.ADJUDICATOR: "adjudicator or lead",
    access.Who.LEAD: "lead",
    access.Who.OWNER: "owner",
}
_VARIABLE = re.compile(r"<(?:(\w+)[^:>]*:)?(\w+)>")
_ID = {"type": "integer", "minimum": 1, "maximum": access.LARGEST_ID}
_FILE = {"type": "string", "format": "binary"}
_FILES = {
    "type": "object",
    "properties": {"files": {"type": "array", "items": _FILE, "minItems": 1}},
    "required": ["files"],
}


def document(app: Flask) -> dict[str, Any]:
    calls: list[tuple[Rule, Call]] = [
        (rule, call)
        for rule in app.url_map.iter_rules()
        if (call := getattr(app.view_functions[rule.endpoint], "call", None))
    ]
    calls.sort(key=lambda each: not each[0].endpoint.startswith("api."))
    shapes = [shape for _, call in calls for shape in (*call.queries.values(), call.body, call.answer)]
    schemas, named = components([Failure, *dict.fromkeys(s for s in shapes if s and not _media(s))])
    paths: dict[str, dict[str, Any]] = {}
    tags = {}
    for rule, call in calls:
        [method] = (rule.methods or set()) - {"HEAD", "OPTIONS"}
        operation = _operation(rule, call, schemas, named)
        paths.setdefault(_VARIABLE.sub(r"{\2}", rule.rule), {})[method.lower()] = operation
        tags[operation["tags"][0]] = sys.modules[app.view_functions[rule.endpoint].__module__].__doc__
    mentioned = repr((paths, named))
    return {
        "openapi": "3.1.0",
        "info": {"title": "WebDP annotator", "version": "1", "description": _ABOUT},
        "tags": [{"name": name, "description": about} for name, about in tags.items()],
        "paths": paths,
        "security": [{"token": []}],
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {"Failure": {"description": "A refusal.", "content": _json(schemas[Failure])}},
            "schemas": {
                name: named[name] for name in sorted(named) if name == "Failure" or f"/{name}'" in mentioned
            },
        },
    }


def _operation(
    rule: Rule, call: Call, schemas: dict[Any, Schema], named: dict[str, Schema]
) -> dict[str, Any]:
    *_, area, name = rule.endpoint.split(".")
    summary, _, more = " ".join(call.about.split()).partition(". ")
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": _ID if kind else {"type": "string"}}
        for kind, name in _VARIABLE.findall(rule.rule)
    ]
    for shape in call.queries.values():
        parameters += _query(named[schemas[shape]["$ref"].removeprefix(REFERENCE)])
    files: Schema = {media: {} for media in _media(call.answer)}
    answer = files or _json(schemas[call.answer] if call.answer else {"type": "object"})
    operation = {
        "operationId": f"{area}_{name}",
        "tags": [area],
        "summary": summary.removesuffix("."),
        "description": more,
        "x-who": _WHO[access.who_may_use(rule.endpoint) or access.Who.OWNER],
        "parameters": parameters,
        "responses": {
            "200": {"description": "Done.", "content": answer},
            **{span: {"$ref": "#/components/responses/Failure"} for span in ("4XX", "5XX")},
        },
    }
    if call.body or call.has_files:
        content = _json(schemas[call.body]) if call.body else {"multipart/form-data": {"schema": _FILES}}
        operation["requestBody"] = {"required": True, "content": content}
    return operation


def _query(struct: Schema) -> list[dict[str, Any]]:
    """A query string has no null: the parameter is left out."""
    found = []
    for name, schema in struct["properties"].items():
        if "anyOf" in schema:
            plain = next(choice for choice in schema["anyOf"] if choice != {"type": "null"})
        else:
            plain = {key: value for key, value in schema.items() if key != "description"}
        given = {"name": name, "in": "query", "required": name in struct["required"], "schema": plain}
        found.append({**given, "description": schema.get("description", "")})
    return found


def _media(shape: Any) -> tuple[str, ...]:
    return get_args(shape)[1:] if get_origin(shape) is Annotated else ()


def _json(schema: Schema) -> Schema:
    return {"application/json": {"schema": schema}}
