"""Which pages a list shows, and in which order."""

import re
import unicodedata
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from annotator.campaign.overview import states
from annotator.campaign.queues import holdings, queue
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Kind, Page, Project, Role

LONGEST_TEXT = 200
Number = Annotated[int, Meta(gt=0, lt=2**31)]
Split = Literal["train", "dev", "test", "none"]
State = Literal[states.Stage, "remarked", "gold", "overlap", "unassigned", "removed"]
Sort = Literal["added", "title", "name", "source", "blocks", "split", "batch", "submissions", "time"]

_OWN_STATES = ("not_started", "draft", "submitted", "returned", "skipped")
_OWN_SORTS = ("title", "name", "source", "blocks", "submissions", "time")


class Filter(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    text: str = ""
    """Words that must all be in the title, name, URL or source."""
    state: State | None = None
    """That of `person`'s work, if one is named."""
    person: Number | None = None
    split: Split | None = None
    batch: str = ""
    removal: Number | None = None
    sort: Sort = "added"
    descending: bool = False


class Viewer(NamedTuple):
    user_id: int
    role: Role

    @property
    def sees_all(self) -> bool:
        return self.role != "annotator"

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return states.WORK if self.sees_all else states.OWN

    def allowed(self, asked: Filter) -> Filter:
        """An annotator can ask only about what their own rows show."""
        if self.sees_all:
            return asked
        return Filter(
            text=asked.text,
            state=asked.state if asked.state in _OWN_STATES else None,
            sort=asked.sort if asked.sort in _OWN_SORTS else "added",
            descending=asked.descending,
        )


def matching(session: Session, project: Project, viewer: Viewer, asked: Filter) -> list[int]:
    """The ids of all the pages that match, in order."""
    asked = viewer.allowed(asked)
    if max(len(asked.text), len(asked.batch)) > LONGEST_TEXT or "\0" in asked.text + asked.batch:
        raise InputError("A filter is plain text of at most {n} characters.", n=LONGEST_TEXT)
    person = asked.person if viewer.sees_all else viewer.user_id
    query = select(Page.id).filter_by(project_id=project.id, is_removed=asked.state == "removed")
    query = query.where(*_of_state(asked.state, person, viewer), *_of_page(asked))
    if not viewer.sees_all:
        query = query.where(queue.visible_to(session, project, viewer.user_id))
    keys = _keys(asked.sort, person, viewer)
    order = [key.desc() if asked.descending else key for key in keys]
    return list(session.connection().scalars(query.order_by(*order)).all())


def _in_any_case(letter: str) -> str:
    """PostgreSQL's (?i) knows only ASCII here."""
    forms = {letter, letter.lower(), letter.upper(), f"A{letter.upper()}".lower()[1:]}
    return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"


def _of_page(asked: Filter) -> list[ColumnElement[bool]]:
    searched = Page.title + " " + Page.name + " " + Page.url + " " + Page.source
    words = set(unicodedata.normalize("NFC", asked.text).split())
    # LIKE is quicker, but in SQLite it tells case apart outside ASCII.
    conditions = [
        searched.icontains(word, autoescape=True)
        if word.isascii() or word.lower() == word.upper()
        else searched.regexp_match("(?i)" + "".join(map(_in_any_case, word)))
        for word in words
    ]
    if asked.split:
        conditions.append(Page.split == (None if asked.split == "none" else asked.split))
    if asked.batch:
        conditions.append(Page.batch == asked.batch)
    if asked.removal:
        conditions.append(Page.removal == asked.removal)
    return conditions


def _of_state(state: State | None, person: int | None, viewer: Viewer) -> list[ColumnElement[bool]]:
    touched = states.begun(viewer.kinds), states.at("skipped", viewer.kinds)
    conditions: list[ColumnElement[bool]] = []
    match state:
        case "not_started" if not (viewer.sees_all and person):
            return [Page.id.not_in(states.pages_in(*touched, of=person))]
        case "gold":
            conditions.append(Page.id.in_(holdings.with_gold()))
        case "overlap":
            conditions.append(states.is_overlap())
        case "remarked":
            return [Page.id.in_(states.pages_in(states.remarked(), of=person))]
        case "unassigned":
            conditions.append(Page.id.not_in(states.pages_in(states.at("assigned"), of=None)))
        case "removed" | None:
            pass
        case stage:
            return [Page.id.in_(states.pages_in(states.at(stage, viewer.kinds), of=person))]
    if person and viewer.sees_all:
        conditions.append(Page.id.in_(states.pages_in(*touched, states.at("assigned"), of=person)))
    return conditions


def _keys(sort: Sort, person: int | None, viewer: Viewer) -> list[Any]:
    work = states.begun(viewer.kinds).where(Annotation.page_id == Page.id)
    work = work.where(Annotation.author_id == person) if person else work
    keys = {
        "title": func.lower(Page.title),
        "name": func.lower(Page.name),
        "source": func.lower(Page.source),
        "blocks": Page.block_count,
        "split": func.coalesce(Page.split, ""),
        "batch": func.lower(Page.batch),
        "submissions": work.with_only_columns(func.count(Annotation.submitted)).scalar_subquery(),
        "time": work.with_only_columns(func.coalesce(func.sum(Annotation.seconds), 0)).scalar_subquery(),
    }
    return [keys[sort], Page.id] if sort in keys else [Page.id]
