"""Loading a dataset as one person's submitted work."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import select

from annotator.campaign import names, pages
from annotator.campaign.exchange.lots import Incoming, Lot, is_part_of, page_among
from annotator.campaign.workspace import Workspace
from annotator.capture.limits import TABS
from annotator.discourse.blocks import kept
from annotator.discourse.errors import InputError
from annotator.discourse.schema import WEBDP, Schema
from annotator.discourse.wording import listed
from annotator.formats import dataset
from annotator.formats.dataset import Entry
from annotator.formats.labels import near as labels_near
from annotator.pipeline.batches import Outcome, each
from annotator.pipeline.datasets import capture_page_of, read_entry
from annotator.store.models import Page, Project

if TYPE_CHECKING:
    from annotator.capture.browser import Browser

# Without pages to render, waiting for the disk is most of the work, so documents share a transaction.
_DOCUMENTS_A_TRANSACTION = 100


def import_documents(
    workspace: Workspace,
    project: Project,
    author: str | None,
    entries: Sequence[Entry],
    folder: Path | None,
    browser: "Browser | None",
) -> Iterator[Outcome]:
    """An outcome for each entry. `folder` holds their saved pages. Work edited here is never replaced.

    With no author, the documents are a model's output, and become their pages' suggestions.
    """
    schema = _take_labels(workspace, project.id, entries[0].path) if entries else project.schema
    firsts = {(names.key(entry.name), entry.split): entry for entry in reversed(entries)}
    places = set(firsts)

    def read(entry: Entry) -> Incoming:
        blocks = read_entry(entry, schema, is_suggestion=author is None)
        if (first := firsts[names.key(entry.name), entry.split]) is not entry:
            raise InputError(
                "{file}: it has the same name as {other}; rename one", file=entry.place, other=first.place
            )
        if folder is None or browser is None:
            return Incoming(entry, blocks)
        tree = kept(blocks)
        with workspace.read() as session:
            page = page_among(session, pages.with_name(session, project.id, entry.name), entry, tree, places)
        if page and page.html_key:
            return Incoming(entry, blocks)
        try:
            snapshot = capture_page_of(browser, entry, folder)
        except InputError as error:
            return Incoming(entry, blocks, page_fault=str(error))
        if tree and not is_part_of(tree, snapshot.layout.stream):
            return Incoming(entry, blocks, page_fault=f"the saved page {entry.name} has other text")
        return Incoming(entry, blocks, snapshot)

    documents = each(read, entries, at_once=TABS if folder else 1)
    while lot := list(islice(documents, 1 if folder else _DOCUMENTS_A_TRANSACTION)):
        with workspace.write() as session:
            outcomes = Lot(session, project.id, author, places).store(lot)
        yield from outcomes


def _take_labels(workspace: Workspace, project_id: int, path: Path) -> Schema:
    """A project that has no pages yet, nor labels of its own, takes the dataset's."""
    theirs = labels_near(path)
    with workspace.write() as session:
        project = session.get_one(Project, project_id)
        is_empty = not session.scalar(select(Page.id).filter_by(project_id=project_id).limit(1))
        if theirs and is_empty and project.schema == WEBDP:
            project.schema = theirs
        return project.schema


def note_on(path: Path, entries: list[Entry]) -> Outcome:
    """What a dataset holds that an import of it leaves."""
    left = {
        "being outside train, dev and test": dataset.passed_over(path, entries),
        "until saved as .tsv": dataset.left_beside(entries) if path.is_dir() else [],
    }
    return Outcome(
        "noted", "\n".join(f"Not imported, {why}: {listed(files)}." for why, files in left.items() if files)
    )
