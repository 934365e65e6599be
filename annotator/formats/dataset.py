"""Finding the documents of a dataset on disk: train/, dev/ and test/, with pages/ beside them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from annotator.discourse.errors import InputError
from annotator.formats.documents import About
from annotator.formats.webdocs import is_document

SPLITS = ("train", "dev", "test")
SUFFIXES = (".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
INDEX = "documents.jsonl"
"""Beside an export's splits, with a line about each document."""


class Entry(NamedTuple):
    path: Path
    split: str | None
    about: About | None = None
    line: tuple[int, int] | None = None
    """In JSON Lines, its line's number and offset."""

    @property
    def name(self) -> str:
        return self.about.name if self.about else self.path.stem

    @property
    def place(self) -> str:
        """How a message names it."""
        return f"{self.path}: line {self.line[0]}" if self.line else str(self.path)


def entries(path: Path) -> list[Entry]:
    """The documents of a dataset, of one folder of documents, or the one that a file is."""
    if not path.exists():
        raise InputError("{path}: no such file or directory", path=path)
    if path.is_dir():
        splits = [folder for split in SPLITS for folder in path.iterdir() if _split_of(folder) == split]
        files = [file for folder in splits or [path] for file in _tables_in(folder)]
    else:
        files = [path]
    if any(file.suffix.lower() in _WORKBOOKS for file in files or path.iterdir()):
        raise InputError("{path}: a workbook is not read; save it as tab-separated text", path=path)
    if not files:
        raise InputError(
            "{path}: there is no .tsv or .txt file in it, nor in a train, dev or test folder", path=path
        )
    split_of = cache(lambda folder: _split_of(folder.absolute()))
    return [Entry(file, split_of(file.parent)) for file in files]


def passed_over(path: Path, taken: list[Entry]) -> list[str]:
    """The names of the documents and folders of documents in a dataset that are in none of its splits."""
    read = {place for entry in taken for place in (entry.path, entry.path.parent)}
    others = [place for place in sorted(path.iterdir()) if place not in read] if path.is_dir() else []
    inside = {place: place.iterdir() if place.is_dir() else [place] for place in others}
    return [
        place.name for place in others if any(_is_table(file) and is_document(file) for file in inside[place])
    ]


def left_beside(taken: list[Entry]) -> list[str]:
    """The names of the spreadsheets that lie among a dataset's documents, and are not read."""
    read = {entry.path for entry in taken}
    files = (file for folder in sorted({path.parent for path in read}) for file in sorted(folder.iterdir()))
    return [
        file.name
        for file in files
        if file not in read and (_is_saved_as(file, _WORKBOOKS) or _is_csv_document(file))
    ]


def page_of(entry: Entry, pages: Path) -> Path:
    """The saved page of a document. Where two splits use one name, it is `<name>.<split>.html`."""
    from annotator.capture.sources import HTML_SUFFIXES

    stems = (f"{entry.name}.{entry.split}", entry.name)
    candidates = (pages / f"{stem}{suffix}" for stem in stems for suffix in HTML_SUFFIXES)
    return next(filter(Path.exists, candidates), pages / f"{entry.name}.html")


def _split_of(folder: Path) -> str | None:
    return folder.name.lower() if folder.name.lower() in SPLITS and folder.is_dir() else None


def _tables_in(folder: Path) -> list[Path]:
    """A .csv file stands in for a document that is there in no other form."""
    files = sorted(filter(_is_table, folder.iterdir()), key=lambda file: file.name)
    tabbed = {file.stem for file in files if file.suffix.lower() in SUFFIXES}
    return [file for file in files if file.suffix.lower() in SUFFIXES or file.stem not in tabbed]


def _is_table(file: Path) -> bool:
    return _is_saved_as(file, SUFFIXES) or _is_csv_document(file)


def _is_csv_document(file: Path) -> bool:
    return _is_saved_as(file, (".csv",)) and is_document(file)


def _is_saved_as(file: Path, suffixes: tuple[str, ...]) -> bool:
    # Office programs and macOS leave hidden files beside the ones that they open.
    return file.suffix.lower() in suffixes and not file.name.startswith((".", "~$")) and file.is_file()
