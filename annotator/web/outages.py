"""What any route answers when the disk is full, the database is away, or stored data is damaged."""

import zlib
from typing import Any

from flask import Blueprint, current_app
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from annotator.campaign import outages
from annotator.discourse.errors import InputError
from annotator.web.language import t

views = Blueprint("outages", __name__)


class InsufficientStorage(HTTPException):
    code = 507


def _explain(error: Exception) -> Any:
    if (outage := outages.behind(error)) is None:
        raise error
    current_app.logger.error("%s", outages.MESSAGES[outage])
    answers = {
        "full": InsufficientStorage(t("The server's disk is full. Ask whoever runs it to make room.")),
        "unwritable": InsufficientStorage(
            t("The server cannot write to its disk, which may be full. Tell whoever runs it.")
        ),
        "unreachable": ServiceUnavailable(t("The server cannot reach its database just now.")),
    }
    return current_app.handle_http_exception(answers[outage])


for _kind in outages.ERRORS:
    views.app_errorhandler(_kind)(_explain)


@views.app_errorhandler(zlib.error)
def _damaged(error: zlib.error) -> Any:
    current_app.logger.error("Stored data is damaged.", exc_info=error)
    return current_app.handle_user_exception(InputError(t("What is stored for this page is damaged.")))
