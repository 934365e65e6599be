"""The migrations that this version knows."""

from annotator.discourse.errors import InputError
from annotator.resources import MIGRATIONS

TABLE = "alembic_version"
QUERY = f"SELECT version_num FROM {TABLE}"
NOT_OURS = "it is not a database of webdp's"


def known() -> list[str]:
    """The oldest first."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("*.py"))


def refuse_newer(version: str | None) -> None:
    if version is not None and version not in known():
        raise InputError("it was made by a newer version of webdp; upgrade webdp to open it")


def is_current(version: str | None) -> bool:
    refuse_newer(version)
    return version == known()[-1]
