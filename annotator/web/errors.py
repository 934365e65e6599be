"""How a refusal reaches a person: as a page, as a notice on the form that they sent, or as JSON."""

import msgspec
from flask import Flask, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, SecurityError

from annotator.discourse.errors import InputError
from annotator.discourse.rules import RuleError
from annotator.web.language import t, translated
from annotator.web.retelling import retold

_LONGEST_NOTICE = 900


def init_app(app: Flask) -> None:
    app.register_error_handler(InputError, _refused)
    app.register_error_handler(HTTPException, _failed)


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def json_error(status: int, message: str, **details: object) -> Response:
    return json_response({"error": {"message": message, **details}}, status)


def _wants_json() -> bool:
    return request.path.startswith("/api/")


def _reason(error: InputError) -> str:
    if not isinstance(error, RuleError):
        return translated(error.wording).format(**error.values) if error.values else retold(str(error))
    block, _, rule = str(error).removesuffix(".").partition(": ")
    return t("{block}: {rule}.", block=retold(block), rule=retold(rule))


def _plainer() -> dict[int, str]:
    return {
        404: t("There is nothing here, or it is not yours to see."),
        405: t("This address cannot be opened in that way."),
        413: t("The upload is too large."),
        500: t("Something went wrong on the server. Its log has the details."),
    }


def _refused(error: InputError) -> ResponseReturnValue:
    message = _reason(error)
    if _wants_json():
        return json_error(422, message, **({"block": error.block} if isinstance(error, RuleError) else {}))
    if request.method == "POST" and (request.referrer or "").startswith(request.host_url):
        flash(message[:_LONGEST_NOTICE], "bad")
        return redirect(request.referrer)
    return render_template("error.html", message=message), 400


def _failed(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    message = _plainer().get(status, error.description or "")
    if isinstance(error, SecurityError):
        return Response(
            f"{message} Start the server with --url to name its address.", status, mimetype="text/plain"
        )
    if isinstance(error, CSRFError):
        message = t("This form is out of date. Reload the page, and send it again.")
    if _wants_json():
        return json_error(status, message)
    if status == 401:
        wanted = request.script_root + request.full_path.rstrip("?") if request.method == "GET" else None
        return redirect(url_for("accounts.sign_in", next=wanted))
    return render_template("error.html", message=message), status
