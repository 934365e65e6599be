"""Trees, documents and pages for tests."""

from annotator.discourse.blocks import BY_HAND, Block, Content
from annotator.formats import webdocs


def tree(*rows):
    """Rows of text, parent, parent relation, sibling and sibling relation. Ends are row numbers from 0."""
    blocks = []
    for number, row in enumerate(rows, 1):
        text, parent, parent_relation, sibling, sibling_relation = (*row, None, None, None, None)[:5]
        blocks.append(
            Block(
                number,
                content=Content(text, f"/html[1]/body[1]/p[{number}]"),
                parent=0 if parent is None else parent + 1,
                parent_relation=parent_relation,
                sibling=0 if sibling is None else sibling + 1,
                sibling_relation=sibling_relation,
                origins=BY_HAND,
            )
        )
    return blocks


def story(last_relation="Narration", subject="bridge"):
    return tree(
        (f"The {subject} closes in May",),
        (f"Work on the {subject} starts on the third.", 0, "Elaboration"),
        (f"The {subject} will be shut for six weeks.", 0, "Elaboration", 1, last_relation),
    )


def write(path, blocks):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(webdocs.serialise(blocks))
    return path


def page_for(blocks):
    return "<!doctype html><title>A page</title>" + "".join(
        f"<p>{block.content.text}</p>" for block in blocks
    )
