"""Static files have addresses that change with their content, so browsers keep them and never ask again."""

import hashlib
from datetime import timedelta
from functools import cache

from flask import Response

from annotator.modules import joined
from annotator.resources import STATIC

LIFETIME = timedelta(days=365)


@cache
def url_path() -> str:
    digest = hashlib.sha256()
    for file in sorted(STATIC.rglob("*.*")):
        digest.update(file.read_bytes())
    return f"/static/{digest.hexdigest()[:10]}"


def editor_script() -> Response:
    """Sixty requests for its modules would be half of the time that the editor takes to open."""
    kept = {"Cache-Control": f"public, max-age={LIFETIME.total_seconds():.0f}"}
    return Response(joined(STATIC / "editor" / "main.js"), mimetype="text/javascript", headers=kept)
