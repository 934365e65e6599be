"""Rebuild the cutter's bundled weights from train/ of both corpora, and print cross-validated scores."""

from cutter_corpora import arguments, block_f1, kept_text, labelled, layouts, main_content, show, word_f1

from annotator.discourse.blocks import standalone
from annotator.learning.weights import pack
from annotator.parsing.anchors import anchor
from annotator.parsing.cut import BUNDLED
from annotator.parsing.cut.examples import from_blocks, from_main_text
from annotator.parsing.cut.model import KIND, VERSION
from annotator.parsing.cut.training import train


def main() -> None:
    options = arguments(__doc__).parse_args()
    trees, texts = labelled(options.labelled, "train"), main_content(options.main_content, "train")
    # The corpora were split apart from each other, so one's train/ has sites of the other's dev/.
    reserved = {
        case.site for case in [*labelled(options.labelled, "dev"), *main_content(options.main_content, "dev")]
    }
    pages = layouts([case for case in [*trees, *texts] if case.site not in reserved], options.cache)
    pages = {case: layout for case, layout in pages.items() if layout.runs}

    training = train(
        [
            from_blocks(case.site, layout, anchor(trees[case], layout))
            if case in trees
            else from_main_text(case.site, layout, texts[case])
            for case, layout in pages.items()
        ]
    )
    BUNDLED.write_bytes(pack(training.cutter, KIND, VERSION))

    cuts = dict(zip(pages, training.held_out, strict=True))
    blocks = {case: standalone(cuts[case], pages[case]) for case in pages if case in trees}
    words = {case: kept_text(cuts[case], pages[case]) for case in pages if case in texts}
    show("Block F1", blocks, {"Cross-validated": block_f1(trees, blocks)})
    show("Word F1", words, {"Cross-validated": word_f1(texts, words)})


if __name__ == "__main__":
    main()
