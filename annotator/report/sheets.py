"""CSV that a spreadsheet opens as it is meant."""

import csv
import io
from collections.abc import Iterable

_FORMULA = tuple("=+-@＝＋－＠")


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """With the BOM by which Excel knows UTF-8. Text that would be run as a formula gets a leading `'`."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows(map(_inert, row) for row in rows)
    return sheet.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell
