"""Serving a folder on loopback, and reaching nothing else."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from annotator.capture.guard import Network

NO_NAMES = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
"""Keeps a peer's Chromium from the remote hosts that real pages name."""


async def _loopback_only(host: str) -> list[str]:
    if host != "127.0.0.1":
        raise OSError
    return [host]


NETWORK = Network(local_hosts=frozenset(["127.0.0.1"]), delay=0, resolve=_loopback_only)


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
