"""Score the bundled cutter on dev/ of both corpora, beside trafilatura, and time it."""

import time
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from cutter_corpora import (
    Case,
    arguments,
    block_f1,
    kept_text,
    labelled,
    layouts,
    main_content,
    show,
    word_f1,
)

from annotator.discourse.blocks import Block, standalone
from annotator.discourse.layout import Layout
from annotator.parsing.cut import cut
from annotator.parsing.cut.pieces import pieces


def main() -> None:
    options = arguments(__doc__).parse_args()
    trees, texts = labelled(options.labelled, "dev"), main_content(options.main_content, "dev")
    pages = layouts([*trees, *texts], options.cache)
    cuts = {case: cut(layout) for case, layout in pages.items()}

    ours = {case: standalone(cuts[case], pages[case]) for case in trees}
    uncut = {case: standalone(every_piece(pages[case]), pages[case]) for case in trees}
    show("Block F1", trees, {"Cutter": block_f1(trees, ours), "Every piece": block_f1(trees, uncut)})

    found = {"Cutter": {case: kept_text(cuts[case], pages[case]) for case in texts}, **peer(list(texts))}
    show("Word F1", texts, {name: word_f1(texts, own) for name, own in found.items()})

    times = [milliseconds(layout) for layout in pages.values()]
    print(f"\nProcessor time a page: median {median(times):.0f} ms, longest {max(times):.0f} ms.")
    for count in (500, 5000):
        print(f"{count:,} paragraphs: {milliseconds(long_page(count)):.0f} ms.")


def every_piece(layout: Layout) -> list[Block]:
    return [Block(number, (piece,)) for number, piece in enumerate(pieces(layout), 1)]


def peer(cases: list[Case]) -> dict[str, dict[Case, str]]:
    """trafilatura's text, as it comes and without readers' comments."""
    try:
        trafilatura = import_module("trafilatura")
    except ImportError:
        print("\ntrafilatura is not on PYTHONPATH, so it is not compared.")
        return {}
    return {
        name: {
            case: trafilatura.extract(case.html.read_bytes(), include_comments=comments) or ""
            for case in cases
        }
        for name, comments in ((f"trafilatura {trafilatura.__version__}", True), ("without comments", False))
    }


def milliseconds(layout: Layout) -> float:
    start = time.process_time()
    cut(layout)
    return 1000 * (time.process_time() - start)


def long_page(paragraphs: int) -> Layout:
    html = "".join(
        f"<p>Paragraph {n} has <b>a few words</b> in bold, and goes on for about as long as most do.</p>"
        for n in range(paragraphs)
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, "long.html")
        path.write_text(html)
        return layouts([case := Case(path, "", "")], Path(folder))[case]


if __name__ == "__main__":
    main()
