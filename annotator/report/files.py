"""A report as CSV, JSON or a standalone page. The same pairs give the same bytes."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from annotator.discourse.errors import InputError, naming
from annotator.discourse.schema import Schema
from annotator.report.comparison import MEASURES, Pair
from annotator.report.outlines import EDGES
from annotator.report.page import as_html
from annotator.report.sheets import as_csv
from annotator.report.summary import Group, Report, by_assistance, score_of

_GROUPS = {"pair": "pairs", "batch": "batches", "split": "splits"}
_COLUMNS = ("table", "name", "detail", "measure", "value", "low", "high", "pages", "count")


def as_json(report: Report) -> bytes:
    pages = [
        {"name": row.pair.name, "split": row.pair.split, "pair": row.pair.people, "figures": row.figures}
        for row in report.pages()
    ]
    groups = {name: report.groups(by) for by, name in _GROUPS.items()}
    whole = {**report.summary(), "plots": report.plots(), **groups, "pages": pages}
    return msgspec.json.format(msgspec.json.encode(whole)) + b"\n"


def as_table(report: Report) -> bytes:
    """One figure a row."""
    return as_csv([_COLUMNS, *_scores(report), *_relations(report), *_analyses(report)])


WRITERS: dict[str, Callable[[Report], bytes]] = {"html": as_html, "csv": as_table, "json": as_json}


def files(
    pairs: Sequence[Pair], schema: Schema, stem: str, formats: Sequence[str] = tuple(WRITERS)
) -> dict[str, bytes]:
    """Where only some pairs are assisted, those have files of their own."""
    parts = by_assistance(pairs) or {"": list(pairs)}
    reports = {
        f"{stem}-{kind}" if kind == "assisted" else stem: Report(part, schema) for kind, part in parts.items()
    }
    return {f"{name}.{end}": WRITERS[end](report) for name, report in reports.items() for end in formats}


def write(pairs: Sequence[Pair], schema: Schema, path: Path) -> list[Path]:
    """To a file in the format that its name ends with, or in all three to a folder."""
    ending = path.suffix.lower().removeprefix(".")
    if path.is_dir() or not ending:
        folder, made = path, files(pairs, schema, "report")
    elif ending in WRITERS:
        folder, made = path.parent, files(pairs, schema, path.stem, [ending])
    else:
        raise InputError(f"{path}: a report is a .html, .csv or .json file, or a folder for all three")
    with naming(path):
        folder.mkdir(parents=True, exist_ok=True)
        for name, body in made.items():
            (folder / name).write_bytes(body)
    return [folder / name for name in made]


def _scores(report: Report) -> Iterator[tuple[object, ...]]:
    groups = [("all", "", report.whole())]
    groups += [(by, "", group) for by in _GROUPS for group in report.groups(by)]
    groups += [("page", row.pair.people, Group(row.pair.name, row.figures, {})) for row in report.pages()]
    for table, detail, group in groups:
        for measure in MEASURES:
            score, bounds = score_of(group.figures, measure), group.intervals.get(measure, (None, None))
            yield table, group.name, detail, measure, score, *bounds, group.figures.documents, None


def _relations(report: Report) -> Iterator[tuple[object, ...]]:
    for each in report.corrected():
        for name in ("observed", "kappa", "alpha"):
            yield _row(
                "chance", each.covers, f"{each.edge}_{name}", getattr(each, name), each.pages, each.items
            )
    for edge in EDGES:
        for row in report.by_relation(edge):
            yield _row("relation", row.relation, f"{edge}_f1", row.f1, row.pages, row.disagreements)
        matrix, pages = report.confusion(edge), report.total.documents
        for name, counts in zip(matrix.rows, matrix.counts, strict=True):
            for other, count in zip(matrix.columns, counts, strict=True):
                yield _row("confusion", name, f"{edge}_blocks", count, pages, count, other)


def _analyses(report: Report) -> Iterator[tuple[object, ...]]:
    for kind in report.error_types():
        yield _row("error", kind.name, "share", kind.share, report.total.documents, kind.count)
    for line in report.plots():
        for at in line.points:
            yield _row(line.by, at.key, line.measure, at.score, at.pages, at.disagreements)


def _row(
    table: str, name: str, measure: str, value: float | None, pages: int, count: int, detail: str = ""
) -> tuple[object, ...]:
    return table, name, detail, measure, value, None, None, pages, count
