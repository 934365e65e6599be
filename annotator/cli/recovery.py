"""Commands that copy the whole database."""

import click

COMMANDS: tuple[click.Command, ...] = ()
