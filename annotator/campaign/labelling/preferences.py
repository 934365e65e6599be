"""What a person has chosen in the editor. It goes with their account, to any browser and project."""

from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy.orm import Session

from annotator.discourse.errors import InputError
from annotator.store.models import User

Command = Annotated[str, Meta(max_length=200)]
Chord = Annotated[str, Meta(pattern=r"^(Ctrl\+)?(Alt\+)?(Shift\+)?[A-Z][A-Za-z0-9]{1,30}\Z")]


class Change(Struct, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    keys: Annotated[dict[Command, Chord], Meta(max_length=500)] | None = None
    is_new: bool | None = None


def change(session: Session, user_id: int, wanted: Change) -> None:
    user = session.get_one(User, user_id)
    if wanted.keys is not None:
        if len(set(wanted.keys.values())) < len(wanted.keys):
            raise InputError("Two commands cannot have the same key.")
        user.keys = wanted.keys
    if wanted.is_new is not None:
        user.is_new = wanted.is_new
