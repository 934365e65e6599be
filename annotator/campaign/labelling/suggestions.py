"""Where a page's suggestions come from: the project's parser, the bundled one, or an imported file."""

from collections.abc import Sequence
from statistics import fmean
from threading import Lock
from typing import TYPE_CHECKING

from msgspec.structs import replace
from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.queues import handouts
from annotator.discourse.blocks import BY_HAND, Block, kept, standalone, unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.relabelling import relabelled
from annotator.discourse.rules import check_draft
from annotator.store import blobs
from annotator.store.models import Page, Project, TrainedParser

if TYPE_CHECKING:
    from annotator.parsing.tree import Parser

_CACHED_PARSERS = 4
_parsers: dict[str, "Parser"] = {}
_loading = Lock()


def parser_of(session: Session, trained: TrainedParser | None) -> "Parser":
    """The bundled parser stands in for none, and for one that the project trained in an older version.

    Nothing stands in for a lead's file: InputError says what it lacks, which is never downloaded.
    """
    from annotator.parsing.tree import Parser

    if trained is None:
        return Parser.bundled()
    with _loading:
        if (parser := _parsers.get(trained.weights_key)) is None:
            if len(_parsers) >= _CACHED_PARSERS:
                _parsers.clear()
            try:
                parser = Parser.from_bytes(blobs.get(session, trained.weights_key), offline=True)
            except InputError:
                if trained.file_name:
                    raise
                return Parser.bundled()
            _parsers[trained.weights_key] = parser
    return parser


def fault_of(session: Session, project: Project) -> InputError | None:
    """Why the file that is in use cannot make suggestions on this machine."""
    trained = in_use(session, project)
    try:
        if trained and trained.file_name:
            parser_of(session, trained)
    except InputError as error:
        return error
    return None


def in_use(session: Session, project: Project) -> TrainedParser | None:
    return session.get(TrainedParser, project.parser_id) if project.parser_id else None


def are_shown(project: Project, page: Page) -> bool:
    """Where figures come from, people work unaided unless the lead says otherwise."""
    is_measured = page.is_overlap or page.split == "test"
    return project.shows_suggestions and (project.suggests_everywhere or not is_measured)


def are_shown_to(session: Session, project: Project, page: Page, user_id: int) -> bool:
    """Practice is unaided too."""
    return are_shown(project, page) and handouts.given_as(session, page.id, user_id) != "practice"


def starting_blocks(session: Session, project: Project, page: Page) -> list[Block]:
    if not are_shown(project, page):
        return unlabelled(page.start)
    return relabelled(_first_suggestions(session, project, page), project.schema)


def _first_suggestions(session: Session, project: Project, page: Page) -> list[Block]:
    if page.imported_suggestions is not None:
        return _filled_in(session, page, page.imported_suggestions)
    if fault_of(session, project):
        return unlabelled(page.start)
    trained = _trained_for(session, project, page)
    if trained is None and all(block.parent is not None for block in kept(page.start)):
        return page.start
    return parser_of(session, trained).complete(page.start, pages.layout_of(session, page))


def suggest(
    session: Session, project: Project, page: Page, blocks: list[Block], user_id: int = 0
) -> list[Block]:
    """The blocks, with whatever is unreviewed decoded again around the decisions."""
    if not are_shown_to(session, project, page, user_id):
        raise InputError("Suggestions are off on this page.")
    layout = pages.layout_of(session, page)
    blocks = relabelled(blocks, project.schema)
    check_draft(blocks, project.schema, layout)
    if page.imported_suggestions is not None:
        blocks = _filled_in(session, page, blocks)
    else:
        blocks = parser_of(session, _trained_for(session, project, page)).complete(blocks, layout)
    return relabelled(blocks, project.schema)


def imported_count(session: Session, project_id: int) -> int:
    return session.scalars(select(func.count()).select_from(Page).where(_has_imported(project_id))).one()


def forget_imported(session: Session, project_id: int) -> None:
    session.execute(update(Page).where(_has_imported(project_id)).values(imported_suggestions=None))


def _has_imported(project_id: int) -> ColumnElement[bool]:
    return pages.of_project(project_id) & Page.imported_suggestions.is_not(None)


def certainty(blocks: Sequence[Block]) -> float | None:
    chances = [block.confidence for block in kept(blocks) if block.confidence is not None]
    return fmean(chances) if chances else None


def _trained_for(session: Session, project: Project, page: Page) -> TrainedParser | None:
    """A parser that learned this page, or a copy, would show one annotator another's labels."""
    trained = in_use(session, project)
    if trained is None or page.id in trained.page_ids:
        return None
    return (
        None
        if parser_of(session, trained).has_seen(standalone(page.start, pages.layout_of(session, page)))
        else trained
    )


def _filled_in(session: Session, page: Page, blocks: list[Block]) -> list[Block]:
    """Another model's suggestions stay as they are. Only what is undecided is parsed."""
    held = [replace(block, origins=BY_HAND) for block in blocks]
    filled = parser_of(session, None).complete(held, pages.layout_of(session, page))
    return [
        replace(new, origins=old.origins, confidence=None) for old, new in zip(blocks, filled, strict=True)
    ]
