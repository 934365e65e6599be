"""Keeps the data from the machine's other users."""

import stat
from contextlib import suppress
from pathlib import Path

_OUR_NAMES = ("webdp", "backups", "lost+found")


def close_to_others(folder: Path) -> None:
    """A folder that holds other things too, such as /tmp, keeps its own rights."""
    inside = list(folder.iterdir())
    ours = [path for path in inside if path.name.startswith(_OUR_NAMES)]
    for path in [folder, *ours] if ours == inside else folder.glob("webdp.sqlite*"):
        # It may be gone by now, belong to someone else, or lie on a disk that knows no rights.
        with suppress(OSError):
            if (mode := path.stat().st_mode) & (stat.S_IRWXG | stat.S_IRWXO):
                path.chmod(mode & stat.S_IRWXU)
