"""How a refusal reaches a person: as a page, as a notice on the form that they sent, or as JSON."""

import msgspec
from flask import Flask, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, SecurityError

from annotator.campaign.adjudicating.blindness import WithheldError
from annotator.campaign.exchange.exporting import DisputeError
from annotator.discourse.errors import InputError
from annotator.discourse.rules import RuleError
from annotator.web.language import t, translated
from annotator.web.retelling import retold

_LONGEST_NOTICE = 900
_CODES = {
    400: "bad_request",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "stale_revision",
    413: "too_large",
    422: "invalid",
    429: "too_many_requests",
    500: "server_error",
    503: "unavailable",
    507: "disk_full",
}


class Fault(msgspec.Struct, omit_defaults=True):
    code: str
    """It never changes: a script can act on it."""
    message: str
    """For a person, in the request's language."""
    block: int | None = None
    """With `broken_rule`, the id of the block that breaks it."""
    revision: int | None = None
    """With `stale_revision`, the revision that is current."""


class Failure(msgspec.Struct):
    """The answer to every request that is refused or fails."""

    error: Fault


def init_app(app: Flask) -> None:
    app.register_error_handler(InputError, _refused)
    app.register_error_handler(WithheldError, _withheld)
    app.register_error_handler(HTTPException, _failed)


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def json_error(status: int, message: str, code: str = "", **details: int | None) -> Response:
    code = code or _CODES.get(status) or _CODES[500 if status >= 500 else 400]
    return json_response(Failure(Fault(code, message, **details)), status)


def is_api() -> bool:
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
    if is_api() and isinstance(error, RuleError):
        return json_error(422, message, "broken_rule", block=error.block)
    if is_api():
        return json_error(422, message, "disputed" if isinstance(error, DisputeError) else "")
    if request.method == "POST" and (request.referrer or "").startswith(request.host_url):
        flash(message[:_LONGEST_NOTICE], "bad")
        return redirect(request.referrer)
    return render_template("error.html", message=message), 400


def _withheld(error: WithheldError) -> ResponseReturnValue:
    reason = translated(error.wording)
    if is_api():
        return json_error(403, reason, "withheld")
    return render_template("withheld.html", reason=reason), 403


def _failed(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    message = _plainer().get(status, error.description or "")
    if isinstance(error, SecurityError):
        message += " Start the server with --url to name its address."
        return json_error(status, message) if is_api() else Response(message, status, mimetype="text/plain")
    if isinstance(error, CSRFError):
        message = t("This form is out of date. Reload the page, and send it again.")
    if is_api():
        response = json_error(status, message, "csrf" if isinstance(error, CSRFError) else "")
        response.headers.update(header for header in error.get_headers() if header[0] != "Content-Type")
        if status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response
    if status == 401:
        wanted = request.script_root + request.full_path.rstrip("?") if request.method == "GET" else None
        return redirect(url_for("accounts.sign_in", next=wanted))
    return render_template("error.html", message=message), status
