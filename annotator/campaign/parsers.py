"""A project's own parsers: what they may learn from, training and judging one, and choosing among them."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign import pages, submissions
from annotator.discourse.blocks import kept, standalone, unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.schema import Schema
from annotator.discourse.scores import tally
from annotator.parsing.tree import Example, Parser, adapt
from annotator.report.figures import figures
from annotator.store import blobs
from annotator.store.models import Annotation, Page, Project, TrainedParser

HELD_OUT_EVERY = 4
_MOST_TRAINED_ON = 600
_MOST_HELD_OUT = 100


class Lesson(NamedTuple):
    """Pages by id. No page that is held out has been learned by any parser that is scored on it."""

    training: dict[int, Example]
    held_out: list[Example]


def settled_pages(session: Session, project_id: int) -> Iterator[tuple[Page, Example]]:
    """The submitted pages that are not for testing, and on which nobody differs or is still at work."""
    drafts = select(Annotation.page_id).where(Annotation.kind == "work", Annotation.submitted.is_(None))
    usable = pages.of_project(project_id), Page.split.is_distinct_from("test")
    unfinished = set(session.scalars(drafts))
    for page, found in submissions.by_page(session, *usable):
        is_open = page.id in unfinished and not any(submission.kind == "gold" for submission in found)
        if not is_open and (tree := submissions.settled(found)):
            yield page, Example(page.name, tree, pages.layout_of(session, page))


def examples(session: Session, project_id: int) -> list[Example]:
    """All that a parser may learn, for one that is to be judged elsewhere."""
    found = [example for page, example in settled_pages(session, project_id) if page.split != "dev"]
    return found[-_MOST_TRAINED_ON:]


def lesson(session: Session, project: Project) -> Lesson:
    """dev/ and every fourth page are always held out, so that all of a project's parsers can be compared."""
    learned = {page_id for trained in history(session, project.id) for page_id in trained.page_ids}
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


def train(given: Lesson, schema: Schema, rival: Parser) -> tuple[TrainedParser, bytes]:
    """A new parser, with its scores and those of the one in use and the bundled one, and its weights."""
    if not given.training or not given.held_out:
        raise InputError(
            f"Training needs pages to learn from and pages to be judged on; there are {len(given.training)} "
            f"and {len(given.held_out)}. Test pages, and those with a draft or a difference, do not count."
        )
    parser = adapt(list(given.training.values()), schema)
    (uas, las), (_, bundled) = _score(parser, given.held_out), _score(Parser.bundled(), given.held_out)
    to_beat = bundled if rival is Parser.bundled() else _score(rival, given.held_out)[1]
    trained = TrainedParser(
        page_ids=list(given.training),
        held_out=len(given.held_out),
        uas=uas,
        las=las,
        bundled_las=bundled,
        rival_las=to_beat,
    )
    return trained, parser.to_bytes()


def keep(session: Session, project_id: int, trained: TrainedParser, weights: bytes) -> str:
    """Store a parser, and put it to use if it did better. Returns what to tell the lead."""
    trained.project_id, trained.weights_key = project_id, blobs.put(session, weights)
    session.add(trained)
    session.flush()
    scores = f"{trained.las:.1f} LAS against {trained.rival_las:.1f}"
    if trained.las <= trained.rival_las:
        return f"Parser {trained.id} did no better than the one in use: {scores}."
    use(session, project_id, trained.id)
    return f"Parser {trained.id} is now in use: {scores}."


def history(session: Session, project_id: int) -> list[TrainedParser]:
    return list(
        session.scalars(select(TrainedParser).filter_by(project_id=project_id).order_by(TrainedParser.id))
    )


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


def _score(parser: Parser, examples: Sequence[Example]) -> tuple[float, float]:
    """Overall UAS and LAS."""
    tallies = (
        tally(
            kept(page.blocks), standalone(parser.complete(unlabelled(page.blocks), page.layout), page.layout)
        )
        for page in examples
    )
    overall = figures(tallies, len(examples)).overall
    return overall.uas or 0, overall.las or 0
