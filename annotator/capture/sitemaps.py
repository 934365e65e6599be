"""Sitemaps (sitemaps.org): a list of pages, or an index of further sitemaps, gzipped or not."""

import zlib
from typing import NamedTuple
from urllib.parse import urlsplit

from annotator.capture import limits
from annotator.discourse.errors import InputError


class Sitemap(NamedTuple):
    urls: tuple[str, ...]
    is_index: bool


def may_be_one(url: str, media_type: str) -> bool:
    return media_type.endswith(("/xml", "gzip")) or urlsplit(url).path.endswith((".xml", ".xml.gz"))


def parse(body: bytes) -> Sitemap:
    from lxml import etree

    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, limits.DOCUMENT_BYTES + 1)
        limits.check_bytes(len(body), limits.DOCUMENT_BYTES)
        root = etree.fromstring(body.lstrip(), etree.XMLParser(resolve_entities=False))
    except (zlib.error, etree.XMLSyntaxError) as error:
        raise InputError(f"this is neither a web page nor a well-formed sitemap ({error})") from error
    kind = etree.QName(root).localname
    if kind not in ("urlset", "sitemapindex"):
        raise InputError("this XML is neither a web page nor a sitemap")
    return Sitemap(
        tuple((loc.text or "").strip() for loc in root.iterfind("*/{*}loc")), kind == "sitemapindex"
    )
