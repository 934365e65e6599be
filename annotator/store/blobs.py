"""Large values, compressed and stored once under their hash."""

import hashlib
import zlib

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.store.models import Blob


def put(session: Session, body: bytes, prefix: str = "") -> str:
    """A prefix keeps apart the blobs that may be deleted."""
    key = prefix + hashlib.sha256(body).hexdigest()
    if session.scalar(select(Blob.key).where(Blob.key == key)) is None:
        session.add(Blob(key=key, data=zlib.compress(body, 3)))
        session.flush()
    return key


def get(session: Session, key: str) -> bytes:
    return zlib.decompress(session.scalars(select(Blob.data).where(Blob.key == key)).one())
