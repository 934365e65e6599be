"""Loading a WebDocs dataset as one person's submitted work."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.orm import Session

from annotator.campaign import pages, projects, work
from annotator.campaign.workspace import Workspace
from annotator.capture.browser import Browser
from annotator.capture.limits import TABS
from annotator.capture.snapshot import Snapshot
from annotator.discourse.blocks import Block, bare, content_of, kept, texts_of, unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted, listed
from annotator.formats import dataset
from annotator.formats.dataset import Entry
from annotator.parsing.anchors import anchor
from annotator.pipeline.batches import Outcome, each
from annotator.pipeline.datasets import capture_page_of, read_labelled, read_suggested
from annotator.store.models import Page, Project, Revision

_IMPORTED = "import:"
# A document belongs to the page of its name if this much of its text is there.
_LEAST_SHARED_TEXT = 0.3
# Without pages to render, waiting for the disk is most of the work, so documents share a transaction.
_DOCUMENTS_A_TRANSACTION = 50


class _Document(NamedTuple):
    entry: Entry
    tree: list[Block]
    snapshot: Snapshot | None = None
    page_fault: str = ""


def import_documents(
    workspace: Workspace,
    project: Project,
    author: str | None,
    entries: Sequence[Entry],
    folder: Path | None,
    browser: Browser,
) -> Iterator[Outcome]:
    """An outcome for each entry. `folder` holds their saved pages. Work edited here is never replaced.

    With no author, the documents are a model's output, and become their pages' suggestions.
    """

    def read(entry: Entry) -> _Document:
        tree = (read_labelled if author else read_suggested)(entry.path, project.schema)
        if folder is None:
            return _Document(entry, tree)
        with workspace.read() as session:
            if (page := _page_for(session, project.id, entry, tree)) and page.html_key:
                return _Document(entry, tree)
        try:
            snapshot = capture_page_of(browser, entry, folder)
        except InputError as error:
            return _Document(entry, tree, page_fault=str(error))
        if tree and not _is_part_of(tree, snapshot.layout.stream):
            return _Document(entry, tree, page_fault=f"the saved page {entry.name} has other text")
        return _Document(entry, tree, snapshot)

    documents = each(read, entries, at_once=TABS if folder else 1)
    while batch := list(islice(documents, 1 if folder else _DOCUMENTS_A_TRANSACTION)):
        with workspace.write() as session:
            outcomes = list(_store_all(session, project, author, batch))
        yield from outcomes


def _store_all(
    session: Session, project: Project, author: str | None, batch: list[_Document | InputError]
) -> Iterator[Outcome]:
    author_id = None
    for document in batch:
        try:
            if isinstance(document, InputError):
                raise document
            page = _page_for(session, project.id, document.entry, document.tree)
            author_id = author_id or (projects.enrol(session, project.id, author).id if author else None)
            yield _store(session, project, author_id, document, page)
        except InputError as error:
            yield Outcome.of(error)


def _store(
    session: Session, project: Project, author_id: int | None, document: _Document, page: Page | None
) -> Outcome:
    """Whatever can refuse the document comes before anything is changed."""
    entry, tree, snapshot, page_fault = document
    if page and page.html_key:
        snapshot = None
    layout = snapshot.layout if snapshot else page and pages.layout_of(session, page)
    blocks = anchor(tree, layout) if layout else tree
    annotation = work.annotation_of(session, page.id, author_id) if page and author_id else None
    notes: list[str] = []
    base = annotation.current if annotation else None
    if annotation:
        current = session.get_one(Revision, (annotation.id, base))
        if not current.token.startswith(_IMPORTED):
            raise InputError(
                f"{entry.path}: that person has edited this page here; import it under another name"
            )
        if current.blocks == blocks and annotation.submitted and not page_fault:
            return Outcome("skipped")
        if (had := len(kept(current.blocks))) != len(tree):
            notes.append(f"its {counted(len(tree), 'block')} replace the {had} that were imported before")

    save = work.save if page else work.begin
    if page is None:
        page = pages.create(session, project.id, entry.name, unlabelled(blocks), snapshot, entry.split)
    elif snapshot:
        pages.attach(session, page, snapshot, unlabelled(anchor(page.start, snapshot.layout)))
    if author_id is None:
        page.imported_suggestions = blocks
    else:
        page.split = page.split or entry.split
        revision = Revision(based_on=base, token=f"{_IMPORTED}{base}", blocks=blocks, tree=kept(blocks))
        save(session, page.id, author_id, revision, assisted=False)

    if page_fault:
        return Outcome("failed", f"{entry.path}: imported without its page ({page_fault})")
    notes += _unfound(blocks) if layout else []
    return Outcome("done", f"{entry.path}: {'; '.join(notes)}" if notes else "")


def _unfound(blocks: list[Block]) -> list[str]:
    numbered = ((number, block) for number, block in enumerate(kept(blocks)) if not block.ranges)
    lost = [f"{number} “{content_of(block, None).text[:30]}”" for number, block in numbered]
    return [f"{counted(len(lost), 'block')} not found on the page: {', '.join(lost)}"] if lost else []


def note_on(path: Path, entries: list[Entry]) -> Outcome:
    """What a dataset holds that an import of it leaves."""
    left = dataset.passed_over(path, entries)
    return Outcome(
        "noted", f"Not imported, being outside train, dev and test: {listed(left)}." if left else ""
    )


def _page_for(session: Session, project_id: int, entry: Entry, tree: list[Block]) -> Page | None:
    """The project's page that a document labels, or None if it needs a new one."""
    namesakes = pages.with_name(session, project_id, entry.name)
    namesakes = [page for page in namesakes if page.split == entry.split or None in (page.split, entry.split)]
    for page in namesakes:
        layout = pages.layout_of(session, page)
        text = layout.stream if layout else "\n".join(texts_of(kept(page.start)))
        if _is_part_of(tree, text) if tree else not page.block_count:
            return page
    if namesakes:
        raise InputError(f"{entry.path}: the project's page “{entry.name}” has other text; rename the file")
    return None


def _is_part_of(tree: Sequence[Block], text: str) -> bool:
    """Short stretches are compared, so that it holds however the blocks were cut."""
    page, words = bare(text).casefold(), bare("\n".join(texts_of(tree))).casefold()
    samples = [words[start : start + 12] for start in range(0, len(words), max(12, len(words) // 50))]
    return sum(sample in page for sample in samples) >= _LEAST_SHARED_TEXT * len(samples)
