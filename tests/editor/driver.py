"""The editor as a test uses it: real keys in, and what the screen and the server hold out."""

import json
import re
import secrets
from typing import Any
from urllib.parse import urljoin

from playwright.sync_api import Locator, Page, expect

Json = dict[str, Any]

EMOJI = "Sun 😀 family 👩‍👩‍👧 rare 𠮷 end"
ARABIC = "افتتح متحف Louvre Abu Dhabi عام 2017"
MARKUP = '<img src=x onerror="alert(1)"></script>'
LINES = ["Harbour news", "Ferries", "Boats leave hourly. Tickets are sold aboard.", "Bikes ride free."]
LINES += [EMOJI, ARABIC, MARKUP, *(f"Notice number {number} is posted." for number in range(200))]
WIDE = "High water comes twice a day, and each is a little later than the one before. " * 6
MENU = ["Home", "Contact"]
ACCEPTED = dict.fromkeys(["cut", "parent", "parent_relation", "sibling", "sibling_relation"], "accepted")


class Editor:
    def __init__(self, page: Page, address: str) -> None:
        self.page, self.address = page, address
        self.work: Json = json.loads(
            re.findall(r'id="work">(.*?)</script>', page.request.get(address).text())[0]
        )
        self.current = page.locator(".row.current")
        self.save_state = page.locator("#save-state")
        self.message = page.locator("#message")

    def open(self) -> "Editor":
        self.page.goto(self.address)
        return self

    def press(self, keys: str) -> None:
        for key in keys.split():
            self.page.keyboard.press(key)

    def row(self, text: str) -> Locator:
        return self.page.get_by_role("treeitem").filter(has=self.page.get_by_text(text, exact=True))

    def go_to(self, text: str) -> None:
        self.row(text).click()

    def level(self, text: str, level: int) -> None:
        expect(self.row(text)).to_have_attribute("aria-level", str(level))

    def on_page(self, text: str) -> tuple[float, float]:
        """A point of the window that lies on the start of this text in the snapshot."""
        expect(self.page.locator(".mark.selected").first).to_be_visible()
        box = self.page.frame_locator("#snapshot").get_by_text(text, exact=True).bounding_box()
        assert box
        return box["x"] + 12, box["y"] + box["height"] / 2

    def drag(self, start: tuple[float, float], end: tuple[float, float], drop: bool = True) -> None:
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        if drop:
            self.page.mouse.up()

    def url(self, name: str) -> str:
        return urljoin(self.address, self.work["urls"][name])

    def latest(self) -> Json:
        return self.page.request.get(self.url("work")).json()

    def saved(self) -> dict[str, Json]:
        """The server's blocks by their text, once the editor says that it has them."""
        expect(self.save_state).to_have_text("Saved")
        return {self.text_of(block): {"origins": {}} | block for block in self.latest()["blocks"]}

    def text_of(self, block: Json) -> str:
        if "content" in block:
            return block["content"]["text"]
        return " ".join(" ".join(self.work["stream"][start:end] for start, end in block["ranges"]).split())

    def flat_blocks(self, count: int, origins: Json) -> list[Json]:
        """The menu left out, then a title with the lines after it as its children."""
        blocks: list[Json] = []
        for number, text in enumerate([*MENU, *LINES[:count]], 1):
            start = self.work["stream"].index(text)
            block: Json = {"id": number, "ranges": [[start, start + len(text)]]}
            place = number - len(MENU)
            if place < 1:
                block["left_out"] = True
            else:
                block |= {"parent": 0, "sibling": 0, "origins": origins, "confidence": 0.9}
            if place > 1:
                block |= {"parent": len(MENU) + 1, "parent_relation": "Elaboration"}
            if place > 2:
                block |= {"sibling": number - 1, "sibling_relation": "Narration"}
            blocks.append(block)
        return blocks

    def store(self, blocks: list[Json]) -> None:
        body = {"base": self.work["revision"], "token": secrets.token_hex(), "submit": False}
        headers = {"X-CSRFToken": self.work["csrf"]}
        response = self.page.request.put(self.url("work"), data=body | {"blocks": blocks}, headers=headers)
        assert response.ok, response.text()
