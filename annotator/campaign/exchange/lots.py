"""Storing imported documents, many to a transaction."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign import names, pages, projects
from annotator.campaign.labelling import work
from annotator.campaign.splitting import splits
from annotator.capture.snapshot import Snapshot
from annotator.discourse.blocks import Block, bare, content_of, kept, texts_of, unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.relabelling import renamed
from annotator.discourse.wording import counted
from annotator.formats.dataset import Entry
from annotator.formats.documents import About
from annotator.pipeline.batches import Outcome
from annotator.pipeline.datasets import placed
from annotator.store.models import Page, Project, Revision

_IMPORTED = "import:"
# A document belongs to the page of its name if this much of its text is there.
_LEAST_SHARED_TEXT = 0.3
# A page in another split may be another page of the same name and template, so it must share more.
_LEAST_SHARED_IF_MOVED = 0.9
_LONGEST_FACT = 200

Places = set[tuple[str, str | None]]
"""The name key and the split of each of a dataset's documents."""


class Incoming(NamedTuple):
    entry: Entry
    blocks: list[Block]
    snapshot: Snapshot | None = None
    page_fault: str = ""


class Lot:
    """Documents that share a transaction."""

    def __init__(self, session: Session, project_id: int, author: str | None, places: Places) -> None:
        self._session, self._project_id, self._author = session, project_id, author
        self._places = places
        self._author_id: int | None = None
        self._named: defaultdict[str, list[Page]] = defaultdict(list)
        self._new: list[Page] = []
        self._waiting: list[tuple[Page, int, Revision, bool]] = []
        """New pages' first revisions, which cost far less if they are stored together."""

    def store(self, documents: list[Incoming | InputError]) -> list[Outcome]:
        keys = {names.key(each.entry.name) for each in documents if isinstance(each, Incoming)}
        named = select(Page).where(Page.project_id == self._project_id, Page.name_key.in_(keys))
        for page in self._session.scalars(named):
            self._named[page.name_key].append(page)
        outcomes = list(map(self._outcome, documents))
        self._catch_up()
        if unsplit := [page for page in self._new if page.split is None]:
            splits.place(self._session, self._project_id, unsplit)
        return outcomes

    def _outcome(self, document: Incoming | InputError) -> Outcome:
        try:
            return Outcome.of(document) if isinstance(document, InputError) else self._store(document)
        except InputError as error:
            return Outcome.of(error)

    def _catch_up(self) -> None:
        self._session.flush()
        with self._session.no_autoflush:
            for page, author_id, revision, assisted in self._waiting:
                work.begin(self._session, page.id, author_id, revision, assisted=assisted)
        self._waiting.clear()

    def _store(self, document: Incoming) -> Outcome:
        """Whatever can refuse the document comes before anything is changed."""
        session, (entry, given, snapshot, page_fault) = self._session, document
        page = page_among(session, self._named[names.key(entry.name)], entry, kept(given), self._places)
        if page in self._new:
            self._catch_up()
        if self._author and not self._author_id:
            self._author_id = projects.enrol(session, self._project_id, self._author).id
        snapshot = None if page and page.html_key else snapshot
        layout = snapshot.layout if snapshot else pages.layout_of(session, page) if page else None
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

    def _keep(self, page: Page | None, document: Incoming, base: int | None) -> None:
        entry, blocks, snapshot, _ = document
        is_new, page = page is None, page or self._create(document)
        if snapshot and not is_new:
            pages.attach(self._session, page, snapshot, unlabelled(placed(page.start, snapshot.layout)))
        if self._author_id is None:
            page.imported_suggestions = blocks
            return
        revision = Revision(based_on=base, token=f"{_IMPORTED}{base}", blocks=blocks, tree=kept(blocks))
        assisted = bool(entry.about and entry.about.assisted)
        if is_new:
            self._waiting.append((page, self._author_id, revision, assisted))
        else:
            page.split = page.split or entry.split
            work.save(self._session, page.id, self._author_id, revision, assisted=assisted)

    def _create(self, document: Incoming) -> Page:
        entry, blocks, snapshot, _ = document
        start, about = unlabelled(blocks), entry.about or About(entry.name)
        summary = pages.Summary.of(start, snapshot)
        summary = summary._replace(title=about.title or summary.title)
        page = pages.create(
            self._session, self._project_id, entry.name, start, snapshot, entry.split, summary, flush=False
        )
        if about.url.lower().startswith(("http://", "https://")):
            page.url = about.url
        if about.source:
            page.source = about.source[:_LONGEST_FACT]
        self._named[page.name_key].append(page)
        self._new.append(page)
        return page


def _unfound(blocks: list[Block]) -> list[str]:
    numbered = ((number, block) for number, block in enumerate(kept(blocks)) if not block.ranges)
    lost = [f"{number} “{content_of(block, None).text[:30]}”" for number, block in numbered]
    return [f"{counted(len(lost), 'block')} not found on the page: {', '.join(lost)}"] if lost else []


def page_among(
    session: Session, namesakes: list[Page], entry: Entry, tree: list[Block], places: Places
) -> Page | None:
    """The page that a document labels, or None if it needs a new one. Its split may have changed since."""

    def holds(page: Page, share: float) -> bool:
        layout = pages.layout_of(session, page)
        text = layout.stream if layout else "\n".join(texts_of(kept(page.start)))
        return is_part_of(tree, text, share) if tree else not page.block_count

    here = [page for page in namesakes if page.split == entry.split or None in (page.split, entry.split)]
    moved = [page for page in namesakes if page not in here and (page.name_key, page.split) not in places]
    for candidates, share in ((here, _LEAST_SHARED_TEXT), (moved, _LEAST_SHARED_IF_MOVED)):
        if page := next((page for page in candidates if holds(page, share)), None):
            return page
    if here:
        raise InputError(
            "{file}: the project's page “{name}” has other text; rename the file",
            file=entry.place,
            name=entry.name,
        )
    return None


def is_part_of(tree: Sequence[Block], text: str, share: float = _LEAST_SHARED_TEXT) -> bool:
    """Short stretches are compared, so that it holds however the blocks were cut."""
    page, words = bare(text).casefold(), bare("\n".join(texts_of(tree))).casefold()
    samples = [words[start : start + 12] for start in range(0, len(words), max(12, len(words) // 50))]
    return sum(sample in page for sample in samples) >= share * len(samples)
