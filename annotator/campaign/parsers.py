"""A project's own parsers: what they may learn from, training and judging one, and choosing among them."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import exists, select, true
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.labelling import submissions, suggestions
from annotator.discourse.blocks import kept, standalone, unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.relabelling import renamed
from annotator.discourse.schema import Schema
from annotator.discourse.scores import Tally, tally
from annotator.report.figures import figures
from annotator.store import blobs
from annotator.store.models import Annotation, Page, Project, Skip, TrainedParser

if TYPE_CHECKING:
    from annotator.parsing.tree import Example, Parser

HELD_OUT_EVERY = 4
_MOST_TRAINED_ON = 600
_MOST_HELD_OUT = 100
_FEWEST_HELD_OUT = 3
_LEAST_GAIN = 0.5


class Lesson(NamedTuple):
    """Pages by id. No page that is held out has been learned by any parser that is scored on it."""

    training: dict[int, "Example"]
    held_out: list["Example"]


class Attempt(NamedTuple):
    trained: TrainedParser
    weights: bytes
    is_better: bool


def settled_pages(
    session: Session, project_id: int, *, test_too: bool = False
) -> Iterator[tuple[Page, "Example"]]:
    """The submitted pages on which nobody differs or is still at work, by default but for test/."""
    from annotator.parsing.tree import Example

    skipped = exists().where(Skip.page_id == Annotation.page_id, Skip.user_id == Annotation.author_id)
    is_draft = Annotation.submitted.is_distinct_from(Annotation.current)
    drafts = select(Annotation.page_id).where(Annotation.kind == "work", is_draft, ~skipped)
    usable = pages.of_project(project_id), true() if test_too else Page.split.is_distinct_from("test")
    unfinished = set(session.scalars(drafts))
    for page, found in submissions.by_page(session, *usable):
        is_open = page.id in unfinished and not any(submission.kind == "gold" for submission in found)
        if not is_open and (tree := submissions.settled(found)):
            yield page, Example(page.name, tree, pages.layout_of(session, page))


def examples(session: Session, project_id: int) -> list["Example"]:
    """All that a parser may learn, for one that is to be judged elsewhere."""
    found = [example for page, example in settled_pages(session, project_id) if page.split != "dev"]
    if not found:
        raise InputError("No page is settled and outside dev/ and test/, so there is nothing to learn.")
    return found[-_MOST_TRAINED_ON:]


def lesson(session: Session, project: Project) -> Lesson:
    """dev/ and every fourth page are always held out, so that all of a project's parsers can be compared."""
    from annotator.parsing.tree import Example, Parser

    learned = {page_id for trained in own_history(session, project.id) for page_id in trained.page_ids}
    training: dict[int, Example] = {}
    held_out: deque[Example] = deque(maxlen=_MOST_HELD_OUT)
    for page, example in settled_pages(session, project.id):
        if page.split != "dev" and page.id % HELD_OUT_EVERY:
            training[page.id] = example
            if len(training) > _MOST_TRAINED_ON:
                del training[next(iter(training))]
        elif page.id not in learned and not Parser.bundled().has_seen(example.blocks):
            held_out.append(example)
    return Lesson(training, list(held_out))


def train(given: Lesson, schema: Schema, rival: "Parser") -> Attempt:
    """A new parser, judged beside the one in use and the bundled one."""
    from annotator.parsing.tree import Parser, adapt

    parser = adapt(list(given.training.values()), schema) if given.training else None
    # A copy of a page that was learned may be held out under another name.
    fair = [
        page
        for page in given.held_out
        if parser and not parser.has_seen(page.blocks) and not rival.has_seen(page.blocks)
    ]
    if not parser or len(fair) < _FEWEST_HELD_OUT:
        raise InputError(
            f"Training needs a page to learn from and {_FEWEST_HELD_OUT} to be judged on; there are "
            f"{len(given.training)} and {len(fair if parser else given.held_out)}. "
            "dev/ and every fourth page are only judged on. "
            "Test pages, and those with a draft or a difference, do not count."
        )
    own, bundled = _tallies(parser, fair, schema), _tallies(Parser.bundled(), fair, schema)
    to_beat = bundled if rival is Parser.bundled() else _tallies(rival, fair, schema)
    trained = TrainedParser(
        page_ids=list(given.training),
        held_out=len(fair),
        uas=figures(own, len(fair)).overall.uas,
        las=_las(own),
        bundled_las=_las(bundled),
        rival_las=_las(to_beat),
    )
    gains = [_las([mine]) - _las([theirs]) for mine, theirs in zip(own, to_beat, strict=True)]
    wins_most = sum(gain > 0 for gain in gains) > sum(gain < 0 for gain in gains)
    return Attempt(trained, parser.to_bytes(), wins_most and trained.las >= trained.rival_las + _LEAST_GAIN)


def keep(session: Session, project_id: int, attempt: Attempt) -> str:
    """Store a parser, and put it to use if it did better, unless the lead brought the one in use.

    Returns what to tell the lead.
    """
    trained = attempt.trained
    trained.project_id, trained.weights_key = project_id, blobs.put(session, attempt.weights)
    session.add(trained)
    session.flush()
    scores = f"{trained.las:.1f} LAS against {trained.rival_las:.1f}"
    if not attempt.is_better:
        return f"Parser {trained.id} was not clearly better than the one in use: {scores}."
    in_use = suggestions.in_use(session, session.get_one(Project, project_id))
    if in_use and in_use.file_name:
        return f"Parser {trained.id} did better, but the uploaded one stays in use: {scores}."
    use(session, project_id, trained.id)
    return f"Parser {trained.id} did better, and was put to use: {scores}."


def history(session: Session, project_id: int) -> list[TrainedParser]:
    return list(
        session.scalars(select(TrainedParser).filter_by(project_id=project_id).order_by(TrainedParser.id))
    )


def own_history(session: Session, project_id: int) -> list[TrainedParser]:
    """Those that the project trained and scored itself."""
    return [trained for trained in history(session, project_id) if not trained.file_name]


def weights_of(session: Session, project_id: int, parser_id: int) -> bytes | None:
    key = session.scalar(select(TrainedParser.weights_key).filter_by(project_id=project_id, id=parser_id))
    return blobs.get(session, key) if key else None


def use(session: Session, project_id: int, parser_id: int) -> None:
    """Any id but one of the project's parsers means the bundled one."""
    is_own = any(trained.id == parser_id for trained in history(session, project_id))
    session.get_one(Project, project_id).parser_id = parser_id if is_own else None


def configure(session: Session, project_id: int, *, learns: bool, uncertain_first: bool) -> None:
    project = session.get_one(Project, project_id)
    project.learns, project.uncertain_first = learns, uncertain_first


def _tallies(parser: "Parser", examples: Sequence["Example"], schema: Schema) -> list[Tally]:
    return [
        tally(
            kept(page.blocks),
            renamed(standalone(parser.complete(unlabelled(page.blocks), page.layout), page.layout), schema),
        )
        for page in examples
    ]


def _las(tallies: list[Tally]) -> float:
    return figures(tallies, len(tallies)).overall.las or 0
