"""Adding captured pages to a project."""

from collections.abc import Iterable, Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.splitting import kinship, splits
from annotator.campaign.workspace import Workspace
from annotator.capture.browser import Browser
from annotator.capture.crawl import Robots
from annotator.discourse.wording import counted
from annotator.parsing.tree import Parser
from annotator.pipeline.batches import Outcome
from annotator.pipeline.gathering import Gatherer, Wishes
from annotator.pipeline.inputs import Input
from annotator.pipeline.pages import ParsedPage
from annotator.store.models import Page


def add(
    workspace: Workspace, project_id: int, inputs: Iterable[Input], browser: Browser, wishes: Wishes
) -> Iterator[Outcome]:
    for result in gatherer(workspace, project_id, browser, Robots(browser), wishes).gather_all(inputs):
        if isinstance(result, ParsedPage):
            with workspace.write() as session:
                result = store(session, project_id, result)
        yield result


def gatherer(
    workspace: Workspace, project_id: int, browser: Browser, robots: Robots, wishes: Wishes
) -> Gatherer:
    """One that fetches no page twice, so that a batch that is run again goes on from where it stopped."""

    def stored(url: str) -> tuple[Outcome, bytes] | None:
        with workspace.read() as session:
            page = session.scalar(
                select(Page).where(pages.of_project(project_id), Page.url == url, Page.was_live)
            )
            html = page and pages.html_of(session, page)
            return (_duplicate(url, page.name, "URL"), html) if page and html else None

    return Gatherer(browser, robots, Parser.bundled, wishes, stored)


def store(session: Session, project_id: int, parsed: ParsedPage) -> Outcome:
    """Keep a page, unless the project has it already."""
    source, snapshot, blocks = parsed
    summary = pages.Summary.of(blocks, snapshot)
    same = {"content": Page.fingerprint == summary.fingerprint}
    # The URL that a saved file states may be its site's, and not its own.
    if source.is_live:
        same = {"URL": (Page.url == snapshot.url) & Page.was_live, **same}
    for what, condition in same.items():
        if twin := session.scalar(select(Page.name).where(pages.of_project(project_id), condition)):
            return _duplicate(source.label, twin, what)
    name = pages.free_name(session, project_id, source.name)
    page = pages.create(session, project_id, name, blocks, snapshot, summary=summary)
    page.was_live = source.is_live
    # Beside a capture it costs nothing, and the first draw need not read every layout.
    kinship.sign(session, [page.id])
    splits.place(session, project_id, [page])
    missing = f"; {counted(page.missing_pictures, 'picture')} did not load" if page.missing_pictures else ""
    return Outcome(
        "done", f"{source.label}: added as “{page.name}”, with {counted(page.block_count, 'block')}{missing}"
    )


def _duplicate(label: str, twin: str, what: str) -> Outcome:
    return Outcome("skipped", f"{label}: skipped, as the page “{twin}” has the same {what}")
