"""CoNLL-U: a document is a sentence, and each block a token whose head is its parent."""

from urllib.parse import quote

from annotator.discourse.blocks import NOBODY, content_of
from annotator.formats.documents import Document


def serialise(document: Document) -> bytes:
    about = document.about
    numbers: dict[int | None, str] = {block.id: str(n) for n, block in enumerate(document.blocks, 1)}
    numbers[NOBODY] = "0"
    comments = {
        "newdoc id": about.name,
        "sent_id": about.name,
        "title": about.title,
        "url": about.url,
        "assisted": "yes" if about.assisted else "no",
        "draft": "yes" if about.draft else "",
    }
    lines = [f"# {name} = {_one_line(value)}" for name, value in comments.items() if value.strip()]
    for block in document.blocks:
        content = content_of(block, None)
        more = {
            "Sibling": numbers.get(block.sibling) if block.sibling else None,
            "SiblingRelation": block.sibling_relation,
            "Picture": "Yes" if content.picture else None,
            "XPath": content.xpath,
        }
        misc = "|".join(f"{name}={_escaped(value)}" for name, value in more.items() if value)
        relation = "root" if block.parent == NOBODY else _escaped(block.parent_relation or "_")
        form, head = _one_line(content.text) or "[image]", numbers.get(block.parent, "_")
        lines.append(f"{numbers[block.id]}\t{form}\t_\t_\t_\t_\t{head}\t{relation}\t_\t{misc or '_'}")
    return "\n".join([*lines, "\n"]).encode()


def _one_line(text: str) -> str:
    """Readers take two spaces for a tab."""
    return " ".join(text.split())


def _escaped(value: str) -> str:
    value = _one_line(value)
    for character in "%|= ":
        value = value.replace(character, quote(character))
    return value
