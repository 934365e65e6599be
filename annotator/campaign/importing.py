"""Loading a dataset as one person's submitted work."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign import names, pages, projects, splits, work
from annotator.campaign.workspace import Workspace
from annotator.capture.browser import Browser
from annotator.capture.limits import TABS
from annotator.capture.snapshot import Snapshot
from annotator.discourse.blocks import Block, bare, content_of, kept, texts_of, unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.relabelling import renamed
from annotator.discourse.schema import WEBDP, Schema
from annotator.discourse.wording import counted, listed
from annotator.formats import dataset
from annotator.formats.dataset import Entry
from annotator.formats.labels import near as labels_near
from annotator.pipeline.batches import Outcome, each
from annotator.pipeline.datasets import capture_page_of, placed, read_entry
from annotator.store.models import Page, Project, Revision

_IMPORTED = "import:"
# A document belongs to the page of its name if this much of its text is there.
_LEAST_SHARED_TEXT = 0.3
# Without pages to render, waiting for the disk is most of the work, so documents share a transaction.
_DOCUMENTS_A_TRANSACTION = 100
_LONGEST_FACT = 2000


class _Document(NamedTuple):
    entry: Entry
    blocks: list[Block]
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
    schema = _take_labels(workspace, project.id, entries[0].path) if entries else project.schema

    def read(entry: Entry) -> _Document:
        blocks = read_entry(entry, schema, is_suggestion=author is None)
        if folder is None:
            return _Document(entry, blocks)
        tree = kept(blocks)
        with workspace.read() as session:
            page = _page_among(session, pages.with_name(session, project.id, entry.name), entry, tree)
        if page and page.html_key:
            return _Document(entry, blocks)
        try:
            snapshot = capture_page_of(browser, entry, folder)
        except InputError as error:
            return _Document(entry, blocks, page_fault=str(error))
        if tree and not _is_part_of(tree, snapshot.layout.stream):
            return _Document(entry, blocks, page_fault=f"the saved page {entry.name} has other text")
        return _Document(entry, blocks, snapshot)

    documents = each(read, entries, at_once=TABS if folder else 1)
    while lot := list(islice(documents, 1 if folder else _DOCUMENTS_A_TRANSACTION)):
        with workspace.write() as session:
            outcomes = _Lot(session, project.id, author).store(lot)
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


class _Lot:
    """Documents that share a transaction."""

    def __init__(self, session: Session, project_id: int, author: str | None) -> None:
        self._session, self._project_id, self._author = session, project_id, author
        self._author_id: int | None = None
        self._named: defaultdict[str, list[Page]] = defaultdict(list)
        self._new: list[Page] = []
        self._waiting: list[Callable[[], object]] = []
        """New pages' first revisions, which cost far less if they are stored together."""

    def store(self, documents: list[_Document | InputError]) -> list[Outcome]:
        keys = {names.key(each.entry.name) for each in documents if isinstance(each, _Document)}
        named = select(Page).where(Page.project_id == self._project_id, Page.name_key.in_(keys))
        for page in self._session.scalars(named):
            self._named[page.name_key].append(page)
        outcomes = list(map(self._outcome, documents))
        self._catch_up()
        splits.place(self._session, self._project_id, [page for page in self._new if page.split is None])
        return outcomes

    def _outcome(self, document: _Document | InputError) -> Outcome:
        try:
            return Outcome.of(document) if isinstance(document, InputError) else self._store(document)
        except InputError as error:
            return Outcome.of(error)

    def _catch_up(self) -> None:
        with self._session.no_autoflush:
            for begin in self._waiting:
                begin()
        self._waiting.clear()

    def _store(self, document: _Document) -> Outcome:
        """Whatever can refuse the document comes before anything is changed."""
        session, (entry, given, snapshot, page_fault) = self._session, document
        page = _page_among(session, self._named[names.key(entry.name)], entry, kept(given))
        if page in self._new:
            self._catch_up()
        if self._author and not self._author_id:
            self._author_id = projects.enrol(session, self._project_id, self._author).id
        snapshot = None if page and page.html_key else snapshot
        layout = snapshot.layout if snapshot else page and pages.layout_of(session, page)
        blocks, notes = placed(given, layout), list[str]()
        annotation = page and self._author_id and work.annotation_of(session, page.id, self._author_id)
        base = annotation.current if annotation else None
        if annotation:
            current = session.get_one(Revision, (annotation.id, base))
            if not current.token.startswith(_IMPORTED):
                raise InputError(
                    "{file}: that person has edited this page here; import it under another name",
                    file=entry.place,
                )
            earlier = renamed(current.blocks, session.get_one(Project, self._project_id).schema)
            if earlier == blocks and annotation.submitted and not page_fault:
                return Outcome("skipped")
            if (had := len(kept(earlier))) != len(kept(blocks)):
                notes.append(
                    f"its {counted(len(kept(blocks)), 'block')} replace the {had} that were imported before"
                )
        self._keep(page, document._replace(blocks=blocks, snapshot=snapshot), base)
        if page_fault:
            return Outcome("failed", f"{entry.place}: imported without its page ({page_fault})")
        notes += _unfound(blocks) if layout else []
        return Outcome("done", f"{entry.place}: {'; '.join(notes)}" if notes else "")

    def _keep(self, page: Page | None, document: _Document, base: int | None) -> None:
        entry, blocks, snapshot, _ = document
        is_new, page = page is None, page or self._create(document)
        if snapshot and not is_new:
            pages.attach(self._session, page, snapshot, unlabelled(placed(page.start, snapshot.layout)))
        if self._author_id is None:
            page.imported_suggestions = blocks
            return
        revision = Revision(based_on=base, token=f"{_IMPORTED}{base}", blocks=blocks, tree=kept(blocks))
        saving = self._session, page.id, self._author_id, revision
        assisted = bool(entry.about and entry.about.assisted)
        if is_new:
            self._waiting.append(partial(work.begin, *saving, assisted=assisted))
        else:
            page.split = page.split or entry.split
            work.save(*saving, assisted=assisted)

    def _create(self, document: _Document) -> Page:
        entry, blocks, snapshot, _ = document
        page = pages.create(
            self._session, self._project_id, entry.name, unlabelled(blocks), snapshot, entry.split
        )
        for fact in ("title", "url", "source") if entry.about else ():
            if (value := getattr(entry.about, fact)) and (
                fact != "url" or value.startswith(("http://", "https://"))
            ):
                setattr(page, fact, value[:_LONGEST_FACT])
        self._named[page.name_key].append(page)
        self._new.append(page)
        return page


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


def _page_among(session: Session, namesakes: list[Page], entry: Entry, tree: list[Block]) -> Page | None:
    """The page that a document labels, or None if it needs a new one."""
    namesakes = [page for page in namesakes if page.split == entry.split or None in (page.split, entry.split)]
    for page in namesakes:
        layout = pages.layout_of(session, page)
        text = layout.stream if layout else "\n".join(texts_of(kept(page.start)))
        if _is_part_of(tree, text) if tree else not page.block_count:
            return page
    if namesakes:
        raise InputError(
            "{file}: the project's page “{name}” has other text; rename the file",
            file=entry.place,
            name=entry.name,
        )
    return None


def _is_part_of(tree: Sequence[Block], text: str) -> bool:
    """Short stretches are compared, so that it holds however the blocks were cut."""
    page, words = bare(text).casefold(), bare("\n".join(texts_of(tree))).casefold()
    samples = [words[start : start + 12] for start in range(0, len(words), max(12, len(words) // 50))]
    return sum(sample in page for sample in samples) >= _LEAST_SHARED_TEXT * len(samples)
