"""A web server's answer to the request for a page, and why it may be no use."""

from http import HTTPStatus

from annotator.capture import limits
from annotator.capture.sources import HTML_TYPES, media_type_of
from annotator.discourse.errors import InputError

SAVE_IT = "open it in your browser, save it, and add the saved file"


class StatusError(InputError):
    def __init__(self, status: int, retry_after: str | None) -> None:
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            super().__init__(f"the site asks for a sign-in or a check (HTTP {status}): {SAVE_IT}")
        else:
            phrase = next((known.phrase for known in HTTPStatus if known == status), "")
            super().__init__(f"the site answered HTTP {status} {phrase}".strip())
        self.status = status
        self.retry_after = retry_after
        """Not None if the site is only busy."""


class NotAPageError(InputError):
    def __init__(self, media_type: str) -> None:
        super().__init__(f"this is {media_type}, not a web page")
        self.media_type = media_type


def check(status: int, headers: dict[str, str], *, must_be_page: bool) -> None:
    """Header names are in lower case."""
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise StatusError(status, headers.get("retry-after", ""))
    if status >= HTTPStatus.MULTIPLE_CHOICES:
        raise StatusError(
            status, headers.get("retry-after") if status == HTTPStatus.SERVICE_UNAVAILABLE else None
        )
    media_type = media_type_of(headers.get("content-type", "text/html"))
    if must_be_page and media_type not in HTML_TYPES:
        raise NotAPageError(media_type)
    if (length := headers.get("content-length", "")).isdecimal():
        limits.check_bytes(int(length), limits.DOCUMENT_BYTES)
