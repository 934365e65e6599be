"""A saved HTML file, with what was saved beside it."""

import mimetypes
import re
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from annotator.capture import limits
from annotator.capture.snapshot import ASSET_FOLDER
from annotator.capture.sources import HTML_SUFFIXES, SAVED_ORIGIN, Resource, Source, file_name
from annotator.discourse.errors import InputError

# What a page may take from the folder that it lies in, by the kind of request.
_SHARED_TYPES = {"Image": "image/", "Stylesheet": "text/css", "Font": "font/", "Script": "text/javascript"}
# "files", in the languages that browsers name a saved page's folder in.
_SAVED_FOLDER = re.compile(
    r"(.+)[_.-](files?|Dateien|fichiers|bestanden|archivos|ficheiros|arquivos|filer|pliki|soubory|súbory"
    r"|tiedostot|elemei|dosyalar|fitxers|fitxategiak|datoteke|fajlovi|failid|fails|bylos|fișiere|αρχεία|файли)"
)


def from_file(path: Path, label: str = "") -> Source:
    limits.check_bytes(path.stat().st_size, limits.DOCUMENT_BYTES)
    with path.open("rb") as file:
        start = file.read(1024)
    if path.suffix.lower() not in HTML_SUFFIXES and not re.search(rb"(?i)<(!doctype html|html)", start):
        raise InputError("this is not a web page: HTML, MHTML, WARC, WACZ and zip files can be added")
    real = path.resolve()
    url = f"{SAVED_ORIGIN}/{quote(real.name, errors='replace')}"
    return Source(
        label or str(path), file_name(path.stem), url, str(real.parent), partial(_beside, real, url)
    )


def has_owner(folder: Path) -> bool:
    """Whether a folder was saved along with a page that lies beside it."""
    stem = _stem_for(folder.name)
    return bool(stem) and any((folder.parent / f"{stem}{suffix}").exists() for suffix in HTML_SUFFIXES)


def _stem_for(folder: str) -> str | None:
    """The name of the page that a browser would have saved with a folder."""
    match = _SAVED_FOLDER.fullmatch(folder)
    return match[1] if match else None


def _beside(page: Path, page_url: str, url: str, kind: str) -> Resource | None:
    """The page, anything in its own `<name>_files` folder, and styles and pictures from around it."""
    if url == page_url:
        return Resource(page.read_bytes(), "text/html")
    if not url.startswith(f"{SAVED_ORIGIN}/"):
        return None
    try:
        path = (page.parent / unquote(urlsplit(url).path).lstrip("/")).resolve()
        parts = path.relative_to(page.parent).parts
        if not path.is_file() or path.stat().st_size > limits.DOCUMENT_BYTES:
            return None
    except (OSError, ValueError):
        return None
    media_type = mimetypes.guess_type(path.name.removesuffix(".download"))[0] or ""
    own = len(parts) > 1 and _stem_for(parts[0]) == page.stem
    shared = kind in _SHARED_TYPES and media_type.startswith(_SHARED_TYPES[kind])
    is_asset = re.fullmatch(rf"{ASSET_FOLDER}/[0-9a-f]{{32}}\.\w+", "/".join(parts))
    if any(part.startswith(".") for part in parts) or not (own or shared or is_asset):
        return None
    return Resource(path.read_bytes(), "text/css" if kind == "Stylesheet" else media_type)
