"""An archive's values must keep the rules that the same values keep when they are made here."""

import zlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.discourse.blocks import Block
from annotator.discourse.errors import InputError, naming
from annotator.discourse.layout import Layout
from annotator.discourse.relabelling import relabelled
from annotator.discourse.rules import check_draft
from annotator.discourse.schema import Schema
from annotator.store import blobs
from annotator.store.models import Annotation, Page, Project, Revision

_LARGEST = 2**31
_MOST_VALUES = 3_000_000
_SIGNED = ("seed", "position")


def is_too_intricate(json: bytes) -> bool:
    """Each list and object takes far more memory than the few bytes that write it."""
    return json.count(b"{") + json.count(b"[") > _MOST_VALUES


def unfit_column(row: dict[str, Any]) -> str | None:
    """A column whose value has the right type, but could not have been stored."""
    return next((name for name, value in row.items() if not _fits(name, value)), None)


def check_trees(session: Session, project_id: int) -> None:
    """Raise InputError, with the page's name, unless every layout and every list of blocks is sound."""
    schema = session.get_one(Project, project_id).schema
    starts = select(Page.name, Page.layout_key, Page.start, Page.imported_suggestions)
    saves = select(Page.name, Page.layout_key, Revision.blocks, Revision.tree).select_from(Page)
    for query in (starts, saves.join(Annotation).join(Revision)):
        rows = query.where(Page.project_id == project_id).order_by(Page.id).execution_options(yield_per=20)
        last_key, layout = None, None
        for name, key, blocks, more in session.execute(rows):
            with naming(name):
                if key != last_key:
                    last_key, layout = key, _layout(session, key) if key else None
                if key and layout is None:
                    continue
                for each in (blocks, more or []):
                    check_draft(relabelled(each, schema), schema, layout)
                if query is not starts:
                    _check_submission(more or [])


def _fits(name: str, value: object) -> bool:
    if isinstance(value, int | float):
        return (-_LARGEST if name in _SIGNED else 0) <= value < _LARGEST
    if isinstance(value, str):
        return "\0" not in value
    if isinstance(value, datetime):
        return value.tzinfo is None and 1970 <= value.year < 9000
    if isinstance(value, Schema):
        sides = (value.parent_relations, value.sibling_relations)
        named = [relation.name for side in sides for relation in side]
        return all(sides) and all(named) and len(set(named)) == len(named)
    return True


def _check_submission(tree: Iterable[Block]) -> None:
    if any(block.left_out or None in (block.content, block.parent, block.sibling) for block in tree):
        raise InputError("a submission is incomplete")


def _layout(session: Session, key: str) -> Layout | None:
    """None if it was damaged before it was archived, which is no reason to lose the other pages."""
    try:
        json = blobs.get(session, key)
        layout = None if is_too_intricate(json) else msgspec.json.decode(json, type=Layout)
    except zlib.error:
        return None
    except (msgspec.DecodeError, UnicodeError):
        layout = None
    if layout is None or not _holds_together(layout):
        raise InputError("its layout is not that of a page")
    return layout


def _holds_together(layout: Layout) -> bool:
    """Every index points at something, no element lies within itself, and runs cover the text in order."""
    edges = [0, *(edge for run in layout.runs for edge in (run.start, run.end)), len(layout.stream)]
    boxes = [each.box for each in layout.runs] + [each.box for each in layout.elements]
    return (
        edges == sorted(edges)
        and not any(layout.stream[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True))
        and all(run.start < run.end and 0 <= run.element < len(layout.elements) for run in layout.runs)
        and all(
            -1 <= element.parent < index and 0 <= element.style < len(layout.styles)
            for index, element in enumerate(layout.elements)
        )
        and all(max(map(abs, box)) < _LARGEST for box in [*boxes, (layout.width, layout.height)])
    )
