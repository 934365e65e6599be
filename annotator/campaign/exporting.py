"""Writing a project's submitted work as a dataset, and choosing the tree that stands for each page."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy.orm import Session

from annotator.campaign import pages, people, submissions
from annotator.capture.snapshot import ASSET_FOLDER
from annotator.discourse.blocks import Block
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted, listed
from annotator.formats import dataset, webdocs
from annotator.store.models import Annotation, Page


@dataclass(frozen=True)
class Choice:
    """Whose tree stands for a page. By default it is the page's gold, else the one that all agree on."""

    of: str | None = None
    """Only this person's work."""
    prefer: str | None = None
    """This person's work, where people differ."""
    skip_disputed: bool = False


@dataclass
class Summary:
    documents: int = 0
    disputed: list[str] = field(default_factory=list)
    too_long: list[str] = field(default_factory=list)
    overtaken: list[str] = field(default_factory=list)

    def warnings(self) -> Iterator[str]:
        if self.overtaken:
            yield f"These go out as gold, but someone has submitted them since: {listed(self.overtaken)}."
        if self.too_long:
            yield (
                f"The paper's loader reads only the first {webdocs.LOADER_LIMIT} blocks of a document, "
                f"and these have more: {', '.join(self.too_long)}."
            )


def export(session: Session, project_id: int, folder: Path, choice: Choice, *, with_pages: bool) -> Summary:
    """Nothing is written unless all of it is."""
    summary = Summary()

    def files() -> Iterator[tuple[str, bytes]]:
        written: set[str] = set()
        for page, tree in _chosen(session, project_id, choice, summary):
            yield f"{page.split or 'train'}/{page.name}.tsv", webdocs.serialise(tree)
            if with_pages and (html := pages.html_of(session, page)):
                is_shared_name = len(pages.with_name(session, project_id, page.name)) > 1
                yield f"pages/{page.name}{f'.{page.split}' * is_shared_name}.html", html
                for name in set(pages.asset_names(session, page)) - written:
                    written.add(name)
                    yield f"pages/{ASSET_FOLDER}/{name}", pages.asset(session, page, name) or b""

    dataset.write(folder, files())
    return summary


def preview(session: Session, project_id: int) -> Summary:
    """What an export would hold, and what it would stop at."""
    summary = Summary()
    with suppress(InputError):
        for _ in _chosen(session, project_id, Choice(), summary):
            pass
    return summary


def _chosen(
    session: Session, project_id: int, choice: Choice, summary: Summary
) -> Iterator[tuple[Page, list[Block]]]:
    conditions = [pages.of_project(project_id)]
    if choice.of:
        conditions += [Annotation.author_id == people.named(session, choice.of).id, Annotation.kind == "work"]
    preferred = people.named(session, choice.prefer) if choice.prefer else None
    for page, found in submissions.by_page(session, *conditions):
        tree = submissions.settled(found)
        if tree is None:
            tree = next((submission.tree for submission in found if submission.author == preferred), None)
        if tree is None:
            summary.disputed.append(page.name)
        else:
            summary.documents += 1
            if submissions.has_overtaken_gold(found):
                summary.overtaken.append(page.name)
            if len(tree) > webdocs.LOADER_LIMIT:
                summary.too_long.append(page.name)
            yield page, tree
    if summary.disputed and not choice.skip_disputed:
        raise DisputeError(
            f"People differ on {counted(len(summary.disputed), 'page')}: {listed(summary.disputed)}."
        )
    if not summary.documents:
        whose = f" by {choice.of}" if choice.of else ""
        raise InputError(
            "People differ on every page." if summary.disputed else f"No page has been submitted{whose}."
        )


class DisputeError(InputError):
    """Some pages have differing submissions and no gold. Each door says how to choose."""
