"""A page's bytes as text."""


def utf8_counts(raw: bytes) -> tuple[int, int]:
    """How many characters beyond ASCII are valid UTF-8, and how many places are not."""
    valid, marked = raw.decode(errors="ignore"), raw.decode(errors="replace")
    return len(valid) - len(valid.encode("ascii", "ignore")), len(marked) - len(valid)


def page_text(raw: bytes, content_type: str) -> str:
    """As a browser reads it, except that a page saved again under a stale <meta> is read as it is."""
    from bs4 import UnicodeDammit
    from w3lib.encoding import html_to_unicode

    valid, stray = utf8_counts(raw)
    is_utf8 = valid >= max(1, stray)
    encoding, text = html_to_unicode("text/html; charset=utf-8" if is_utf8 else content_type, raw)
    if encoding == "utf-8" and stray > 1 and not is_utf8:
        return UnicodeDammit(raw, is_html=True).unicode_markup or text
    return text
