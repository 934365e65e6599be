"""The options of `train` and `baselines` that say how a neural parser is built."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from annotator.parsing.neural import Settings

Command = TypeVar("Command", bound=Callable[..., None])

BOOSTED = "boosted-trees"
ARCHITECTURE = click.Choice(["node-based", "deep-seq", "put-or-skip", "ssagnn", "damt", BOOSTED])

_OPTIONS: dict[str, dict[str, Any]] = {
    "--encoder": {"metavar": "NAME", "help": "A Hugging Face model's name, or its folder."},
    "--fine-tune": {"is_flag": True, "help": "Train the encoder too, on a GPU if there is one."},
    "--text/--no-text": {"help": "Whether it reads the blocks' text."},
    "--xpath": {"type": click.Choice(["rnn", "ffn", "none"]), "help": "The XPath encoder."},
    "--join": {"type": click.Choice(["concatenate", "linear"]), "help": "How an XPath joins the text."},
    "--context": {"type": click.Choice(["gru", "transformer", "none"]), "help": "The global encoder."},
    "--classifier": {"type": click.Choice(["biaffine", "mlp"]), "help": "What scores a pair of blocks."},
    "--sibling-loss/--no-sibling-loss": {"help": "Whether it learns sibling relations."},
    "--width": {"type": int, "help": "The size of a block's vector."},
    "--dropout": {"type": float, "help": "The share of units dropped in training."},
    "--epochs": {"type": int, "help": "Passes over the pages."},
    "--rate": {"type": float, "help": "The highest learning rate."},
}
_CLASHES = (
    ({"text": False, "xpath": "none"}, "", "A parser needs the text or the XPaths."),
    ({"text": False}, "encoder fine_tune join", "{option} does not apply with --no-text."),
    ({"xpath": "none"}, "join", "{option} does not apply with --xpath none."),
)


def neural(command: Command) -> Command:
    """Each is None unless it is given, so that the defaults are those of `Settings`."""
    for name, details in reversed(_OPTIONS.items()):
        command = click.option(name, default=None, **details)(command)
    return command


def settings_of(architectures: Iterable[str], options: dict[str, Any]) -> dict[str, "Settings | None"]:
    """None for boosted trees. An option that would have no effect is refused, as is a lack of the extra."""
    from annotator.learning import extra

    given = {name: value for name, value in options.items() if value is not None}
    found = {name: None if name == BOOSTED else _settings(name, given) for name in architectures}
    if any(found.values()):
        extra.require()
    elif given:
        name, value = next(iter(given.items()))
        raise click.UsageError(f"{_option(name, value)} is for a neural --architecture, not for {BOOSTED}.")
    return found


def _settings(architecture: str, given: dict[str, Any]) -> "Settings":
    import msgspec

    from annotator.parsing.neural import Settings

    for state, needless, message in _CLASHES:
        found = [name for name in needless.split() if name in given]
        if state.items() <= given.items() and (found or not needless):
            raise click.UsageError(message.format(option=found and _option(found[0])))
    encoder = {"encoder": encoder_named(given["encoder"])} if "encoder" in given else {}
    try:
        return msgspec.convert(given | encoder | {"architecture": architecture}, Settings)
    except msgspec.ValidationError as error:
        cause, _, name = str(error).removesuffix("`").partition(" - at `$.")
        cause = re.sub(r"Expected `\w+`", "it must be a number", cause)
        raise click.BadParameter(f"{cause}.", param_hint=f"'{_option(name)}'") from error


def encoder_named(name: str) -> str:
    """A folder is named in full, so that the model finds it from anywhere."""
    if not name.strip():
        raise click.UsageError("An encoder needs a name.")
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def _option(name: str, value: object = True) -> str:
    return ("--no-" if value is False else "--") + name.replace("_", "-")
