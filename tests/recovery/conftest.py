import tarfile
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def unpack(tmp_path):
    """Gives the folder of a version's fixture."""

    def unpacked(version="0.2.0"):
        with tarfile.open(FIXTURES / f"{version}.tar.xz") as packed:
            packed.extractall(tmp_path / version, filter="data")
        return tmp_path / version

    return unpacked


@pytest.fixture
def live(unpack, webdp, tmp_path):
    """The SQLite file that `webdp` uses, with a project in it. Nothing has it open."""
    webdp("restore", unpack() / "webdp.sqlite")
    return tmp_path / "data" / "webdp.sqlite"
