"""Archives for tests, written with the libraries that real ones are written with."""

import io
import zipfile
from email.message import EmailMessage

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter


def article(subject, more=""):
    return (
        f"<!doctype html><title>{subject}</title><h1>The {subject} closes in May</h1>"
        f"<p>Work on the {subject} starts on the third, the council said.</p>"
        f"<p>It will last six weeks.</p>{more}"
    )


def mhtml(*parts):
    """Parts are a location or a `cid:`, a media type and a body."""
    message = EmailMessage()
    for location, media_type, body in parts:
        named = (
            {"cid": f"<{location[4:]}>"}
            if location.startswith("cid:")
            else {"headers": [f"Content-Location: {location}"]}
        )
        message.add_related(body.encode() if isinstance(body, str) else body, *media_type.split("/"), **named)
    return message.as_bytes()


def warc(*responses, gzip=False):
    """Responses are a URL, a status line, headers and a body."""
    out = io.BytesIO()
    writer = WARCWriter(out, gzip=gzip)
    for url, status, headers, body in responses:
        http = StatusAndHeaders(status, list(headers.items()), protocol="HTTP/1.1")
        raw = body.encode() if isinstance(body, str) else body
        record = writer.create_warc_record(url, "response", io.BytesIO(raw), len(raw), http_headers=http)
        writer.write_record(record)
    return out.getvalue()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in files.items():
            archive.writestr(name, body)
    return out.getvalue()
