"""What is asked of each annotation tool, and the generated pages that they all get."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from select import select
from typing import Any, NamedTuple, Protocol
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Page

from annotator.discourse.blocks import BY_HAND, NOBODY, Block, Content

_SENTENCE = "The harbour reopened after the storm, and the boats went out again at dawn."
_SECTION = 10


def tree(size: int, page: int = 0) -> list[Block]:
    """A title, and sections of a heading and nine paragraphs: about 1.8 relations a block."""
    blocks: list[Block] = []
    last_child: dict[int, int] = {}
    tags: list[str] = []
    for at in range(size):
        place = (at - 1) % _SECTION
        tag, parent = ("h1", NOBODY) if not at else ("p", at + 1 - place) if place else ("h2", 1)
        tags.append(tag)
        text = f"{page}.{at} {_SENTENCE}" if tag == "p" else f"Part {page}.{at}"
        sibling, last_child[parent] = last_child.get(parent, NOBODY), at + 1
        blocks.append(
            Block(
                at + 1,
                content=Content(text, f"/html/body/{tag}[{tags.count(tag)}]"),
                parent=parent,
                parent_relation="Elaboration" if parent else None,
                sibling=sibling,
                sibling_relation="Narration" if sibling else None,
                origins=BY_HAND,
            )
        )
    return blocks


def markup(blocks: list[Block]) -> str:
    contents = (block.content for block in blocks if block.content)
    tagged = ((c.xpath.rpartition("/")[2].partition("[")[0], c.text) for c in contents)
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in tagged)


class RefusedError(Exception):
    """The server answered with an error."""


class Client:
    """JSON over one keep-alive connection, with cookies. It follows no redirect."""

    def __init__(self, origin: str, **headers: str) -> None:
        self.origin, self.headers = origin, {"Content-Type": "application/json", **headers}
        self._connection = HTTPConnection(urlsplit(origin).netloc)
        self._cookies = SimpleCookie()

    def send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        # An idle connection is readable only if the server has closed it.
        if self._connection.sock and select([self._connection.sock], [], [], 0)[0]:
            self._connection.close()
        try:
            self._connection.request(method, path, body, self.headers)
            response = self._connection.getresponse()
            answer = response.read()
        except OSError:
            self._connection.close()
            raise
        for line in response.headers.get_all("Set-Cookie", ()):
            self._cookies.load(line)
            self.headers["Cookie"] = "; ".join(f"{n}={c.coded_value}" for n, c in self._cookies.items())
        if response.status >= 400:
            raise RefusedError(f"{method} {path}: {response.status}")
        return answer

    def json(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self.send(method, path, None if body is None else json.dumps(body).encode()))


class Saver(NamedTuple):
    save: Callable[[], None]
    """Stores the whole annotation, with one relation other than the last time."""
    is_stored: Callable[[], bool]
    """Whether the server has the last save."""


class Tool(Protocol):
    name: str
    requirement: str
    """What pip installs it from."""
    is_open: str
    """A JavaScript function of the number of blocks: whether the page and its labels are drawn."""

    def running(self) -> AbstractContextManager[int]:
        """Entered once its server answers, with that process's id."""

    def load(self, sizes: list[int]) -> None:
        """Give it a labelled page of each size."""

    def sign_in(self, context: BrowserContext) -> None: ...

    def address(self, size: int) -> str: ...

    def edits(self, tab: Page, size: int, count: int) -> dict[str, list[float]]:
        """Make new relations in a tab that has the page open. Milliseconds, by what was timed."""

    def saver(self, size: int) -> Saver:
        """For an annotation of its own."""

    def transfer(self, trees: list[list[Block]], scratch: Path) -> tuple[float, float]:
        """The seconds to import labelled pages into a new project, and to export them."""


PAINTED = """() => new Promise((resolve) => requestAnimationFrame(() => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => resolve(performance.timeOrigin + performance.now());
  port2.postMessage(0);
}))"""
"""The time just after the next frame's rendering, when a task that was queued within the frame runs."""


def input_to_paint(
    tab: Page, event: str, is_done: str, act: Callable[[], None], frame: str = "window"
) -> float:
    """Milliseconds from the time stamp of `act`'s event in a frame to the first paint with `is_done` true."""
    tab.evaluate(f"""() => {{
      const frame = {frame};
      window.latency = new Promise((resolve) => frame.addEventListener("{event}", async (event) => {{
        let done, time;
        while (!done) {{
          requestAnimationFrame(() => (done = {is_done}));
          time = await ({PAINTED})();
        }}
        resolve(time - frame.performance.timeOrigin - event.timeStamp);
      }}, {{ capture: true, once: true }}));
    }}""")
    act()
    return float(tab.evaluate("latency"))
