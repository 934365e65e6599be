"""Unpacking zip files that may be hostile."""

import lzma
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import IO

from annotator.capture import limits
from annotator.discourse.errors import InputError

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


class Unzipper:
    """Unpacks into a scratch folder. All that it unpacks counts towards one limit, zips within zips too."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch.resolve()
        self._bytes = self._files = 0

    def unzip(self, file: Path | IO[bytes]) -> Path:
        """A new folder with the contents. `zipfile` writes no link, and nothing outside the folder."""
        folder = Path(mkdtemp(dir=self._scratch))
        try:
            with zipfile.ZipFile(file) as archive:
                members = [
                    member for member in archive.infolist() if not member.filename.startswith("__MACOSX/")
                ]
                size = self._bytes + sum(member.file_size for member in members)
                if size > limits.ARCHIVE_BYTES:
                    raise InputError(
                        f"it unpacks to over the limit of {limits.ARCHIVE_BYTES // limits.MEGABYTE:,} MB"
                    )
                if self._files + len(members) > limits.ARCHIVE_FILES:
                    raise InputError(f"it holds over the limit of {limits.ARCHIVE_FILES:,} files")
                self._bytes, self._files = size, self._files + len(members)
                archive.extractall(folder, list(map(_with_real_name, members)))
        except ZIP_FAULTS as error:
            raise InputError(f"the zip file is damaged or locked ({str(error)[:80]})") from error
        return folder


def _with_real_name(member: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """macOS and Info-ZIP write names in UTF-8 without saying so, and a page must find its folder by name."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            member.filename = member.filename.encode("cp437").decode()
    return member
