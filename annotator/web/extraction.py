"""`make strings`: brings each catalogue up to date with the interface's text."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from annotator.campaign.labelling import tour
from annotator.discourse.schema import WEBDP
from annotator.web.language import ENGLISH, LANGUAGES, catalogue_path, read_catalogue
from annotator.web.retelling import WITH_VALUES

_ROOT = Path(__file__).parents[2]
_MARKED = {
    "annotator/web/**/*.py": "python",
    "annotator/web/templates/**/*.html": "jinja2.ext:babel_extract",
    "annotator/report/templates/**/*.html": "jinja2.ext:babel_extract",
    "static/**/*.js": "javascript",
}
_MODEL_READERS = ("learning/encoder.py", "learning/extra.py", "parsing/neural/files.py")


def extract() -> Catalog:
    found = Catalog()
    for pattern, method in _MARKED.items():
        for file in sorted(_ROOT.glob(pattern)):
            calls = extract_from_file(method, file, {"t": None, "tn": (2, 3)}, options={"silent": "false"})
            for _, text, *_ in calls:
                found.add(text, locations=[(file.relative_to(_ROOT).as_posix(), 0)])
    for name, texts in _unmarked().items():
        for text in texts:
            found.add(text, locations=[(f"annotator/{name}", 0)])
    return found


def _unmarked() -> dict[str, list[str]]:
    """Text from the layers below, which cannot call `t`."""
    relations = WEBDP.parent_relations + WEBDP.sibling_relations
    services = sorted(
        file for part in ("campaign", "report") for file in _ROOT.glob(f"annotator/{part}/**/*.py")
    )
    services += [_ROOT / "annotator" / name for name in _MODEL_READERS]
    return {
        "discourse/schema.py": [text for each in relations for text in (each.definition, each.example)],
        "discourse/rules.py": [*_refusals(_ROOT / "annotator/discourse/rules.py"), "A left-out block"],
        **{file.relative_to(_ROOT / "annotator").as_posix(): list(_refusals(file)) for file in services},
        "campaign/labelling/tour.py": [text for _, text in tour.page(str).elements],
        "web/retelling.py": list(WITH_VALUES),
    }


def _refusals(file: Path) -> Iterator[str]:
    """The wording of each error, and of each fault that is yielded with its block."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.Call(ast.Name(name), [*_, said]) if name.endswith("Error"):
                choices = [said.body, said.orelse] if isinstance(said, ast.IfExp) else [said]
                yield from (str(choice.value) for choice in choices if isinstance(choice, ast.Constant))
            case ast.Yield(ast.Tuple([ast.Name("block"), ast.Constant(str(fault))])):
                yield fault


def main() -> None:
    found = extract()
    for language in LANGUAGES.keys() - {ENGLISH}:
        catalogue = read_catalogue(language)
        catalogue.update(found, no_fuzzy_matching=True, update_creation_date=False)
        with catalogue_path(language).open("wb") as file:
            write_po(file, catalogue, width=110, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    main()
