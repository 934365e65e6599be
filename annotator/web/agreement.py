"""The agreement report, its downloads, and the disagreements behind it."""

from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, current_app, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import asdict

from annotator.campaign.adjudicating import blindness
from annotator.campaign.measuring import agreement, looking
from annotator.campaign.measuring.agreement import ALL, GOLD, MODEL
from annotator.report import files, page
from annotator.report.cells import Answer, Cell
from annotator.report.comparison import Labelling, Pair
from annotator.web import language
from annotator.web.context import here, reader, workspace
from annotator.web.errors import json_response

views = Blueprint(
    "agreement", __name__, url_prefix="/projects/<int:project_id>", template_folder=page.TEMPLATES
)

_LISTED = 50


@views.get("/agreement")
def report() -> ResponseReturnValue:
    sides = _sides()
    if sides.second == MODEL:
        _parse_some(sides)
    chosen, start = _choose(sides), _start()
    return _render(
        "agreement.html",
        chosen,
        people=agreement.annotators(reader(), here().project.id),
        pages=chosen.report.pages(start, page.PAGES_SHOWN),
        start=start,
        step=page.PAGES_SHOWN,
    )


@views.get("/agreement/disagreements")
def disagreements() -> ResponseReturnValue:
    cell = Cell(**{name: request.args[name] for name in Cell.__struct_fields__ if name in request.args})
    chosen, start = _choose(_sides()), _start()
    blindness.note_look(workspace(), here().user.id, here().project.id)
    cells = chosen.report.cells
    rows, count = cells.listing(cell, start, _LISTED), cells.count(cell)
    return _render("disagreements.html", chosen, cell=cell, rows=rows, count=count, start=start, step=_LISTED)


@views.get("/agreement/download")
def download() -> ResponseReturnValue:
    ending = request.args.get("format", "html")
    if ending not in files.WRITERS:
        abort(404)
    return as_file(_choose(_sides()), ending)


def as_file(chosen: looking.Chosen, ending: str) -> Response:
    if ending == "html":
        blindness.note_look(workspace(), here().user.id, here().project.id)
        words: dict[str, Any] = current_app.jinja_env.globals
        body = page.as_html(chosen.report, words["t"], words["tn"], language.current())
    else:
        body = files.WRITERS[ending](chosen.report)
    name = "-".join(filter(None, ("agreement", chosen.kind)))
    return send_file(BytesIO(body), as_attachment=True, download_name=f"{name}.{ending}", max_age=0)


@views.post("/agreement/parse")
def parse() -> ResponseReturnValue:
    return json_response({"left": _parse_some(_sides())})


def _sides() -> agreement.Sides:
    first, second = (request.args.get(name, ALL) for name in ("first", "second"))
    return agreement.sides(reader(), here().project.id, first, second)


def _start() -> int:
    return max(0, request.args.get("start", 0, type=int))


def _parse_some(sides: agreement.Sides) -> int:
    return looking.parse_some(workspace(), here().project.id, sides)


def _choose(sides: agreement.Sides) -> looking.Chosen:
    wanted: looking.Assistance = "assisted" if request.args.get("pairs") == "assisted" else "unassisted"
    return looking.report(workspace(), here().project.id, here().user.id, sides, wanted)


def _render(template: str, chosen: looking.Chosen, **values: Any) -> str:
    """`arguments` are what a link needs in order to show the same pairs."""
    arguments: dict[str, Any] = {**asdict(chosen.sides), "pairs": chosen.kind}

    def behind(cell: Cell, start: int | None = None) -> str:
        given: dict[str, Any] = {name: value for name, value in asdict(cell).items() if value}
        return url_for(".disagreements", **arguments, **given, start=start)

    links = {"behind": behind, "compare": _compare, "open_at": _open_at}
    return render_template(template, **page.NAMES, **chosen._asdict(), arguments=arguments, **links, **values)


def _is_stored(labelling: Labelling) -> bool:
    return isinstance(labelling.author, int) or labelling.author == GOLD


def _compare(pair: Pair) -> str:
    authors = [side.author for side in (pair.first, pair.second) if isinstance(side.author, int)]
    if len(authors) == 2:
        return url_for("adjudication.compare", page_id=pair.page, author=authors)
    return _view(pair, pair.first)


def _open_at(pair: Pair, labelling: Labelling, answer: Answer) -> str | None:
    if not _is_stored(labelling):
        return None
    return _view(pair, labelling, answer.block.id)


def _view(pair: Pair, labelling: Labelling, block: int | None = None) -> str:
    return url_for("adjudication.view", page_id=pair.page, author=labelling.author, block=block, scored=1)
