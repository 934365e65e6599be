"""Joins JavaScript modules into one script, where loading them one by one is slow or impossible."""

import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)


@cache
def joined(entry: Path) -> str:
    """An expression whose value is the entry's exports. Imports must be named, and form no cycle."""
    scopes: dict[Path, str] = {}

    def scope_of(file: Path) -> str:
        def imported(found: re.Match[str]) -> str:
            return f"const {found[1]} = {scope_of((file.parent / found[2]).resolve())};"

        if file not in scopes:
            source = _IMPORT.sub(imported, file.read_text("utf-8"))
            body, names = _EXPORT.sub(r"\1", source), ", ".join(name for _, name in _EXPORT.findall(source))
            scopes[file] = (
                f"const ${len(scopes)} = (() => {{ // {file.name}\n{body}return {{{names}}};\n}})();\n"
            )
        return f"${list(scopes).index(file)}"

    exports = scope_of(entry)
    return f'(() => {{\n"use strict";\n{"".join(scopes.values())}return {exports};\n}})()'
