"""The app as people run it: its command, its server, and a way in."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from editor_speed_tool import Client

from annotator.campaign import Role, Workspace, parsers, people, projects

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

    def link_for(self, name: str, role: Role | None = None) -> str:
        """An address that signs a member in, once."""
        with Workspace(self.data) as workspace, workspace.write() as session:
            token = people.new_link(session, projects.enrol(session, PROJECT, name, role), signs_in=True)
        return f"{self.origin}/join/{token}"

    def client(self, name: str, role: Role | None = None) -> Client:
        client = Client(self.origin)
        client.send("GET", self.link_for(name, role).removeprefix(self.origin))
        client.headers["X-CSRFToken"] = client.json("GET", "/api/session")["csrf"]
        return client

    def saving_path(self, client: Client, page_id: int) -> str:
        """Where that client's editor would send its saves."""
        editor = client.send("GET", self.editor(page_id).removeprefix(self.origin)).decode()
        [path] = re.findall(r"/api/[\w/]+/work\?ticket=\w+", editor)
        return str(path)

    def editor(self, page_id: int) -> str:
        return f"{self.origin}/projects/{PROJECT}/pages/{page_id}"

    def show_suggestions(self, shown: bool) -> None:
        with Workspace(self.data) as workspace, workspace.write() as session:
            projects.change(session, PROJECT, name=projects.FIRST_NAME, shows_suggestions=shown)


@contextmanager
def running(data: Path, *options: str) -> Iterator[Server]:
    command = [*COMMAND, "serve", "--offline", "--port", "0", "--data", str(data), *options]
    command += ["--log-level", "warning"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            origins = (re.search(r"http://[\d.:]+", line) for line in process.stdout or [])
            yield Server(data, next(filter(None, origins))[0], process.pid)
        finally:
            process.terminate()
