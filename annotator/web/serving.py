"""The HTTP server: Waitress, with threads kept for saves, and a stop that answers what is under way."""

import logging
import re
import socket
import sys
import threading
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ThreadedTaskDispatcher

_CONNECTIONS = 1000
_GRACE_SECONDS = 20
_TICK_SECONDS = 0.1
_LANES = (
    # Writers take turns, so more threads would only contend: one checks a save while one is stored.
    (re.compile(r"PUT .*/(work|gold)"), 2),
    (re.compile(r"POST .*/suggestions"), 2),
    (re.compile(r"GET .*/health"), 1),
    (re.compile(r".*", re.DOTALL), 12),
)
"""Requests by method and path, and their threads. Exports, reports and parsing cannot hold up a save."""


class _Lanes:
    def __init__(self) -> None:
        self._lanes = [(pattern, ThreadedTaskDispatcher()) for pattern, _ in _LANES]
        for (_, lane), (_, threads) in zip(self._lanes, _LANES, strict=True):
            lane.set_thread_count(threads)

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        line = "" if request.error else f"{request.command} {request.path}"
        next(lane for pattern, lane in self._lanes if pattern.fullmatch(line)).add_task(channel)


class _Channel(HTTPChannel):
    def writable(self) -> bool:
        """While a request's own thread is sending, the loop would spin, and keep the GIL from that thread."""
        if not super().writable() or not self.outbuf_lock.acquire(blocking=False):
            return False
        self.outbuf_lock.release()
        return True


def run(app: Flask, listener: socket.socket, public_url: str, stop: threading.Event) -> None:
    """Serve until `stop` is set, and then until the requests under way are answered."""
    public = urlsplit(public_url)
    sockets: dict[int, Any] = {}
    server: Any = create_server(
        app,
        map=sockets,
        _dispatcher=_Lanes(),  # type: ignore[arg-type]
        sockets=[listener],
        url_prefix=public.path.rstrip("/"),
        url_scheme=public.scheme or "http",
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
        connection_limit=_connection_limit(),
        recv_bytes=2**16,
        ident="webdp",
    )
    server.channel_class = _Channel

    def turn() -> None:
        wasyncore.loop(_TICK_SECONDS, use_poll=True, map=sockets, count=1)

    while not stop.is_set():
        turn()
    server.del_channel()
    listener.close()
    deadline = monotonic() + _GRACE_SECONDS
    while server.active_channels and monotonic() < deadline:
        turn()
        for channel in list(server.active_channels.values()):
            if not (channel.request or channel.requests or channel.total_outbufs_len):
                channel.handle_close()
    if unanswered := len(server.active_channels):
        logging.getLogger(__name__).warning("Stopping with %d requests unanswered", unanswered)


def _connection_limit() -> int:
    """A connection may hold three files: its socket, and what overflows its two buffers."""
    if sys.platform == "win32":
        return 500  # Its select() takes no more than 512.
    import resource

    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 4 * _CONNECTIONS if most == resource.RLIM_INFINITY else min(4 * _CONNECTIONS, most)
    if 0 < files < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
    return wanted // 4
