"""The pairs of labellings that a project's report compares."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import combinations, groupby, product
from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from annotator.campaign.labelling.feedback import SCORED
from annotator.campaign.measuring import indexing, model_trees
from annotator.campaign.pages import of_project
from annotator.discourse.errors import InputError
from annotator.discourse.schema import Schema
from annotator.report.comparison import Comparison, Labelling, Pair
from annotator.report.figures import Figures
from annotator.report.intervals import pooled
from annotator.store.models import Annotation, Page, Project, Revision, User
from annotator.store.models.derived import StoredOutline

ALL, GOLD, MODEL = "all", "gold", "model"
_IS_WORK = Annotation.kind == "work"


class Sides(Struct, frozen=True):
    """Each is "all" (the annotators), "gold", "model", or a user's id in digits."""

    first: str = ALL
    second: str = ALL


class Agreement(NamedTuple):
    pairs: list[Pair]
    schema: Schema
    unparsed: int = 0
    """Pages that the model has yet to parse."""
    learned: int = 0
    """Pages that are left out, as the model was trained on them."""
    damaged: Sequence[str] = ()
    """The names of the pages on which a tree is left out, as it cannot be read."""

    @property
    def total(self) -> Figures:
        return pooled(Comparison(self.pairs, self.schema))

    @property
    def assisted_pages(self) -> int:
        """On these, someone saw suggestions, and so may agree with the parser more than with a colleague."""
        return len({pair.page for pair in self.pairs if pair.assisted})


class _Entry(NamedTuple):
    labelling: Labelling
    assisted: bool
    day: date | None


def annotators(session: Session, project_id: int) -> dict[int, str]:
    """The names of all who have work to score, whether or not they are still members."""
    theirs = (
        select(Annotation.id).join(Page).where(Annotation.author_id == User.id, _IS_WORK, SCORED.is_not(None))
    )
    query = select(User.id, User.name).where(theirs.where(of_project(project_id)).exists())
    return dict(session.execute(query.order_by(User.name_key)).all())


def sides(session: Session, project_id: int, first: str, second: str) -> Sides:
    """Gold is always the first side, and the model the second."""
    known = {ALL, GOLD, MODEL}
    if not {first, second} <= known | set(map(str, annotators(session, project_id))):
        raise InputError("That person has not submitted a page of this project.")
    if first == second != ALL:
        raise InputError("Choose two different sides to compare.")
    return Sides(second, first) if second == GOLD or first == MODEL else Sides(first, second)


def scored(side: str) -> ColumnElement[bool]:
    """The annotations of a side that is not the model. The revision that counts is `SCORED`."""
    if side == GOLD:
        return (Annotation.kind == "gold") & Annotation.submitted.is_not(None)
    work = _IS_WORK & SCORED.is_not(None)
    return work if side == ALL else work & (Annotation.author_id == int(side))


def measure(
    session: Session, project_id: int, chosen: Sides | None = None, names: Mapping[int, str] | None = None
) -> Agreement:
    """Every pair on every page, by default of annotators. With `names`, pages go without their titles."""
    chosen, project = chosen or Sides(), session.get_one(Project, project_id)
    people = dict(session.execute(select(User.id, User.name)).all()) if names is None else names
    parses = model_trees.stored(session, project) if chosen.second == MODEL else None
    pairs: list[Pair] = []
    unparsed, learned, damaged = set[int](), set[int](), set[str]()
    for page_id, group in groupby(_rows(session, project_id, chosen), key=lambda row: row[0]):
        entries, parsed = [], []
        for row in group:
            _, name, title, batch, split, annotation_id, number, author, kind, assisted, saved_at, stored = (
                row
            )
            outline = indexing.outline(session, stored, annotation_id, number)
            if outline is None or (parses and parses.get((annotation_id, number)) == b""):
                damaged.add(name)
                continue
            if kind == "gold":
                entries.append(_Entry(Labelling(GOLD, "Gold", outline), assisted, saved_at.date()))
            else:
                labelling = Labelling(author, people.get(author, f"#{author}"), outline)
                entries.append(_Entry(labelling, assisted, saved_at.date()))
            if parses is not None and (tree := parses.get((annotation_id, number))):
                model = Labelling(f"{MODEL}:{annotation_id}", "Model", indexing.decode(tree))
                parsed.append((entries[-1], _Entry(model, False, None)))
            elif parses is not None:
                (learned if (annotation_id, number) in parses else unparsed).add(page_id)
        for one, other in parsed if parses is not None else _paired(entries, chosen):
            # Gold is made later than the work that it judges, and says nothing of when that was done.
            days = [each.day for each in (one, other) if each.day and each.labelling.author != GOLD]
            about = title if names is None else "", batch, split or "", max(days, default=one.day)
            pairs.append(
                Pair(page_id, name, one.labelling, other.labelling, *about, one.assisted or other.assisted)
            )
    return Agreement(pairs, project.schema, len(unparsed), len(learned), sorted(damaged))


def downloads(session: Session, project_id: int, names: Mapping[int, str]) -> dict[str, bytes]:
    """The agreement report as files, by name. People are called as `names` has their ids."""
    from annotator.report.files import files

    found = measure(session, project_id, names=names)
    return files(found.pairs, found.schema, "agreement")


def _rows(session: Session, project_id: int, chosen: Sides) -> Iterable[Any]:
    wanted = or_(*(scored(side) for side in (chosen.first, chosen.second) if side != MODEL))
    wanted &= Annotation.layer == "blocks"
    page_ids = select(Annotation.page_id).where(wanted).group_by(Annotation.page_id).correlate(None)
    about = Page.id, Page.name, Page.title, Page.batch, Page.split
    work = (
        Annotation.id,
        SCORED,
        Annotation.author_id,
        Annotation.kind,
        Annotation.assisted,
        Revision.saved_at,
    )
    query = (
        select(*about, *work, StoredOutline.outline)
        .join_from(Page, Annotation)
        .join(Revision, (Revision.annotation_id == Annotation.id) & (Revision.number == SCORED))
        .outerjoin(StoredOutline, indexing.is_of(StoredOutline, SCORED))
        .where(
            of_project(project_id),
            wanted,
            Page.id.in_(page_ids.having(func.count() > int(chosen.second != MODEL))),
        )
        .order_by(Page.id, Annotation.author_id)
    )
    return iter(session.connection().execute(query))


def _paired(entries: list[_Entry], chosen: Sides) -> list[tuple[_Entry, _Entry]]:
    if chosen.first == chosen.second:
        return list(combinations(entries, 2))

    def of(side: str) -> list[_Entry]:
        authors = ((entry, str(entry.labelling.author)) for entry in entries)
        return [entry for entry, author in authors if author == side or (side == ALL and author != GOLD)]

    return [(one, other) for one, other in product(of(chosen.first), of(chosen.second)) if one is not other]
