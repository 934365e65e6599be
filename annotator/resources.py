"""Where the folders that ship with the package are: inside it in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parent

MIGRATIONS = _ROOT / "migrations"
SAMPLE_PAGES = _ROOT / "sample_pages"
STATIC = _ROOT / "static"
