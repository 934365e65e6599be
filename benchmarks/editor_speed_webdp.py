"""This app, as the speed benchmark drives it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter

import msgspec
from editor_speed_tool import Client, Saver, input_to_paint, markup, tree
from keystrokes_screen import WATCH_ANSWERS
from playwright.sync_api import BrowserContext, Page
from served import PROJECT, running, webdp

from annotator.discourse.blocks import Block
from annotator.formats import webdocs

_AUTHOR = "labels"
_ANSWERED = "async () => { do await new Promise((resolve) => setTimeout(resolve, 500)); while (awaited); }"
_ROUND_TRIPS = """() => performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith("/suggestions")).map(({ duration }) => duration)"""


class WebDP:
    name = "WebDP"
    requirement = str(Path(__file__).parents[1])
    is_open = '() => document.querySelector(".row.current") && document.querySelector(".mark.selected")'

    def __init__(self, folder: Path) -> None:
        self.folder, self.data = folder, folder / "data"
        self.page_ids: dict[int, int] = {}

    @contextmanager
    def running(self) -> Iterator[int]:
        with running(self.data) as self.server:
            Client(self.server.origin).send("GET", "/sign-in")
            yield self.server.pid

    def load(self, sizes: list[int]) -> None:
        for page_id, size in enumerate(sizes, 1):
            file, blocks = self.folder / f"{size}.tsv", tree(size)
            file.write_bytes(webdocs.serialise(blocks))
            file.with_suffix(".html").write_text(f"<!doctype html>{markup(blocks)}")
            webdp(self.data, "import", file, "--as", _AUTHOR, "--pages", self.folder, "--offline")
            self.page_ids[size] = page_id

    def sign_in(self, context: BrowserContext, name: str = _AUTHOR) -> None:
        context.request.get(self.server.link_for(name), max_redirects=0)

    def address(self, size: int) -> str:
        return self.server.editor(self.page_ids[size])

    def edits(self, tab: Page, size: int, count: int) -> dict[str, list[float]]:
        """As someone new to the page, so that every other block is a suggestion, and is parsed again."""
        tab.context.clear_cookies()
        self.sign_in(tab.context, secrets.token_hex(4))
        tab.add_init_script(WATCH_ANSWERS)
        tab.goto(self.address(size))
        tab.locator(".mark.selected").first.wait_for()
        paints, round_trips = [], []
        for _ in range(count):
            tab.keyboard.press("ArrowDown")
            while not tab.locator(".row.current .chip.sibling").count():
                tab.keyboard.press("ArrowDown")
            tab.evaluate(_ANSWERED)
            tab.evaluate("performance.clearResourceTimings()")
            level = tab.get_attribute(".row.current", "aria-level")
            is_deeper = f'document.querySelector(".row.current").ariaLevel > {level}'
            paints.append(
                input_to_paint(tab, "keydown", is_deeper, partial(tab.keyboard.press, "ArrowRight"))
            )
            tab.evaluate(_ANSWERED)
            round_trips.append(tab.evaluate(_ROUND_TRIPS)[0])
        return {"New relation": paints, "Re-parse": round_trips}

    def saver(self, size: int) -> Saver:
        path = f"/api/projects/{PROJECT}/pages/{self.page_ids[size]}/work"
        blocks = self.server.client(_AUTHOR).json("GET", path)["blocks"]
        client = self.server.client(secrets.token_hex(4))
        saving_path, base = self.server.saving_path(client, self.page_ids[size]), None

        def save() -> None:
            nonlocal base
            blocks[1]["parent_relation"] = "Caption" if (base or 0) % 2 else "Attribute"
            body = msgspec.json.encode({"base": base, "token": secrets.token_hex(8), "blocks": blocks})
            base = msgspec.json.decode(client.send("PUT", saving_path, body))["revision"]

        def is_stored() -> bool:
            stored = client.json("GET", path)
            return bool(stored["revision"] == base and stored["blocks"] == blocks)

        return Saver(save, is_stored)

    def transfer(self, trees: list[list[Block]], scratch: Path) -> tuple[float, float]:
        """By the commands, so each time includes starting Python."""
        (scratch / "train").mkdir()
        for number, blocks in enumerate(trees):
            (scratch / "train" / f"{number}.tsv").write_bytes(webdocs.serialise(blocks))
        start = perf_counter()
        webdp(scratch / "data", "import", scratch / "train", "--as", _AUTHOR, "--offline")
        imported = perf_counter()
        webdp(scratch / "data", "export", scratch / "out")
        exported = perf_counter()
        assert len(list(scratch.glob("out/*/*.tsv"))) == len(trees)
        return imported - start, exported - imported
