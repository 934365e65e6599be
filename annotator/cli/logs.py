"""The log of a server or a worker: on stderr, with no secrets."""

import logging
import re

import click

_SECRETS = re.compile(
    r"""(?<=/join/)[\w-]+          # an invitation
    | (?<=://)[^/\s]*:[^/\s]*(?=@) # a password in a URL
    | (?<=\[parameters:\ ).*(?=\]) # the values of a statement that failed
    """,
    re.VERBOSE,
)

level = click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    envvar="WEBDP_LOG_LEVEL",
    show_default=True,
    help="With debug, every request is logged.",
)


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("***", super().format(record))


def begin(process: str, least: str) -> None:
    """Libraries are heard only from warnings up."""
    handler = logging.StreamHandler()
    line = f"%(asctime)s %(levelname)s {process}[%(process)d] %(message)s"
    handler.setFormatter(_Discreet(line, "%Y-%m-%dT%H:%M:%S%z"))
    logging.basicConfig(handlers=[handler], level=logging.ERROR if least == "error" else logging.WARNING)
    logging.getLogger("annotator").setLevel(least.upper())
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
