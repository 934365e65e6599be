"""The relations that a project labels with. WebDP's are the default."""

from msgspec import Struct


class Relation(Struct, frozen=True):
    name: str
    key: str
    """The key that sets it in the editor, as a `KeyboardEvent.code`."""
    colour: str
    definition: str
    example: str


class Schema(Struct, frozen=True):
    parent_relations: tuple[Relation, ...]
    sibling_relations: tuple[Relation, ...]
    former: tuple[tuple[str, str | None], ...] = ()
    """Each name that is no longer a label's, and the label that its edges have now, if any."""


# The colours are from Okabe and Ito's and Paul Tol's palettes for colour-blind readers.
WEBDP = Schema(
    parent_relations=(
        Relation(
            "Elaboration",
            "Digit1",
            "#0072b2",
            "Spells out, shows or repeats what the parent says in short.",
            "“Bridge to close in May” → “Work starts on 3 May and lasts six weeks.”",
        ),
        Relation(
            "Explanation",
            "Digit2",
            "#d55e00",
            "Backs the parent's claim with reasons or evidence, or answers what it asks.",
            "“Can I pay in cash?” → “Yes, at any staffed desk.”",
        ),
        Relation(
            "Topic&Tag",
            "Digit3",
            "#009e73",
            "Is filed under a parent that is just the name of a thing, subject or category.",
            "“Weather” → “Rain will reach the coast by noon.”",
        ),
        Relation(
            "Attribute",
            "Digit4",
            "#cc79a7",
            "Is the value, quotation or list that the parent announces.",
            "“You will need:” → “Two eggs”",
        ),
        Relation(
            "Literature",
            "Digit5",
            "#882255",
            "Stands under a poetic heading that is neither a summary nor a category.",
            "“Where the wind sleeps” → “We reached the valley at dusk.”",
        ),
        Relation(
            "Caption",
            "Digit6",
            "#e69f00",
            "Says what the parent shows, or who made it, when and where.",
            "A photograph → “The harbour in 1931.”",
        ),
        Relation(
            "Placeholder",
            "Digit7",
            "#56b4e9",
            "Is grouped by a parent that means nothing itself.",
            "“Part II” → “The next winter was worse.”",
        ),
    ),
    sibling_relations=(
        Relation(
            "Narration",
            "KeyQ",
            "#4477aa",
            "Carries on the same thought: what came next, why, or with what result.",
            "“The pump failed.” ↔ “By morning the cellar was full.”",
        ),
        Relation(
            "List",
            "KeyW",
            "#228833",
            "Is another item of equal rank in one set.",
            "“1. Unplug it.” ↔ “2. Open the lid.”",
        ),
        Relation(
            "Parallel&Contrast",
            "KeyE",
            "#aa3377",
            "Compares two things of a kind, as alike or as opposed.",
            "“Trains are faster.” ↔ “Buses cost less.”",
        ),
        Relation(
            "Topic_Correlation",
            "KeyR",
            "#999933",
            "Turns to a different but related subject.",
            "“Rents rose again.” ↔ “Meanwhile, builders are short of staff.”",
        ),
        Relation(
            "Break",
            "KeyT",
            "#ee6677",
            "Has nothing to do with the sibling.",
            "The story's last paragraph ↔ “Follow us for more.”",
        ),
    ),
)
