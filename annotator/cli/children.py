"""The server's other processes: started again if they die, and ended with it even if it is killed."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

_RESTART_SECONDS = 1
_GRACE_SECONDS = 25
_log = logging.getLogger(__name__)


def stop_signal(*, with_parent: bool = False) -> threading.Event:
    """Set by SIGTERM and Ctrl+C. A child also stops when its parent closes its input, or dies."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # A handler that took the event's lock itself could interrupt a wait that holds it.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())

    def watch_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    if with_parent:
        threading.Thread(target=watch_parent, daemon=True).start()
    return stop


def keep_running(arguments: list[str], stop: threading.Event, files: Sequence[int] = ()) -> None:
    """Run a command of webdp until `stop` is set. It inherits the open `files`."""
    command = [sys.executable, "-P", "-m", "annotator.cli", *arguments, "--until-input-ends"]
    while not stop.is_set():
        # Not a session of its own: Linux shares the cores evenly among sessions, however nice they are.
        child = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0, pass_fds=files)
        while not stop.wait(_RESTART_SECONDS) and child.poll() is None:
            pass
        if not stop.is_set():
            _log.error("Process %d ended with status %d; starting another", child.pid, child.returncode)
        _end(child)


def _end(child: subprocess.Popen[bytes]) -> None:
    try:
        child.communicate(timeout=_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        _log.warning("Process %d did not stop in %d s, and is killed", child.pid, _GRACE_SECONDS)
        child.kill()
        child.wait()
    if hasattr(os, "killpg"):
        # Whatever it left behind, such as a training run, is in its process group.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
