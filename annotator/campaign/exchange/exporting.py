"""Writing a project's submitted work as a dataset that can be published."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy.orm import Session

from annotator.campaign import pages, people
from annotator.campaign.exchange import labellings, standing
from annotator.campaign.exchange.labellings import DAMAGE
from annotator.campaign.exchange.standing import Choice, Standing, Summary
from annotator.capture.snapshot import ASSET_FOLDER
from annotator.discourse.blocks import Block, kept
from annotator.discourse.errors import InputError
from annotator.discourse.relabelling import relabelled
from annotator.discourse.wording import listed
from annotator.formats import folders, links
from annotator.formats.documents import Document
from annotator.formats.writing import Format, Writer
from annotator.store.models import Annotation, Page, Project


class Wishes(Struct, frozen=True, forbid_unknown_fields=True):
    format: Format = "webdocs"
    choice: Choice = Choice()
    with_pages: bool = False
    with_drafts: bool = False


class DisputeError(InputError):
    """Some pages have differing submissions and no gold. Each door says how to choose."""


def export(session: Session, project_id: int, folder: Path, wishes: Wishes) -> Summary:
    """A damaged page is named and left out. Otherwise, nothing is written unless all of it is."""
    with folders.replacing(folder) as staged:
        return _write(session, project_id, staged, wishes)


def export_zip(session: Session, project_id: int, out: IO[bytes], wishes: Wishes) -> Summary:
    with zipped(out) as folder:
        return _write(session, project_id, folder, wishes)


@contextmanager
def zipped(out: IO[bytes]) -> Iterator[Path]:
    """An empty folder, whose contents are packed into `out` if all goes well."""
    with TemporaryDirectory() as scratch:
        yield Path(scratch)
        folders.pack(Path(scratch), out)


def write_pages(
    session: Session,
    project: Project,
    writer: Writer,
    wishes: Wishes,
    noting: Callable[[Standing], None] = lambda _: None,
) -> Summary:
    """The splits, and the saved pages and drafts if they are wished for."""
    summary, choice = Summary(), wishes.choice
    found = standing.chosen(session, project, choice, summary, whole=wishes.format == "jsonl")
    for _, group in groupby(found, key=lambda each: each.page.name_key):
        namesakes = list(group)
        for each in namesakes if choice.skip_disputed or not summary.disputed else ():
            about = labellings.about(each.page, assisted=each.assisted)
            try:
                stem = f"{about.name}.{about.split}" if len(namesakes) > 1 else about.name
                saved = dict(_saved_files(session, each.page, stem, writer)) if wishes.with_pages else {}
                writer.document(Document(about, each.blocks))
            except DAMAGE:
                summary.damaged.append(about.name)
                continue
            for name, body in saved.items():
                writer.add(name, body)
            summary.documents += 1
            noting(each)
    if summary.disputed and not choice.skip_disputed:
        count, names = f"{len(summary.disputed):,}", listed(summary.disputed)
        if count == "1":
            raise DisputeError("People differ on 1 page: {names}.", names=names)
        raise DisputeError("People differ on {count} pages: {names}.", count=count, names=names)
    if wishes.with_drafts:
        _write_drafts(session, project, writer, choice, summary)
    _check_something_went_out(summary, choice)
    if wishes.format == "webdocs":
        summary.unknown_labels = writer.card.unknown_to_loader()
    else:
        summary.too_long = []
    return summary


def _write(session: Session, project_id: int, folder: Path, wishes: Wishes) -> Summary:
    project = session.get_one(Project, project_id)
    with Writer(folder, wishes.format, project.schema) as writer:
        summary = write_pages(session, project, writer, wishes)
        if summary.damaged:
            writer.add("DAMAGED.txt", "".join(f"{name}\n" for name in summary.damaged).encode())
        writer.conclude()
    return summary


def _saved_files(session: Session, page: Page, stem: str, writer: Writer) -> Iterator[tuple[str, bytes]]:
    if html := pages.html_of(session, page):
        yield f"pages/{stem}.html", links.cleaned_page(html)
        for name in sorted(pages.asset_names(session, page)):
            if not (writer.folder / (path := f"pages/{ASSET_FOLDER}/{name}")).exists():
                yield path, pages.asset(session, page, name) or b""


def _write_drafts(
    session: Session, project: Project, writer: Writer, choice: Choice, summary: Summary
) -> None:
    called = labellings.pseudonyms(session, project.id)
    conditions = [Annotation.kind == "work", Annotation.current.is_distinct_from(Annotation.submitted)]
    if choice.of:
        conditions.append(Annotation.author_id == people.named(session, choice.of).id)
    for page, drafts in labellings.by_name(session, project.id, Annotation.current, *conditions, whole=True):
        for draft in drafts:
            try:
                blocks = list(map(_decided, relabelled(draft.whole(session, page), project.schema)))
            except DAMAGE:
                summary.damaged.append(page.name)
                continue
            about = labellings.about(page, assisted=draft.assisted, draft=True)
            document = Document(about, blocks if writer.format == "jsonl" else kept(blocks))
            writer.aside(f"drafts/{called[draft.author.id]}/", document, writer.format)
            summary.drafts += 1


def _decided(block: Block) -> Block:
    """A suggestion that nobody has reviewed is no part of a draft."""
    edges = ("parent", "parent_relation", "sibling", "sibling_relation")
    return replace(block, **{name: None for name in edges if getattr(block.origins, name) == "unreviewed"})


def _check_something_went_out(summary: Summary, choice: Choice) -> None:
    if summary.documents or summary.drafts:
        return
    if summary.damaged:
        raise InputError("No page could be read. These are damaged: {names}.", names=listed(summary.damaged))
    if summary.disputed:
        raise InputError("People differ on every page.")
    if choice.of:
        raise InputError("No page has been submitted by {name}.", name=choice.of)
    raise InputError("No page has been submitted.")
