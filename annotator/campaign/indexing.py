"""What reports and search keep of each submission."""

from sqlalchemy.orm import Session

from annotator.store.models import Revision


def add(session: Session, revision: Revision) -> None:
    """Called with each new submission, in its transaction, before it is flushed."""
