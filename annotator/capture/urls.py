"""URLs as people type them, and as they are compared."""

import csv
import re
from urllib.parse import unquote, urlsplit

from annotator.discourse.errors import InputError

_URL = re.compile(r'https?://(?:(?![,;]https?://)[^\s"<>])+', re.IGNORECASE)
_BARE = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?(/\S*)?")


def is_url(text: str) -> bool:
    return re.match(r"[a-z][a-z0-9+.-]*://", text, re.IGNORECASE) is not None


def urls_in(text: str, *, is_table: bool = False) -> list[str]:
    """The addresses in a list that was typed or pasted, or saved by a spreadsheet with other columns.

    A line with no dot or slash is a heading. Any other that holds no address is kept, to be refused by name.
    """
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    has_header = bool(lines) and re.fullmatch(r"[^./]+[,;][^./]+", lines[0]) is not None
    # A URL may have commas, which divide it only in a table, where it would be quoted.
    divider = max(",;\t", key=lines[0].count) if lines and (is_table or has_header) else "\t"
    urls: list[str] = []
    for line in lines:
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=divider))]
        found = [_without_punctuation(url) for cell in cells for url in _URL.findall(cell)]
        found = found or [f"https://{cell}" for cell in cells if _BARE.fullmatch(cell)][:1]
        urls += found or ([line] if re.search(r"[./]", line) else [])
    return list(dict.fromkeys(urls))


def _without_punctuation(url: str) -> str:
    url = url.rstrip(",;")
    return url[: url.rindex(")")] if url.count(")") > url.count("(") else url


def host_of(url: str) -> str:
    """The host as a browser sends it."""
    try:
        parts = urlsplit(url)
        host, _ = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host:
        raise InputError("this is not a valid URL")
    if parts.scheme not in ("http", "https"):
        raise InputError("only http and https URLs can be captured")
    return host


def site_of(url: str) -> str:
    """The host, without `www.`, and any port."""
    return urlsplit(url).netloc.lower().rpartition("@")[2].removeprefix("www.")


def sites_in(text: str) -> tuple[str, ...]:
    """The sites in a typed list of hosts or URLs."""
    return tuple(
        re.sub(r"^(\w+://)?(www\.)?|/.*", "", word) for word in text.lower().replace(",", " ").split()
    )


def page_address(url: str) -> str:
    """A URL without any password, or a fragment that names only a place on the page."""
    parts = urlsplit(url)
    fragment = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return parts._replace(
        netloc=parts.netloc.rpartition("@")[2], path=parts.path or "/", fragment=fragment
    ).geturl()


def archive_key(url: str) -> str:
    """A URL as it is looked up in an archive: browsers change its scheme and its escapes."""
    address = re.sub(r"^https?://", "", unquote(url.partition("#")[0]))
    return address if "/" in address else f"{address}/"
