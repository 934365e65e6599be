"""The migrations that this version knows."""

from annotator.resources import MIGRATIONS

TABLE = "alembic_version"


def known() -> list[str]:
    """The oldest first."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("*.py"))
