"""What an import finds at a path: WebDocs or JSON Lines, with what an export says beside them."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from annotator.discourse.errors import InputError, naming
from annotator.formats import dataset
from annotator.formats.dataset import INDEX, SPLITS, Entry
from annotator.formats.documents import About

_BOM = b"\xef\xbb\xbf"


def entries(path: Path) -> list[Entry]:
    files = [path] if path.suffix.lower() == ".jsonl" else [path / f"{split}.jsonl" for split in SPLITS]
    if files := [file for file in files if file.is_file()]:
        if found := [entry for file in files for entry in _lines(file)]:
            return found
        raise InputError("{path}: there is no document in it", path=path)
    found = dataset.entries(path)
    index = found[0].path.absolute().parent.parent / INDEX
    told = {(e.name, e.split): e.about for e in _lines(index)} if found[0].split and index.is_file() else {}
    return [entry._replace(about=told.get((entry.name, entry.split))) for entry in found] if told else found


def line_of(entry: Entry) -> bytes:
    assert entry.line
    with entry.path.open("rb") as file:
        file.seek(entry.line[1])
        return file.readline().removeprefix(_BOM)


def _lines(path: Path) -> Iterator[Entry]:
    """A line that cannot be read is an entry too, so that it is refused by itself."""
    from annotator.capture.sources import file_name

    offset = 0
    with naming(path), path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                try:
                    about = msgspec.json.decode(line.removeprefix(_BOM), type=About, strict=False)
                except (ValueError, RecursionError, msgspec.DecodeError):
                    about = About("")
                if (
                    not about.name
                    or "/" in about.name
                    or "\0" in about.name
                    or len(about.name.encode()) > 240
                ):
                    about = replace(about, name=file_name(about.name))
                split = (about.split or path.stem).lower()
                yield Entry(path, split if split in SPLITS else None, about, (number, offset))
            offset += len(line)
