"""The editor as a scripted annotator meets it: counted keys in, and the rows on screen out."""

from collections import Counter
from typing import Self

import msgspec
from playwright.async_api import BrowserContext, Page

# Counts the parser's answers that are on their way, so that the screen is never read while it changes.
WATCH_ANSWERS = """{
  const real = fetch;
  window.awaited = 0;
  window.fetch = async (url, options) => {
    if (!String(url).endsWith("/suggestions")) return real(url, options);
    awaited++;
    const response = await real(url, options);
    const json = response.json.bind(response);
    return Object.assign(response, { json: () => json().finally(() => awaited--) });
  };
}"""

_READ = """async (pause) => {
  const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));
  do await sleep(pause), (pause = 5); while (awaited);
  const pane = document.getElementById("outline").getBoundingClientRect();
  const inView = (row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return top + 16 <= pane.bottom && bottom - 16 >= pane.top;
  };
  return [...document.querySelectorAll(".row")].filter(inView).map((row) => {
    const text = (selector) => row.querySelector(selector)?.textContent;
    const number = (selector) => (/\\d/.test(text(selector)) ? Number(text(selector).match(/\\d+/)) : null);
    return {
      id: Number(row.dataset.id),
      text: text(".text"),
      number: row.querySelector(".number kbd") ? null : number(".number"),
      depth: row.ariaLevel - 1,
      named_parent: number(".edge .pointer"),
      named_sibling: number(".gutter .pointer"),
      parent_relation: text(".chip.parent") ?? null,
      sibling_relation: text(".chip.sibling") ?? null,
      is_current: row.matches(".current"),
      is_reviewed: !row.matches(".unreviewed"),
      is_doubtful: Boolean(row.querySelector(".status.doubtful, .status.open")),
      hint: text(".number kbd") ?? null,
    };
  });
}"""


async def new_tab(context: BrowserContext) -> Page:
    """Only the outline is read, so the snapshot is not loaded and nothing is rasterised: most of the work."""
    tab = await context.new_page()
    await tab.add_init_script(WATCH_ANSWERS)
    await tab.add_init_script("""Element.prototype.animate = () => {};
      Object.defineProperty(HTMLIFrameElement.prototype, "src", { set() {} });
      addEventListener("DOMContentLoaded", () => (document.documentElement.style.opacity = 0));""")
    return tab


class Row(msgspec.Struct):
    id: int
    """Tells rows with the same text apart, as their places do for a person."""
    text: str
    number: int | None
    depth: int
    named_parent: int | None
    named_sibling: int | None
    parent_relation: str | None
    sibling_relation: str | None
    is_current: bool
    is_reviewed: bool
    is_doubtful: bool
    hint: str | None


class Screen:
    def __init__(self, tab: Page) -> None:
        self.tab = tab
        self.rows: list[Row] = []
        self.seen: dict[int | None, Row] = {}
        """The rows that have been on screen, by number."""
        self.keys: Counter[str] = Counter()
        """By what they were pressed for. A chord is one key."""

    async def open(self, address: str) -> Self:
        await self.tab.goto(address)
        await self.tab.locator(".row.current").wait_for()
        await self.look()
        return self

    async def look(self, pause: int = 0) -> None:
        self.rows = msgspec.convert(await self.tab.evaluate(_READ, pause), list[Row])
        self.seen |= {row.number: row for row in self.rows}

    async def listed(self) -> list[list[str]]:
        """The hints and texts that the picker lists below the outline."""
        script = "(buttons) => buttons.map((button) => [...button.children].map((part) => part.textContent))"
        return list(await self.tab.locator("#picker-likely button").evaluate_all(script))

    async def press(self, key: str, purpose: str, pause: int = 0) -> None:
        """Press a key, and read the screen once it is still, at least `pause` milliseconds later."""
        self.keys[purpose] += 1
        if self.keys.total() > 5000:
            raise RuntimeError(f"{self.tab.url}: the annotator is going round in circles")
        await self.tab.keyboard.press(key)
        await self.look(pause)

    async def submit(self) -> None:
        self.keys["submit"] += 1
        here = self.tab.url
        async with self.tab.expect_navigation(url=lambda url: url != here):
            await self.tab.keyboard.press("Control+Enter")

    @property
    def current(self) -> Row:
        return next(row for row in self.rows if row.is_current)
