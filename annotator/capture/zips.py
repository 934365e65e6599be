"""Unpacking a zip file that may be hostile."""

import zipfile
import zlib
from pathlib import Path
from typing import IO

from annotator.capture import limits
from annotator.discourse.errors import InputError


def unzip(file: Path | IO[bytes], folder: Path) -> Path:
    """Unpack into a folder and return it. `zipfile` writes no link, and nothing outside the folder."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if len(members) > limits.ARCHIVE_FILES:
                raise InputError(f"it holds over the limit of {limits.ARCHIVE_FILES:,} files")
            if sum(member.file_size for member in members) > limits.ARCHIVE_BYTES:
                raise InputError(
                    f"it unpacks to over the limit of {limits.ARCHIVE_BYTES // limits.MEGABYTE:,} MB"
                )
            archive.extractall(folder, [m for m in members if not m.filename.startswith("__MACOSX/")])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"the zip file cannot be unpacked ({str(error).splitlines()[0]})") from error
    return folder
