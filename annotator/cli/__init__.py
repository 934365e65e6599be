"""The `webdp` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import os
from pathlib import Path
from typing import Any

import click

from annotator.cli import exchange, files, measuring, project, recovery, serve, training, users
from annotator.discourse.errors import InputError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            if isinstance(error, OSError) and error.filename is not None:
                raise click.ClickException(f"{error.filename}: {str(error.strerror).lower()}") from error
            from annotator.campaign import outages

            if outage := outages.behind(error):
                raise click.ClickException(outages.MESSAGES[outage]) from error
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--data", type=click.Path(path_type=Path), hidden=True)
@click.version_option(package_name="webdp-annotator")
def main(data: Path | None) -> None:
    """Annotate the discourse structure of web pages."""
    # The models' matrices are small, and BLAS threads that wait for each other slow everything else.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if data:
        os.environ["WEBDP_DATA"] = str(data)


for command in (
    *serve.COMMANDS,
    project.add,
    *exchange.COMMANDS,
    *measuring.COMMANDS,
    files.parse,
    *training.COMMANDS,
    *users.COMMANDS,
    *recovery.COMMANDS,
):
    main.add_command(command)
