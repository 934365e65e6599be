"""Label Studio, as the speed benchmark drives it: stock server, SQLite, and nothing that calls home."""

import json
import os
import secrets
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from shutil import which
from time import perf_counter, sleep
from typing import Any

import msgspec
from editor_speed_tool import Client, RefusedError, Saver, input_to_paint, markup, tree
from playwright.sync_api import BrowserContext, Page

from annotator.discourse.blocks import Block
from annotator.discourse.schema import WEBDP

_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
_USER = "bench@example.org"
_NAMES = [r.name.replace("&", "&amp;") for r in (*WEBDP.parent_relations, *WEBDP.sibling_relations)]
_CONFIG = f"""<View>
  <Relations>{"".join(f'<Relation value="{name}"/>' for name in _NAMES)}</Relations>
  <HyperTextLabels name="label" toName="page"><Label value="Block"/></HyperTextLabels>
  <HyperText name="page" value="$html"/>
</View>"""
_PRINT_VERSION = "from importlib.metadata import version; print(version('label-studio'))"
_FRAME = "iframe.lsf-htx-richtext"
_ANNOTATION = "Htx.annotationStore.selected"


def _task(blocks: list[Block]) -> dict[str, Any]:
    """A region for each block, and a relation for each edge."""
    regions, relations = [], []
    for block in blocks:
        assert block.content
        text, path = block.content.text, block.content.xpath.removeprefix("/html/body") + "/text()[1]"
        span = {"start": path, "end": path, "startOffset": 0, "endOffset": len(text), "text": text}
        region = {"id": f"b{block.id}", "from_name": "label", "to_name": "page", "type": "hypertextlabels"}
        regions.append(region | {"value": span | {"hypertextlabels": ["Block"]}})
        for end, name in ((block.parent, block.parent_relation), (block.sibling, block.sibling_relation)):
            ends = {"from_id": f"b{block.id}", "to_id": f"b{end}"}
            relations += [{"type": "relation", "direction": "right", "labels": [name], **ends}] if end else []
    return {"data": {"html": markup(blocks)}, "annotations": [{"result": [*regions, *relations]}]}


class LabelStudio:
    name = "Label Studio"
    is_open = f"""(size) => document.querySelector("{_FRAME}")
      ?.contentDocument?.querySelectorAll(".htx-highlight").length >= size"""

    def __init__(self, folder: Path, command: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.password, token = secrets.token_hex(8), secrets.token_hex(16)
        asked = [str(Path(which(command) or command).with_name("python")), "-c", _PRINT_VERSION]
        self.requirement = f"label-studio=={subprocess.check_output(asked, text=True).strip()}"
        self.command = [command, "start", "--no-browser", "--internal-host", "127.0.0.1", "-p", str(port)]
        self.command += ["--data-dir", str(folder), "--username", _USER, "--password", self.password]
        self.command += ["--user-token", token, "--enable-legacy-api-token"]
        self.connect = partial(Client, f"http://127.0.0.1:{port}", Authorization=f"Token {token}")
        self.client = self.connect()
        self.paths: dict[int, str] = {}

    @contextmanager
    def running(self) -> Iterator[int]:
        quiet = subprocess.DEVNULL
        with subprocess.Popen(self.command, env=os.environ | _OFFLINE, stdout=quiet, stderr=quiet) as process:
            try:
                while process.poll() is None and not self._answers():
                    sleep(0.01)
                if process.returncode is not None:
                    raise SystemExit(f"{self.command[0]} ended with status {process.returncode}")
                yield process.pid
            finally:
                process.terminate()

    def load(self, sizes: list[int]) -> None:
        """Each in a project of its own, or the list of tasks would load the other pages too."""
        for size in sizes:
            project = self._new_project()
            self.paths[size] = f"/projects/{project}/data?task={self._add(project, size)}"
        self.for_saving = self._new_project()

    def sign_in(self, context: BrowserContext) -> None:
        login = f"{self.client.origin}/user/login/"
        token = context.request.get(login).text().split('name="csrfmiddlewaretoken" value="')[1].split('"')[0]
        form: dict[str, str | float] = {
            "email": _USER,
            "password": self.password,
            "csrfmiddlewaretoken": token,
        }
        context.request.post(login, form=form | {"persist_session": "on"}, max_redirects=0)

    def address(self, size: int) -> str:
        return self.client.origin + self.paths[size]

    def edits(self, tab: Page, size: int, count: int) -> dict[str, list[float]]:
        """Click a region, press Alt+R, and click another. Only that last click is timed."""
        regions, relations = (
            tab.frame_locator(_FRAME).locator(".htx-highlight"),
            "relationStore.relations.length",
        )
        frame = f'document.querySelector("{_FRAME}").contentWindow'
        paints = []
        for at in range(count):
            regions.nth(at + 4).click()
            tab.keyboard.press("Alt+r")
            regions.nth(at + 2).hover()
            tab.wait_for_timeout(500)
            is_added = f"{_ANNOTATION}.{relations} > {tab.evaluate(f'{_ANNOTATION}.{relations}')}"
            assert tab.evaluate(f"{_ANNOTATION}.isLinkingMode")
            tab.mouse.down()
            paints.append(input_to_paint(tab, "mouseup", is_added, tab.mouse.up, frame))
        return {"New relation": paints}

    def saver(self, size: int) -> Saver:
        client = self.connect()
        [annotation] = client.json("GET", f"/api/tasks/{self._add(self.for_saving, size)}/annotations/")
        path, result = f"/api/annotations/{annotation['id']}/", annotation["result"]

        def save() -> None:
            result[-1]["labels"] = ["Break" if result[-1]["labels"] == ["List"] else "List"]
            client.send("PATCH", path, msgspec.json.encode({"result": result}))

        return Saver(save, lambda: bool(client.json("GET", path)["result"] == result))

    def transfer(self, trees: list[list[Block]], scratch: Path) -> tuple[float, float]:
        """By the API of the running server."""
        project, body = self._new_project(), json.dumps(list(map(_task, trees))).encode()
        start = perf_counter()
        self.client.send("POST", f"/api/projects/{project}/import", body)
        imported = perf_counter()
        export = self.client.send("GET", f"/api/projects/{project}/export?exportType=JSON")
        exported = perf_counter()
        assert len(json.loads(export)) == len(trees)
        return imported - start, exported - imported

    def _answers(self) -> bool:
        with suppress(OSError, RefusedError):
            return bool(Client(self.client.origin).send("GET", "/user/login/"))
        return False

    def _new_project(self) -> int:
        return int(
            self.client.json("POST", "/api/projects/", {"title": "Pages", "label_config": _CONFIG})["id"]
        )

    def _add(self, project: int, size: int) -> int:
        path = f"/api/projects/{project}/import?return_task_ids=true"
        return int(self.client.json("POST", path, [_task(tree(size))])["task_ids"][0])
