"""Running the web app and its worker."""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from annotator.cli import options
from annotator.discourse.errors import InputError

if TYPE_CHECKING:
    from annotator.campaign import Workspace

_THREADS = 8
_RESTART_SECONDS = 2


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one."
)
@click.option("--demo", is_flag=True, help="Add a demo project, and print a link that opens a sample page.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--url",
    envvar="WEBDP_URL",
    default="",
    help="The address that people use, if it is not this machine's own.",
)
@options.delay
@options.offline
@options.data
def serve(port: int, demo: bool, host: str, url: str, delay: float, offline: bool, data: Path | None) -> None:
    """Run the web app, with its worker."""
    import logging

    from waitress.server import create_server

    from annotator.web.app import UPLOAD_BYTES, create_app

    public = urlsplit(url)
    if url and (public.scheme not in ("http", "https") or not public.hostname):
        raise InputError(f"--url is {url}, but must be like https://example.org/webdp")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with _listening(host, port) as listener, options.open_workspace(data) as workspace:
        address = url.rstrip("/") or f"http://127.0.0.1:{listener.getsockname()[1]}"
        greeting = _greeting(workspace, address, demo)
        server = create_server(
            create_app(workspace, url),
            sockets=[listener],
            threads=_THREADS,
            url_prefix=public.path.rstrip("/"),
            url_scheme=public.scheme or "http",
            max_request_body_size=UPLOAD_BYTES,
        )
        with _worker_beside(
            ["--data", str(workspace.folder), "--delay", str(delay), *["--offline"] * offline]
        ):
            click.echo(f"{greeting}\n\nThe data is in {workspace.folder}. Ctrl+C stops the server.")
            threading.Thread(target=_warm_up, daemon=True).start()
            server.run()


@click.command()
@click.option("--until-input-ends", is_flag=True, hidden=True)
@options.delay
@options.offline
@options.data
def worker(until_input_ends: bool, delay: float, offline: bool, data: Path | None) -> None:
    """Run a worker alone: it captures and imports what is added in the browser."""
    from annotator.campaign.background.worker import run

    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    if until_input_ends:
        threading.Thread(target=stop_with_parent, daemon=True).start()
    with options.open_workspace(data) as workspace:
        run(workspace, options.network(offline, delay=delay), stop)


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0].lower()
        raise InputError(f"Cannot listen on {host}:{port} ({reason}); choose another with --port.") from error


def _greeting(workspace: "Workspace", address: str, demo: bool) -> str:
    from annotator.campaign import people

    with workspace.write() as session:
        token = None if people.has_owner(session) else people.new_link(session, None)
    if token and not demo:
        return f"Open this link to make the lead's account:\n\n  {address}/join/{token}"
    if not demo:
        return f"The annotator is at {address}/"
    from annotator.campaign.demo import prepare

    click.echo("Getting the demo ready.", err=True)
    guest, project_id, page_id = prepare(workspace)
    page = f"{urlsplit(address).path}/projects/{project_id}/pages/{page_id}"
    own = "" if token else f"\n\nYour own projects are at {address}/sign-in"
    return f"Open this link to label a sample page:\n\n  {address}/join/{guest}?next={page}{own}"


def _warm_up() -> None:
    """Load the parser now, and not at the first correction."""
    from annotator.parsing.tree import Parser

    Parser.bundled()


@contextmanager
def _worker_beside(arguments: list[str]) -> Iterator[None]:
    """The worker is a process, as a busy thread would slow every save. It ends even if this is killed."""
    command = [sys.executable, "-P", "-m", "annotator.cli", "worker", "--until-input-ends", *arguments]
    stop = threading.Event()

    def supervise() -> None:
        while not stop.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
                while not stop.wait(_RESTART_SECONDS) and child.poll() is None:
                    pass

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join()


COMMANDS = (serve, worker)
