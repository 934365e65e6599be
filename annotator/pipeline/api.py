"""The Python API: pages in, trees out. `annotator` exports it, and docs/python.md describes it."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.capture import urls
from annotator.capture.browser import Browser
from annotator.capture.crawl import Robots
from annotator.capture.guard import Network
from annotator.discourse.errors import InputError, naming
from annotator.parsing.tree import Parser
from annotator.pipeline.batches import Outcome
from annotator.pipeline.gathering import Gatherer, Wishes
from annotator.pipeline.inputs import hosts_of, inputs_in, scratch_unzipper
from annotator.pipeline.trees import Edge, Node, Tree, tree_of

__all__ = ["Edge", "InputError", "Node", "Tree", "parse", "parse_all", "parser_loader"]


def parse(source: str | Path, *, model: str | Path | None = None, offline: bool = False) -> Tree:
    """The tree of one page, given as HTML text, a URL, or the path of a saved page.

    `model` is a file from `webdp train`. Unless `offline`, an encoder that it needs may be downloaded.
    Raises InputError, with the cause, if there is no such page.
    """
    if isinstance(source, str) and "<" in source and not urls.is_url(source):
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "page.html")
            path.write_text(source, "utf-8-sig", errors="replace")
            try:
                return parse(path, model=model, offline=offline)
            except InputError as error:
                raise InputError(str(error).removeprefix(f"{path}: ")) from error
    first, *more = list(parse_all([source], model=model, offline=offline)) or [
        InputError(f"{source}: it has no page")
    ]
    if more:
        raise InputError(f"{source}: it has several pages, so use parse_all")
    if isinstance(first, InputError):
        raise first
    return first


def parse_all(
    sources: Iterable[str | Path], *, model: str | Path | None = None, offline: bool = False
) -> Iterator[Tree | InputError]:
    """A tree or an error for each page, in order, of anything that `webdp add` takes, from one browser."""
    load = parser_loader(Path(model) if model else None, offline=offline)
    with scratch_unzipper() as unzipper:
        inputs = inputs_in(map(str, sources), unzipper)
        with Browser(Network(offline, hosts_of(inputs))) as browser:
            for page in Gatherer(browser, Robots(browser), load, Wishes()).gather_all(inputs):
                if not isinstance(page, Outcome):
                    yield tree_of(page, load())
                elif page.state == "failed":
                    yield InputError(page.message)


def parser_loader(model: Path | None, *, offline: bool) -> Callable[[], Parser]:
    """A file is read at once, so that a bad one is refused before any page is captured."""
    if model is None:
        return Parser.bundled
    with naming(model):
        parser = Parser.from_bytes(model.read_bytes(), offline=offline)
    return lambda: parser
