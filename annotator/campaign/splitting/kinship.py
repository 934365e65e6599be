"""Which pages belong in one split: those of one source, and near-duplicates."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from sqlalchemy import insert, select
from sqlalchemy.orm import Session, undefer

from annotator.campaign import pages
from annotator.campaign.workspace import Workspace
from annotator.discourse.blocks import kept, texts_of
from annotator.learning import minhash
from annotator.store.models import Page
from annotator.store.models.splits import Signature

Pair = tuple[int, int]
"""The ids of two pages."""


def sign(session: Session, page_ids: Collection[int]) -> None:
    """Store the signatures of those pages that have none."""
    for some in pages.in_lots(page_ids):
        _keep(session, _missing_signatures(session, some))


def unsigned(session: Session, project_id: int) -> Sequence[int]:
    lacking = Page.id.not_in(select(Signature.page_id))
    return session.scalars(select(Page.id).where(pages.of_project(project_id), lacking)).all()


def sign_project(workspace: Workspace, project_id: int) -> None:
    """Sign every page of a project, without keeping annotators from saving."""
    with workspace.read() as session:
        page_ids = unsigned(session, project_id)
    for some in pages.in_lots(page_ids):
        with workspace.read() as session:
            made = _missing_signatures(session, some)
        with workspace.write() as session:
            signed = set(session.scalars(select(Signature.page_id).where(Signature.page_id.in_(some))))
            _keep(session, {page_id: made[page_id] for page_id in made.keys() - signed})


def near_duplicates(session: Session, project_id: int, of: Collection[int] | None = None) -> list[Pair]:
    """Pairs that connect signed pages, all or some, with their near-duplicates."""
    signed = select(Signature.page_id, Signature.hashes).join(Page).where(pages.of_project(project_id))
    hashes = dict(session.connection().execute(signed.order_by(Page.id)).all())
    ids, chosen = list(hashes), hashes if of is None else set(of)
    wanted = [at for at, page_id in enumerate(ids) if page_id in chosen]
    return sorted((ids[one], ids[other]) for one, other in minhash.alike(list(hashes.values()), wanted))


def groups(sources: Mapping[int, str], pairs: Iterable[Pair]) -> list[list[int]]:
    """The pages that a shared source or a pair connects. An empty source connects nothing."""
    leaders = {page_id: page_id for page_id in sources}

    def leader(page_id: int) -> int:
        while leaders[page_id] != page_id:
            leaders[page_id] = leaders[leaders[page_id]]
            page_id = leaders[page_id]
        return page_id

    firsts: dict[str, int] = {}
    by_source = [
        (firsts.setdefault(source, page_id), page_id) for page_id, source in sources.items() if source
    ]
    for one, other in (*by_source, *pairs):
        if one in leaders and other in leaders:
            leaders[leader(one)] = leader(other)
    members = defaultdict(list)
    for page_id in sources:
        members[leader(page_id)].append(page_id)
    return list(members.values())


def _missing_signatures(session: Session, page_ids: list[int]) -> dict[int, bytes]:
    lacking = select(Page).outerjoin(Signature).where(Page.id.in_(page_ids), Signature.page_id.is_(None))
    made = {}
    for page in session.scalars(lacking.options(undefer(Page.start))):
        blocks = kept(page.start)
        layout = None if all(block.content for block in blocks) else pages.layout_of(session, page)
        made[page.id] = minhash.signature("".join(texts_of(blocks, layout)) or page.fingerprint)
    return made


def _keep(session: Session, made: dict[int, bytes]) -> None:
    if made:
        session.execute(
            insert(Signature), [{"page_id": page_id, "hashes": made[page_id]} for page_id in made]
        )
