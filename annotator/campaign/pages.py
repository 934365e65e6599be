"""Stored pages: keeping a snapshot, and reading it back."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

import msgspec
from sqlalchemy import ColumnElement, bindparam, select, update
from sqlalchemy.orm import Session

from annotator.campaign import names
from annotator.capture.snapshot import Snapshot
from annotator.discourse.blocks import Block, bare, content_of, kept, standalone, texts_of
from annotator.discourse.layout import Layout
from annotator.discourse.wording import numbered
from annotator.store import blobs
from annotator.store.models import Asset, Page

_LONGEST_TITLE = 200
_CACHED_BYTES = 48 * 2**20
_LOT = 500
_BY_ID = select(Page).filter_by(id=bindparam("id"))
_layouts: dict[str, tuple[Layout, int]] = {}
_T = TypeVar("_T")


class Summary(NamedTuple):
    """What a page's row holds of its content."""

    title: str
    fingerprint: str
    block_count: int

    @classmethod
    def of(cls, start: list[Block], snapshot: Snapshot | None) -> Self:
        tree = standalone(start, snapshot.layout if snapshot else None)
        title = (snapshot and snapshot.layout.title) or next(iter(texts_of(tree)), "")
        return cls(title, fingerprint(tree), len(tree))


def get(session: Session, project_id: int, page_id: int) -> Page | None:
    page = session.scalar(_BY_ID, {"id": page_id})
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
    summary: Summary | None = None,
    *,
    flush: bool = True,
) -> Page:
    """Follow it with `splits.place`, once for all the pages that are made together."""
    summary = summary or Summary.of(start, snapshot)
    page = Page(
        project_id=project_id,
        name=name,
        name_key=names.key(name),
        split=split,
        title=(summary.title or name)[:_LONGEST_TITLE],
        fingerprint=summary.fingerprint,
        block_count=summary.block_count,
        start=start,
    )
    session.add(page)
    if flush or snapshot:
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


def make_room(session: Session, project_id: int, arriving: Mapping[int, str | None]) -> int:
    """Rename those pages whose name is taken in the split that they are bound for. Returns how many.

    No split counts as train, where it is exported.
    """
    keys: dict[int, str] = {}
    for some in in_lots(arriving):
        named = session.execute(select(Page.id, Page.name).where(Page.id.in_(some)))
        keys |= {page_id: names.key(name) for page_id, name in named}
    taken = set()
    for some_keys in in_lots(set(keys.values())):
        held = select(Page.id, Page.name_key, Page.split).filter_by(project_id=project_id)
        namesakes = session.execute(held.where(Page.name_key.in_(some_keys)))
        taken |= {(key, split or "train") for page_id, key, split in namesakes if page_id not in arriving}
    clashing = []
    for page_id, key in sorted(keys.items()):
        if (place := (key, arriving[page_id] or "train")) in taken:
            clashing.append(session.get_one(Page, page_id))
        taken.add(place)
    coming = set(keys.values())
    for page in clashing:
        wanted = (name for name in numbered(page.name) if names.key(name) not in coming)
        page.name = next(name for name in wanted if not with_name(session, project_id, name))
        page.name_key = names.key(page.name)
    return len(clashing)


def change(session: Session, page_ids: Iterable[int], **values: object) -> None:
    for some in in_lots(page_ids):
        session.execute(update(Page).where(Page.id.in_(some)).values(values))


def in_lots(values: Iterable[_T]) -> Iterator[list[_T]]:
    """Few enough at a time for an IN list."""
    rest = iter(values)
    return iter(lambda: list(islice(rest, _LOT)), [])


def of_project(project_id: int) -> ColumnElement[bool]:
    return (Page.project_id == project_id) & ~Page.is_removed


def fingerprint(tree: Sequence[Block]) -> str:
    text = "".join(bare(content_of(block, None).text) or "\n" for block in tree)
    return hashlib.sha256(text.encode()).hexdigest()


def layout_of(session: Session, page: Page) -> Layout | None:
    """Every save needs it, and it never changes, so those in use stay decoded."""
    if page.layout_key is None:
        return None
    if (held := _layouts.get(page.layout_key)) is None:
        stored = blobs.get(session, page.layout_key)
        if sum(size for _, size in _layouts.copy().values()) >= _CACHED_BYTES:
            _layouts.clear()
        held = _layouts[page.layout_key] = msgspec.json.decode(stored, type=Layout), len(stored)
    return held[0]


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
