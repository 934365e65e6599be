"""What the corpus holds."""

from io import BytesIO

from flask import Blueprint, render_template, send_file
from flask.typing import ResponseReturnValue

from annotator.campaign.measuring import looking, statistics
from annotator.report.figures import percentage
from annotator.web.context import here, workspace

views = Blueprint("statistics", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/statistics")
def index() -> ResponseReturnValue:
    return render_template("statistics.html", found=_measure(), percentage=percentage)


@views.get("/statistics.csv")
def download() -> ResponseReturnValue:
    body = BytesIO(statistics.as_table(_measure()))
    return send_file(body, as_attachment=True, download_name="statistics.csv", max_age=0)


def _measure() -> statistics.Statistics:
    return looking.corpus(workspace(), here().project.id)
