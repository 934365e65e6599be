"""Uploaded files: packed into one zip for a job, and laid out again as the folder that they came from."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from annotator.campaign.workspace import Workspace
from annotator.capture.sources import file_name
from annotator.capture.zips import Unzipper
from annotator.discourse.wording import counted
from annotator.store import blobs


def pack(files: Iterable[tuple[str, bytes]]) -> tuple[str, bytes]:
    """A label for the files, and their zip. A name may have folders in it."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, body in files:
            path = "/".join(map(file_name, name.split("/")))
            while path in archive.NameToInfo:
                path = f"copy/{path}"
            archive.writestr(path, body)
        tops = {name.partition("/")[0] for name in archive.namelist()}
        label = tops.pop() if len(tops) == 1 else counted(len(archive.namelist()), "file")
    return label, packed.getvalue()


def unpack(workspace: Workspace, key: str, unzipper: Unzipper) -> Path:
    with workspace.read() as session:
        return unzipper.unzip(io.BytesIO(blobs.get(session, key)))
