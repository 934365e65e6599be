"""Running the web app and its worker."""

import gc
import logging
import os
import socket
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from annotator.cli import children, logs, options
from annotator.discourse.errors import InputError

if TYPE_CHECKING:
    from annotator.campaign import Workspace

_HEAD_START_SECONDS = 0.3
"""The first page is answered before the worker and the parser compete with it."""
_log = logging.getLogger(__name__)
_as_child = click.option("--until-input-ends", is_flag=True, hidden=True)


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
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    default=1,
    envvar="WEBDP_PROCESSES",
    show_default=True,
    help="How many answer requests.",
)
@click.option("--no-worker", is_flag=True, help="Leave the jobs to `webdp worker`.")
@logs.level
@options.delay
@options.offline
@options.data
def serve(
    *,
    port: int,
    demo: bool,
    host: str,
    url: str,
    processes: int,
    no_worker: bool,
    log_level: str,
    delay: float,
    offline: bool,
    data: Path | None,
) -> None:
    """Run the web app, with its worker."""
    public = urlsplit(url)
    if url and (public.scheme not in ("http", "https") or not public.hostname):
        raise InputError(f"--url is {url}, but must be like https://example.org/webdp")
    logs.begin("server", log_level)
    gc.disable()
    with _listening(host, port) as listener, options.open_workspace(data) as workspace:
        port = listener.getsockname()[1]
        greeting = _greeting(workspace, url.rstrip("/") or f"http://127.0.0.1:{port}", demo)
        stop = children.stop_signal()
        shared = ["--data", str(workspace.folder), "--log-level", log_level]
        if processes == 1:
            answer, beside = _prepare(workspace, listener, url, stop), []
        else:
            gc.enable()
            answer = partial(_hold, listener, stop)
            web = ["web-process", "--socket", str(listener.fileno()), "--url", url, *shared]
            beside = [
                _later(0, children.keep_running, web, stop, [listener.fileno()]) for _ in range(processes)
            ]
        if not no_worker:
            working = ["worker", "--delay", str(delay), *["--offline"] * offline, *shared]
            beside.append(_later(_HEAD_START_SECONDS, children.keep_running, working, stop))
        try:
            _log.info("Listening on %s:%d", host, port)
            click.echo(f"{greeting}\n\nThe data is in {workspace.folder}. Ctrl+C stops the server.")
            answer()
        finally:
            stop.set()
            for thread in beside:
                thread.join()
    _log.info("Stopped")


@click.command(hidden=True)
@click.option("--socket", "descriptor", type=int, required=True)
@click.option("--url", default="")
@_as_child
@logs.level
@options.data
def web_process(descriptor: int, url: str, until_input_ends: bool, log_level: str, data: Path | None) -> None:
    """One of the processes of `serve --processes`, on the socket that they share."""
    logs.begin("web", log_level)
    stop = children.stop_signal(with_parent=until_input_ends)
    gc.disable()
    with socket.socket(fileno=descriptor) as listener, options.open_workspace(data) as workspace:
        answer = _prepare(workspace, listener, url, stop)
        _log.info("Started")
        answer()


@click.command()
@_as_child
@logs.level
@options.delay
@options.offline
@options.data
def worker(until_input_ends: bool, log_level: str, delay: float, offline: bool, data: Path | None) -> None:
    """Run a worker alone: it captures and imports what is added in the browser."""
    logs.begin("worker", log_level)
    if until_input_ends and hasattr(os, "nice"):
        os.nice(5)  # It shares its cores with annotators' requests.
    stop = children.stop_signal(with_parent=until_input_ends)

    from annotator.campaign.background.worker import run

    with options.open_workspace(data) as workspace:
        _log.info("Started")
        run(workspace, options.network(offline, delay=delay), stop)
    _log.info("Stopped")


def _prepare(
    workspace: "Workspace", listener: socket.socket, url: str, stop: threading.Event
) -> Callable[[], None]:
    """What starting makes is never garbage, so the collector is off until here, and then leaves it alone."""
    from annotator.web import serving
    from annotator.web.app import create_app

    app = create_app(workspace, url)
    gc.freeze()
    gc.enable()
    _later(_HEAD_START_SECONDS, _load_parser)
    return partial(serving.run, app, listener, url, stop)


def _hold(listener: socket.socket, stop: threading.Event) -> None:
    stop.wait()
    listener.close()


def _later(seconds: float, work: Callable[..., None], *arguments: object) -> threading.Timer:
    timer = threading.Timer(seconds, work, arguments)
    timer.start()
    return timer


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


def _load_parser() -> None:
    """Now, and not at the first correction."""
    from annotator.parsing.tree import Parser

    Parser.bundled()


COMMANDS = (serve, web_process, worker)
