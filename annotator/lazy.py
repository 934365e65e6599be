"""NumPy, imported at its first use, so that the server starts without it."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = ["np"]


class _Lazy(ModuleType):
    """Unlike importlib's LazyLoader before Python 3.12, it is safe among threads."""

    def __getattr__(self, name: str) -> object:
        value = getattr(import_module(self.__name__), name)
        setattr(self, name, value)
        return value


if TYPE_CHECKING:
    import numpy as np
else:
    np = _Lazy("numpy")
