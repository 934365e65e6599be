"""Writing an export: its files, their manifest, the folder that it replaces, and its zip."""

import hashlib
import json
import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from annotator.discourse.errors import InputError
from annotator.formats.dataset import SPLITS

MANIFEST = "manifest.json"
_VERSION = 1


class Files(ExitStack):
    """Writes into an empty folder. What the manifest will list waits on disk, so memory stays constant."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self._listed = self.enter_context(TemporaryFile("w+", encoding="utf-8"))  # noqa: SIM115
        self._growing: dict[str, IO[bytes]] = {}

    def add(self, name: str, body: bytes) -> None:
        with self._open(name) as file:
            file.write(body)
        self._list(name, hashlib.sha256(body).hexdigest())

    def append(self, name: str, body: bytes) -> None:
        if name not in self._growing:
            self._growing[name] = self.enter_context(self._open(name))
        self._growing[name].write(body)

    def finish(self, format_name: str, **more: object) -> None:
        for name, file in sorted(self._growing.items()):
            file.close()
            self._list(name, digest_of(self.folder / name))
        head = json.dumps({"format": format_name, "version": _VERSION, **more}, indent=1, ensure_ascii=False)
        with (self.folder / MANIFEST).open("w", encoding="utf-8", newline="") as manifest:
            manifest.write(head.removesuffix("\n}") + ',\n "files": {')
            self._listed.seek(0)
            self._listed.read(1)  # The first entry needs no comma before it.
            shutil.copyfileobj(self._listed, manifest)
            manifest.write("\n }\n}\n")

    def _open(self, name: str) -> IO[bytes]:
        path = self.folder / name
        if ".." in path.parts[len(self.folder.parts) :]:
            raise InputError("{name} cannot be the name of a file", name=name)
        try:
            return path.open("xb")
        except FileNotFoundError:
            path.parent.mkdir(parents=True)
            return path.open("xb")

    def _list(self, name: str, digest: str) -> None:
        self._listed.write(f',\n  {json.dumps(name, ensure_ascii=False)}: "{digest}"')


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder, whose contents go to `folder` if all goes well.

    Only an earlier export that is as it was left is replaced.
    """
    _earlier_export(folder, ())
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
        staged = Path(scratch)
        yield staged
        for old in _earlier_export(folder, (new.name for new in staged.iterdir())):
            old.replace(Path(scratch, f".old-{old.name}"))
        for new in list(staged.glob("[!.]*")):
            new.replace(folder / new.name)


def pack(folder: Path, out: IO[bytes]) -> None:
    """A zip that depends on the files' names and contents alone."""
    with zipfile.ZipFile(out, "w") as archive:
        for parent, folders, names in os.walk(folder):
            folders.sort()
            for name in folders:
                archive.mkdir(Path(parent, name).relative_to(folder).as_posix(), 0o755)
            for name in sorted(names):
                path = Path(parent, name)
                member = zip_member(path.relative_to(folder).as_posix())
                member.file_size = path.stat().st_size
                with path.open("rb") as source, archive.open(member, "w") as target:
                    shutil.copyfileobj(source, target)


def zip_member(name: str) -> zipfile.ZipInfo:
    """Compressed, and with no date of its own."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return member


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _earlier_export(folder: Path, coming: Iterable[str]) -> list[Path]:
    """The files and folders that a new export would replace."""
    manifest = folder / MANIFEST
    try:
        digests = dict(json.loads(manifest.read_bytes())["files"]) if manifest.exists() else {}
        tops = {*SPLITS, "pages", *coming, *(name.partition("/")[0] for name in digests)} - {MANIFEST}
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        raise InputError(f"{manifest} is not the manifest of an export; choose an empty folder") from None
    parts = [part for part in folder.iterdir() if part.name in tops] if folder.is_dir() else []
    for file in (file for part in parts for file in (part.rglob("*") if part.is_dir() else [part])):
        is_ours = file.is_dir() or file.name == ".DS_Store"
        if not is_ours and digests.get(file.relative_to(folder).as_posix()) != digest_of(file):
            raise InputError(f"{file} is not as an earlier export left it; choose an empty folder")
    return parts
