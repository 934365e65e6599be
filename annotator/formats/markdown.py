"""A Markdown outline of a document, for reading."""

import re

from annotator.discourse.blocks import content_of
from annotator.formats.documents import Document

# Besides Markdown's own marks, those from which viewers make links, formulas and emoji.
_MARKS = re.compile(r"[\\`*_\[\]<>&#|~$@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= |$)")


def plain(text: str) -> str:
    """Text on one line, escaped so that it shows as it is."""
    return _MARKS.sub(r"\\\g<0>", " ".join(text.split()))


def serialise(document: Document) -> bytes:
    about = document.about
    lines = [f"# {plain(about.title or about.name)}", ""]
    lines += ["**Draft: not submitted.**", ""] if about.draft else []
    lines += [plain(about.url), ""] if about.url else []
    numbers: dict[int | None, int] = {block.id: number for number, block in enumerate(document.blocks)}
    path: list[int | None] = []
    for block in document.blocks:
        # Where edges cross, reading order is kept, and the block's remark still names its parent.
        path[path.index(block.parent) + 1 if block.parent in path else 0 :] = [block.id]
        edges = [
            f"{plain(relation or 'no relation')} {word} {numbers[end]}"
            for end, relation, word in (
                (block.parent, block.parent_relation, "under"),
                (block.sibling, block.sibling_relation, "after"),
            )
            if end in numbers
        ]
        content = content_of(block, None)
        text = f"*picture* {plain(content.text)}".strip() if content.picture else plain(content.text)
        remark = f" *({'; '.join(edges)})*" if edges else ""
        lines.append(f"{'  ' * (len(path) - 1)}- **{numbers[block.id]}** {text}{remark}")
    return "\n".join([*lines, ""]).encode()
