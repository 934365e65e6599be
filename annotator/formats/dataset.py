"""A WebDocs dataset on disk: train/, dev/ and test/, with pages/ and a manifest beside them."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from annotator.capture.sources import HTML_SUFFIXES
from annotator.discourse.errors import InputError
from annotator.formats.webdocs import is_document

SPLITS = ("train", "dev", "test")
SUFFIXES = (".tsv", ".txt")
MANIFEST = "manifest.json"
FORMAT_VERSION = 1


class Entry(NamedTuple):
    path: Path
    split: str | None

    @property
    def name(self) -> str:
        return self.path.stem


def entries(path: Path) -> list[Entry]:
    """The documents of a dataset, of one folder of documents, or the one that a file is."""
    if not path.exists():
        raise InputError(f"{path}: no such file or directory")
    if path.is_dir():
        splits = [folder for split in SPLITS for folder in path.iterdir() if _split_of(folder) == split]
        files = [file for folder in splits or [path] for file in sorted(folder.iterdir()) if _is_table(file)]
    else:
        files = [path]
    if not files:
        raise InputError(f"{path}: there is no .tsv or .txt file in it, nor in a train, dev or test folder")
    return [Entry(file, _split_of(file.absolute().parent)) for file in files]


def passed_over(path: Path, taken: list[Entry]) -> list[str]:
    """The names of the documents and folders of documents in a dataset that are in none of its splits."""
    read = {place for entry in taken for place in (entry.path, entry.path.parent)}
    others = [place for place in sorted(path.iterdir()) if place not in read] if path.is_dir() else []
    inside = {place: place.iterdir() if place.is_dir() else [place] for place in others}
    return [
        place.name for place in others if any(_is_table(file) and is_document(file) for file in inside[place])
    ]


def page_of(entry: Entry, pages: Path) -> Path:
    """The saved page of a document. Where two splits use one name, it is `<name>.<split>.html`."""
    stems = (f"{entry.name}.{entry.split}", entry.name)
    candidates = (pages / f"{stem}{suffix}" for stem in stems for suffix in HTML_SUFFIXES)
    return next(filter(Path.exists, candidates), pages / f"{entry.name}.html")


def write(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Write files at their relative paths. Only an earlier export that is as it was left is replaced."""
    earlier = _earlier_export(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
        staged = Path(scratch)
        digests = {}
        for split in SPLITS:
            (staged / split).mkdir()
        for name, body in files:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(body)
            digests[name] = hashlib.sha256(body).hexdigest()
        manifest = {"format": "webdocs", "version": FORMAT_VERSION, "files": dict(sorted(digests.items()))}
        (staged / MANIFEST).write_text(json.dumps(manifest, indent=1, ensure_ascii=False) + "\n", "utf-8")
        for old in earlier:
            shutil.rmtree(old)
        for new in staged.iterdir():
            new.replace(folder / new.name)


def _earlier_export(folder: Path) -> list[Path]:
    """The folders that a new export would replace."""
    manifest = folder / MANIFEST
    try:
        digests = dict(json.loads(manifest.read_bytes())["files"]) if manifest.exists() else {}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{manifest} is not the manifest of an export; choose an empty folder") from None
    parts = [folder / name for name in (*SPLITS, "pages") if (folder / name).exists()]
    for file in (
        file
        for part in parts
        for file in (part, *part.rglob("*"))
        if not file.is_dir() and file.name != ".DS_Store"
    ):
        if digests.get(file.relative_to(folder).as_posix()) != hashlib.sha256(file.read_bytes()).hexdigest():
            raise InputError(f"{file} is not as an earlier export left it; choose an empty folder")
    return parts


def _split_of(folder: Path) -> str | None:
    return folder.name.lower() if folder.name.lower() in SPLITS and folder.is_dir() else None


def _is_table(file: Path) -> bool:
    # Office programs and macOS leave hidden files beside the ones that they open.
    return file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "~$")) and file.is_file()
