"""Adding captured pages to a project."""

from collections.abc import Iterable, Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.workspace import Workspace
from annotator.capture.browser import Browser
from annotator.capture.sources import Source
from annotator.discourse.blocks import standalone
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted
from annotator.parsing.tree import Parser
from annotator.pipeline.batches import Outcome, each
from annotator.pipeline.pages import ParsedPage, parse_page
from annotator.store.models import Page


def add(
    workspace: Workspace, project_id: int, sources: Iterable[Source], browser: Browser
) -> Iterator[Outcome]:
    for parsed in each(lambda source: parse_page(browser, source, Parser.bundled()), sources):
        if isinstance(parsed, InputError):
            yield Outcome.of(parsed)
            continue
        with workspace.write() as session:
            outcome = store(session, project_id, parsed)
        yield outcome


def store(session: Session, project_id: int, parsed: ParsedPage) -> Outcome:
    """Keep a page, unless the project has it already."""
    source, snapshot, blocks = parsed
    same = {"content": Page.fingerprint == pages.fingerprint(standalone(blocks, snapshot.layout))}
    # The URL that a saved file states may be its site's, and not its own.
    if source.is_live:
        same["URL"] = Page.url == snapshot.url
    for what, condition in same.items():
        if twin := session.scalar(select(Page.name).where(Page.project_id == project_id, condition)):
            return Outcome("skipped", f"{source.label}: skipped, as the page “{twin}” has the same {what}")
    page = pages.create(
        session, project_id, pages.free_name(session, project_id, source.name), blocks, snapshot
    )
    missing = f"; pictures that did not load: {page.missing_pictures}" if page.missing_pictures else ""
    return Outcome(
        "done", f"{source.label}: added as “{page.name}”, with {counted(page.block_count, 'block')}{missing}"
    )
