"""The app as people run it: its command, its server, and a way in."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from annotator.campaign import Workspace, parsers, people, projects

PROJECT = 1
COMMAND = [sys.executable, "-m", "annotator.cli"]


def webdp(data: Path, *arguments: str | Path) -> None:
    subprocess.run([*COMMAND, *arguments, "--data", data], check=True, stdout=subprocess.DEVNULL)


def stop_learning(data: Path) -> None:
    """Keep to the bundled parser, whatever is submitted."""
    with Workspace(data) as workspace, workspace.write() as session:
        parsers.configure(session, PROJECT, learns=False, uncertain_first=False)


class Server(NamedTuple):
    data: Path
    origin: str
    pid: int

    def link_for(self, name: str) -> str:
        """An address that signs an annotator in, once."""
        with Workspace(self.data) as workspace, workspace.write() as session:
            token = people.new_link(session, projects.enrol(session, PROJECT, name), signs_in=True)
        return f"{self.origin}/join/{token}"

    def editor(self, page_id: int) -> str:
        return f"{self.origin}/projects/{PROJECT}/pages/{page_id}"

    def show_suggestions(self, shown: bool) -> None:
        with Workspace(self.data) as workspace, workspace.write() as session:
            projects.change(session, PROJECT, name=projects.FIRST_NAME, shows_suggestions=shown)


@contextmanager
def running(data: Path) -> Iterator[Server]:
    command = [*COMMAND, "serve", "--offline", "--port", "0", "--data", str(data)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            origins = (re.search(r"http://[\d.:]+", line) for line in process.stdout or [])
            yield Server(data, next(filter(None, origins))[0], process.pid)
        finally:
            process.terminate()
