"""The blocks that a lead should look at before publishing."""

from collections.abc import Iterator
from itertools import count

from msgspec import Struct
from sqlalchemy.orm import Session

from annotator.campaign.exchange import labellings
from annotator.campaign.exchange.labellings import DAMAGE, Labelling
from annotator.discourse.blocks import content_of
from annotator.formats.personal import Kind, found_in
from annotator.store.models import Annotation, Page

_MOST_FINDS = 200
_MOST_PAGES = 2000


class Find(Struct):
    page_id: int
    page: str
    author: str
    """A user's id, or "gold"."""
    block_id: int
    number: int | None
    """The block's number in the editor and in WebDocs, unless it is left out."""
    kind: Kind
    found: str
    text: str


class Stretch(Struct):
    finds: list[Find] = []
    pages: int = 0
    """How many were looked through."""
    more_after: str | None = None


def finds(session: Session, project_id: int, *, left_out: bool = False) -> Iterator[Find]:
    """In all gold and submitted work. Only JSON Lines and saved pages hold blocks that are `left_out`."""
    for page, found in labellings.by_name(session, project_id, Annotation.submitted, whole=left_out):
        yield from _on_page(session, page, found, left_out)


def stretch(session: Session, project_id: int, *, left_out: bool = False, after: str = "") -> Stretch:
    """A screenful of `finds`. The next begins after its `more_after`."""
    seen, last = Stretch(), after
    for page, found in labellings.by_name(
        session, project_id, Annotation.submitted, Page.name_key > after, whole=left_out
    ):
        if page.name_key != last and (len(seen.finds) >= _MOST_FINDS or seen.pages >= _MOST_PAGES):
            seen.more_after = last
            break
        seen.finds += _on_page(session, page, found, left_out)
        seen.pages, last = seen.pages + 1, page.name_key
    return seen


def _on_page(session: Session, page: Page, found: list[Labelling], left_out: bool) -> Iterator[Find]:
    """What several people's labellings have is listed once."""
    seen: set[str] = set()
    for labelling in sorted(found, key=lambda each: each.kind != "gold"):
        try:
            blocks = labelling.whole(session, page) if left_out else labelling.tree()
        except DAMAGE:
            continue
        author, numbers = "gold" if labelling.kind == "gold" else str(labelling.author.id), count()
        for block in blocks:
            content, number = content_of(block, None), None if block.left_out else next(numbers)
            for kind, text in dict.fromkeys(() if content.text in seen else found_in(content.text)):
                yield Find(page.id, page.name, author, block.id, number, kind, text, content.text)
        seen.update(content_of(block, None).text for block in blocks)
