"""The `neural` extra, which the rest of the product does without."""

from importlib.util import find_spec

from annotator.discourse.errors import InputError


def is_installed() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def require() -> None:
    if not is_installed():
        raise InputError('This needs the neural extra: run `pip install ".[neural]"` in a clone of webdp.')
