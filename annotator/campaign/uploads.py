"""Uploaded files: packed into one zip for a job, and laid out again as the folder that they came from."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.capture.zips import unzip


def pack(files: Iterable[tuple[str, bytes]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, body in dict(files).items():
            archive.writestr(name, body)
    return packed.getvalue()


@contextmanager
def unpacked(upload: bytes) -> Iterator[Path]:
    with TemporaryDirectory(prefix="webdp-") as scratch:
        yield unzip(io.BytesIO(upload), Path(scratch).resolve())
