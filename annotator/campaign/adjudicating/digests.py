"""A hash of each submitted tree, so that thousands are told apart without reading them again."""

from collections.abc import Sequence
from itertools import islice
from weakref import WeakKeyDictionary

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign.measuring import indexing
from annotator.discourse.relabelling import renames
from annotator.report.outlines import digest_of
from annotator.store.models import Annotation, Project
from annotator.store.models.derived import StoredOutline

Key = tuple[int, int, int]
"""A page's id, an annotation's, and the number of its submitted revision."""

_AT_ONCE = 500
# A revision never changes, so its digest holds until labels are renamed or merged.
_known = WeakKeyDictionary[object, dict[object, dict[Key, bytes]]]()


def of(session: Session, project: Project, trees: Sequence[Key]) -> list[bytes]:
    """Two are equal if the trees are, and a damaged tree's is empty."""
    known = _known.setdefault(session.get_bind(), {}).setdefault(project.schema.former, {})
    names = renames(project.schema)
    lacking = (key for key in dict.fromkeys(trees) if key not in known)
    while batch := list(islice(lacking, _AT_ONCE)):
        query = (
            select(Annotation.id, StoredOutline.number, StoredOutline.outline)
            .join(StoredOutline, indexing.is_of(StoredOutline, Annotation.submitted))
            .where(Annotation.id.in_([id for _, id, _ in batch]))
        )
        stored = {(id, number): outline for id, number, outline in session.connection().execute(query)}
        for key in batch:
            if outline := indexing.outline(session, stored.get(key[1:]), *key[1:]):
                known[key] = digest_of(outline, names)
    return [known.get(key, b"") for key in trees]
