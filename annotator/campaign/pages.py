"""Stored pages: keeping a snapshot, and reading it back."""

import hashlib
from collections.abc import Sequence
from urllib.parse import urlsplit

import msgspec
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from annotator.campaign import names
from annotator.capture.snapshot import Snapshot
from annotator.discourse.blocks import Block, bare, content_of, kept, standalone, texts_of
from annotator.discourse.layout import Layout
from annotator.discourse.wording import numbered
from annotator.store import blobs
from annotator.store.models import Asset, Page

_LONGEST_TITLE = 200
_CACHED_LAYOUTS = 32
_layouts: dict[str, Layout] = {}


def get(session: Session, project_id: int, page_id: int) -> Page | None:
    page = session.get(Page, page_id)
    return page if page and page.project_id == project_id and not page.is_removed else None


def with_name(session: Session, project_id: int, name: str) -> list[Page]:
    """A dataset may use one name in several splits."""
    query = select(Page).where(Page.project_id == project_id, Page.name_key == names.key(name))
    return list(session.scalars(query))


def free_name(session: Session, project_id: int, wanted: str) -> str:
    return next(name for name in numbered(wanted) if not with_name(session, project_id, name))


def create(
    session: Session,
    project_id: int,
    name: str,
    start: list[Block],
    snapshot: Snapshot | None,
    split: str | None = None,
) -> Page:
    tree = standalone(start, snapshot.layout if snapshot else None)
    page = Page(
        project_id=project_id,
        name=name,
        name_key=names.key(name),
        split=split,
        title=((snapshot and snapshot.layout.title) or next(iter(texts_of(tree)), name))[:_LONGEST_TITLE],
        fingerprint=fingerprint(tree),
        block_count=len(tree),
        start=start,
    )
    session.add(page)
    session.flush()
    if snapshot:
        attach(session, page, snapshot, start)
    return page


def attach(session: Session, page: Page, snapshot: Snapshot, start: list[Block]) -> None:
    """Give a page that has none its snapshot, and the blocks to start from on it."""
    page.html_key = blobs.put(session, snapshot.html.encode())
    page.layout_key = blobs.put(session, msgspec.json.encode(snapshot.layout))
    page.url, page.source, page.missing_pictures = (
        snapshot.url,
        _source_of(snapshot),
        snapshot.missing_pictures,
    )
    page.start, page.block_count = start, len(kept(start))
    session.add_all(
        [
            Asset(page_id=page.id, name=name, blob_key=blobs.put(session, body))
            for name, body in snapshot.assets.items()
        ]
    )


def remove(session: Session, page_id: int) -> None:
    """Take a page out of lists, scores and exports, and free its name. It and its labels stay stored."""
    page = session.get_one(Page, page_id)
    page.is_removed, page.name_key = True, f"/removed/{page.id}"


def removed(session: Session, project_id: int) -> list[Page]:
    return list(session.scalars(select(Page).filter_by(project_id=project_id, is_removed=True)))


def restore(session: Session, project_id: int, page_id: int) -> None:
    for page in removed(session, project_id):
        if page.id == page_id:
            page.name = free_name(session, project_id, page.name)
            page.is_removed, page.name_key = False, names.key(page.name)


def of_project(project_id: int) -> ColumnElement[bool]:
    return (Page.project_id == project_id) & ~Page.is_removed


def fingerprint(tree: Sequence[Block]) -> str:
    text = "".join(bare(content_of(block, None).text) or "\n" for block in tree)
    return hashlib.sha256(text.encode()).hexdigest()


def layout_of(session: Session, page: Page) -> Layout | None:
    """Every save needs it, and it never changes, so the latest few stay decoded."""
    if page.layout_key is None:
        return None
    if (layout := _layouts.get(page.layout_key)) is None:
        if len(_layouts) >= _CACHED_LAYOUTS:
            _layouts.clear()
        layout = msgspec.json.decode(blobs.get(session, page.layout_key), type=Layout)
        _layouts[page.layout_key] = layout
    return layout


def html_of(session: Session, page: Page) -> bytes | None:
    return blobs.get(session, page.html_key) if page.html_key else None


def asset_names(session: Session, page: Page) -> list[str]:
    return list(session.scalars(select(Asset.name).where(Asset.page_id == page.id)))


def asset(session: Session, page: Page, name: str) -> bytes | None:
    found = session.get(Asset, (page.id, name))
    return blobs.get(session, found.blob_key) if found else None


def _source_of(snapshot: Snapshot) -> str:
    """A WeChat article's account, else the page's domain."""
    layout = snapshot.layout
    account = (run for run in layout.runs if "js_name" in layout.elements[run.element].names.split())
    if run := next(account, None):
        return layout.stream[run.start : run.end].strip()
    try:
        return (urlsplit(snapshot.url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""
