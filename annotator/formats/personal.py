"""What looks like personal data in English or Chinese text. It finds shapes, and never names."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from annotator.formats.links import cleaned

Kind = Literal["link", "email", "id", "card", "phone", "handle"]

_HANDLE = r"[A-Za-z0-9_][A-Za-z0-9_.-]{4,31}"
_SHAPES: dict[Kind, str] = {
    "link": r"https?://[!-~]+",
    "email": r"(?<![\w.+-])[\w.+-]{1,64}(?:@| ?[\[(]at[\])] ?|#(?=(?:qq|163|126|gmail|sina)\.))"
    r"[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}",
    "id": r"(?<!\w)(?:[1-9]\d{5}(?:19|20)\d\d(?:0\d|1[0-2])[0-3]\d{4}[\dX]|\d{3}-\d\d-\d{4})(?![\w-])"
    r"|(?:passport|护照)\s?(?:no\.?|number|号码?)?[\s:是为]{0,3}[A-Z]{0,2}\d{7,9}",
    "card": r"(?<![\w.])[3-6]\d{3}(?:[ -]?\d){11,15}(?!\w)",
    "phone": r"(?<![\w.+/-])(?:\+\d{1,3}(?:[ .()-]{0,2}\d){7,12}|(?:86[ -]?)?1[3-9]\d(?:[ -]?\d{4}){2}"
    r"|\(?0\d{2,3}(?:\) ?|[ -])\d{3,4}[ -]?\d{4}|07\d{3} ?\d{6}"
    r"|(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}"
    r"|[48]00-?\d{3}-?\d{4})(?!\w)"
    r"|(?:\b(?:tel|phone|mobile|fax|call)|电话|手机|热线|传真)号?码?[\s:.]{0,3}\d(?:[ -]?\d){6,12}",
    "handle": r"(?:微信|薇信|威信|微博|抖音"
    r"|\b(?:wechat|weixin|vx|wx|qq|telegram|whatsapp|skype|discord|instagram))"
    rf"(?:\s?(?:号|群|id)[\s:是为]{{0,3}}|\s?:\s?)(?!http){_HANDLE}"
    rf"|加(?:我|小编)?(?:微信|vx?|qq)\s?{_HANDLE}|\bqq\s?\d{{5,11}}|\bwxid_\w+|(?<![\w@/.])@[A-Za-z_]\w{{2,29}}\b",
}
# With re.ASCII a Chinese character ends a word, as it must for a number in running text.
_ANY = re.compile("|".join(f"(?P<{kind}>{shape})" for kind, shape in _SHAPES.items()), re.ASCII | re.I)
_HINT = re.compile(r"[@#:]|\d[\d .()-]{4}|at[\])]|wxid|[iI][dD]\b|号|加")


def found_in(text: str) -> Iterator[tuple[Kind, str]]:
    """Each find, with its kind. A link counts only if it has a sharing token or a password."""
    text = unicodedata.normalize("NFKC", text)
    for match in _ANY.finditer(text) if _HINT.search(text) else ():
        kind, found = next(kind for kind in _SHAPES if match[kind]), match[0]
        if not ((kind == "link" and cleaned(found) == found) or (kind == "card" and not _is_card(found))):
            yield kind, found


def _is_card(number: str) -> bool:
    """Luhn's check."""
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
