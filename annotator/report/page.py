"""What the report's templates need, in the browser and in a page that stands alone."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape

from annotator.report import curves
from annotator.report.cells import ELSEWHERE, NONE, Cell, Disagreement
from annotator.report.comparison import MEASURES
from annotator.report.figures import coefficient, shown
from annotator.report.intervals import RESAMPLES
from annotator.report.outlines import EDGES
from annotator.report.summary import PLOTTED, Report, score_of
from annotator.resources import STATIC

TEMPLATES = Path(__file__).with_name("templates")
PAGES_SHOWN = 25
MOST_INCLUDED = 10
NAMES = {
    "Cell": Cell,
    "EDGES": EDGES,
    "ELSEWHERE": ELSEWHERE,
    "MEASURES": MEASURES,
    "NONE": NONE,
    "PLOTTED": PLOTTED,
    "RESAMPLES": RESAMPLES,
    "coefficient": coefficient,
    "plot": curves.plot,
    "score_of": score_of,
    "zip": zip,
}
"""The templates also need `report`, `pages`, `t`, `tn`, the filter `score`, and `behind`: a cell's URL."""


def _english(text: str, /, **values: object) -> Markup:
    return escape(text).format(**values)


def _counted(n: int, one: str, many: str, /, **values: object) -> Markup:
    return _english(one if n == 1 else many, n=f"{n:,}", **values)


def as_html(
    report: Report,
    t: Callable[..., Markup] = _english,
    tn: Callable[..., Markup] = _counted,
    language: str = "en",
) -> bytes:
    """One file with no script and no request. Each link leads to the first few blocks behind it."""
    linked: dict[Cell, int] = {}

    def lists() -> Iterator[tuple[int, Cell, int, list[Disagreement]]]:
        for cell, number in linked.items():
            yield number, cell, report.cells.count(cell), report.cells.listing(cell, 0, MOST_INCLUDED)

    return render(
        "standalone",
        t=t,
        tn=tn,
        language=language,
        report=report,
        pages=report.pages(0, PAGES_SHOWN),
        behind=lambda cell: f"#list-{linked.setdefault(cell, len(linked) + 1)}",
        lists=lists,
        most=MOST_INCLUDED,
    )


def render(template: str, **given: Any) -> bytes:
    """A page that holds its own style. It is in English unless it is given `t`, `tn` and `language`."""
    styles = (STATIC / "css" / f"{name}.css" for name in ("base", "screens", "report"))
    style = Markup("".join(path.read_text("utf-8") for path in styles))
    values: dict[str, Any] = {"t": _english, "tn": _counted, "language": "en", "style": style} | given
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["score"] = lambda score: (
        values["t"]("not available") if score is None else shown(score)
    )
    lines = environment.get_template(f"report/{template}.html").render(NAMES | values).split("\n")
    return "\n".join(filter(None, map(str.strip, lines))).encode()
