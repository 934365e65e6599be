"""A hash of each submitted tree, so that thousands are told apart without reading them again."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import islice
from weakref import WeakKeyDictionary

from msgspec import msgpack
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.discourse.blocks import Block
from annotator.discourse.relabelling import renamed
from annotator.discourse.stretches import Text
from annotator.store.models import Project, Revision

Key = tuple[int, int, int]
"""A page's id, an annotation's, and the number of its submitted revision."""

_AT_ONCE = 500
# A revision never changes, so its digest holds until labels are renamed or merged.
_known = WeakKeyDictionary[object, dict[object, dict[Key, bytes]]]()


def of(session: Session, project: Project, trees: Sequence[Key]) -> list[bytes]:
    """Two are equal if the trees are, as `submissions.same` has it."""
    known = _known.setdefault(session.get_bind(), {}).setdefault(project.schema.former, {})
    lacking = (key for key in trees if key not in known)
    while batch := list(islice(lacking, _AT_ONCE)):
        query = select(Revision.annotation_id, Revision.number, Revision.tree).where(
            Revision.annotation_id.in_([id for _, id, _ in batch]), Revision.tree.is_not(None)
        )
        stored = {(id, number): tree for id, number, tree in session.execute(query)}
        for key in batch:
            known[key] = _digest(renamed(stored[key[1:]], project.schema))
    return [known[key] for key in trees]


def _digest(tree: list[Block]) -> bytes:
    place = {block.id: at for at, block in enumerate(tree)}.get
    rows = [
        (
            Text("").words(b),
            place(b.parent or 0),
            b.parent_relation,
            place(b.sibling or 0),
            b.sibling_relation,
        )
        for b in tree
    ]
    return blake2b(msgpack.encode(rows), digest_size=16).digest()
