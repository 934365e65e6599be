"""Small changes to valid input, which keep enough of its structure to get past a reader's first checks."""

import copy
import re
from random import Random
from typing import Any

_NUMBERS = (0, 1, 2, 3, -1, -2, 99, 10**6, 2**31 - 1, 2**31, 2**63, -(2**63), 10**30, 0.5, 1e308)
_TEXTS = (
    *(
        "",
        " ",
        "\0",
        "\n",
        "\t",
        '"',
        "..",
        "../x",
        "/",
        "\\",
        "{x}",
        "%s",
        "<b>",
        "\ufffc",
        "\ud800",
        "\u202e",
    ),
    *("NA", "-1", "Combine", "Elaboration", "List", "gold", "practice", "check", "test", "hand", "lead"),
    *("http://[", "http://x:y/", "/p[0]", "/p[" + "9" * 5000 + "]", "[('a', 1)]", "é" * 300, "x" * 100_000),
    *("0001-01-01T00:00:00", "9999-12-31T23:59:59+14:00", "²", "text/html; charset=hex", "multipart/mixed"),
)
_WORD = re.compile(rb"[^\t\r\n:;=]+")


def of_bytes(chance: Random, raw: bytes) -> bytes:
    """Changes to bytes, to words (cells and headers' values), and to stretches."""
    for _ in range(chance.choice((1, 1, 2, 5))):
        start = chance.randrange(len(raw) + 1)
        end = start + chance.choice((1, 1, 2, 4, 40, 400))
        how = chance.randrange(7)
        if how < 3 and (word := _WORD.search(raw, start)):
            start, end = word.span()
        text = str(chance.choice(chance.choice((_TEXTS, _NUMBERS)))).encode(errors="surrogatepass")
        piece, noise = raw[start:end], chance.randbytes(min(end - start, 4))
        new = (text, text, text[:2] * 20_000, noise, bytes([chance.randrange(16)]), b"", piece[:400] * 300)
        raw = raw[:start] + new[how] + (raw[end:] if chance.random() > 0.03 else b"")
    return raw


def of_json(chance: Random, value: Any) -> Any:
    """A copy, with one value somewhere in it changed, mostly to another of its type."""
    if isinstance(value, dict | list) and value and chance.random() < 0.95:
        value = copy.copy(value)
        place: Any = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if (how := chance.random()) < 0.05:
            del value[place]
        elif how < 0.1 and isinstance(value, list):
            value.insert(chance.randrange(len(value)), value[place])
        else:
            value[place] = of_json(chance, value[place])
        return value
    if value is None or chance.random() < 0.15:
        return chance.choice((None, None, [], {}, True, [[0, 1]], 1, chance.choice(_NUMBERS), "x"))
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return chance.choice((value + 1, value - 1, chance.choice(_NUMBERS)))
    return chance.choice(_TEXTS) if isinstance(value, str) else type(value)()
