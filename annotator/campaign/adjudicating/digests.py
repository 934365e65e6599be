"""A hash of each submitted tree, so that thousands are told apart without reading them again."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from itertools import islice
from weakref import WeakKeyDictionary

from msgspec import msgpack
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign.measuring import indexing
from annotator.discourse.blocks import bare
from annotator.discourse.relabelling import renames
from annotator.report.outlines import Outline, rows_of
from annotator.store.models import Annotation, Project
from annotator.store.models.derived import StoredOutline

Key = tuple[int, int, int]
"""A page's id, an annotation's, and the number of its submitted revision."""

_AT_ONCE = 500
# A revision never changes, so its digest holds until labels are renamed or merged.
_known = WeakKeyDictionary[object, dict[object, dict[Key, bytes]]]()


def of(session: Session, project: Project, trees: Sequence[Key]) -> list[bytes]:
    """Two are equal if the trees are, as `submissions.same` has it."""
    known = _known.setdefault(session.get_bind(), {}).setdefault(project.schema.former, {})
    names = renames(project.schema)
    lacking = (key for key in trees if key not in known)
    while batch := list(islice(lacking, _AT_ONCE)):
        query = (
            select(Annotation.id, StoredOutline.number, StoredOutline.outline)
            .join(StoredOutline, indexing.is_of(StoredOutline, Annotation.submitted))
            .where(Annotation.id.in_([id for _, id, _ in batch]))
        )
        stored = {(id, number): outline for id, number, outline in session.connection().execute(query)}
        for key in batch:
            known[key] = _digest(indexing.outline(session, stored.get(key[1:]), *key[1:]), names)
    return [known[key] for key in trees]


def _digest(outline: Outline, names: Mapping[str, str]) -> bytes:
    edges, labels = rows_of(outline.numbers)[:, 2:], [names.get(name, name) for name in outline.labels]
    relations = [labels[at] for at in edges[:, 1::2].ravel().tolist()]
    tree = bare(outline.text.replace("\n", "\0")), edges[:, ::2].tobytes(), relations
    return blake2b(msgpack.encode(tree), digest_size=16).digest()
