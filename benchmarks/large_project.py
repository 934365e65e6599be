"""Make a data folder with a generated project, of which a fifth is labelled twice.

    python benchmarks/large_project.py DIR --pages 30000

The pages are text only. Their words are drawn by Zipf's law, and a third of them are in Chinese characters.
"""

import argparse
import random
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from served import stop_learning, webdp

from annotator.discourse.blocks import BY_HAND, NOBODY, Block, Content
from annotator.discourse.schema import WEBDP, Relation
from annotator.formats import webdocs

PEOPLE = ("Ann", "Bo")
_VOCABULARY = 20_000
_RANKS = list(accumulate(1 / rank for rank in range(1, _VOCABULARY + 1)))
_SLIP = 0.1


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = chance = random.Random(seed)
        letters, characters = "etaoinshrdlucmfwyp", [chr(0x4E00 + at) for at in range(3000)]
        self.latin = ["".join(chance.choices(letters, k=chance.randint(2, 9))) for _ in range(_VOCABULARY)]
        self.chinese = ["".join(chance.choices(characters, k=2)) for _ in range(_VOCABULARY)]

    def contents(self) -> list[Content]:
        """20 to 80 blocks, one in ten a picture."""
        words, space = (self.chinese, "") if self.random.random() < 1 / 3 else (self.latin, " ")
        found = []
        for at in range(self.random.randint(20, 80)):
            text = space.join(self.random.choices(words, cum_weights=_RANKS, k=self.random.randint(2, 24)))
            is_picture = at > 0 and self.random.random() < 0.1
            found.append(Content("" if is_picture else text, f"/html[1]/body[1]/p[{at + 1}]", is_picture))
        return found

    def tree(self, contents: list[Content], seed: int, slips: float) -> list[Block]:
        """The same seed gives the same tree, but for a share of slips."""
        shared = random.Random(seed)

        def draw() -> float:
            usual = shared.random()
            return self.random.random() if self.random.random() < slips else usual

        def relation(among: tuple[Relation, ...]) -> str:
            return among[int(draw() ** 3 * len(among))].name

        blocks: list[Block] = []
        path, last_child = [NOBODY], dict[int, int]()
        for number, content in enumerate(contents, 1):
            step = draw()
            del path[max(2, len(path) - (0 if step < 0.2 else 1 if step < 0.8 else 3)) :]
            parent, up, along = path[-1], relation(WEBDP.parent_relations), relation(WEBDP.sibling_relations)
            sibling, last_child[parent] = last_child.get(parent, NOBODY), number
            edges = parent, up if parent else None, sibling, along if sibling else None
            blocks.append(Block(number, (), content, False, *edges, BY_HAND))
            path.append(number)
        return blocks


def make(data: Path, pages: int, seed: int = 0) -> None:
    writer = Writer(seed)
    with TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in PEOPLE]
        for folder in folders:
            folder.mkdir()
        for page in range(pages):
            contents = writer.contents()
            for folder in folders if page % 5 == 0 else [folders[page % 2]]:
                (folder / f"{page:05}.tsv").write_bytes(webdocs.serialise(writer.tree(contents, page, _SLIP)))
        for folder in folders:
            webdp(data, "import", folder, "--as", folder.name, "--offline")
    stop_learning(data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DIR")
    parser.add_argument("--pages", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=0)
    make(**vars(parser.parse_args()))
