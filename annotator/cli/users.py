"""`webdp user` and `webdp token`: accounts, for an operator who has the data folder."""

from pathlib import Path

import click

from annotator.cli import options

_url = click.option(
    "--url",
    envvar="WEBDP_URL",
    default="http://127.0.0.1:8000",
    show_default=True,
    help="The server's address.",
)


@click.group()
def user() -> None:
    """Add people, list them, and make links that set their passwords."""


@user.command()
@click.argument("name")
@click.option("--lead", is_flag=True, help="Make them a lead, and not an annotator.")
@_url
@options.project
@options.data
def add(name: str, lead: bool, url: str, project: str | None, data: Path | None) -> None:
    """Add someone to the project, and print the link with which they choose a password."""
    from annotator.campaign import people, projects

    with options.open_workspace(data) as workspace, workspace.write() as session:
        chosen = projects.choose(session, project, make=True)
        added = projects.enrol(session, chosen.id, name, "lead" if lead else None)
        token = None if added.password_hash else people.new_link(session, added)
    click.echo(
        f"{url.rstrip('/')}/join/{token}" if token else f"{added.name} can sign in with their password."
    )


@user.command()
@click.argument("name")
@_url
@options.data
def link(name: str, url: str, data: Path | None) -> None:
    """Print a one-time link with which someone chooses a new password."""
    from annotator.campaign import people

    with options.open_workspace(data, make=False) as workspace, workspace.write() as session:
        person = people.named(session, name)
        if not people.is_invited(session, person):
            raise click.ClickException(f"“{name}” is in no project. Add them with `webdp user add`.")
        token = people.new_link(session, person)
    click.echo(f"{url.rstrip('/')}/join/{token}")


@user.command("list")
@options.project
@options.data
def list_(project: str | None, data: Path | None) -> None:
    """List the project's people and their roles."""
    from annotator.campaign import projects

    with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
        for member, role in projects.members(session, projects.choose(session, project).id):
            click.echo(f"{member.name}\t{'owner' if member.is_owner else role}")


@click.group()
def token() -> None:
    """Make, list and revoke the tokens with which scripts use the API."""


@token.command()
@click.argument("person")
@click.argument("name")
@options.data
def create(person: str, name: str, data: Path | None) -> None:
    """Print a new token, called NAME, that acts as PERSON. It is not shown again."""
    from annotator.campaign import people, tokens

    with options.open_workspace(data, make=False) as workspace, workspace.write() as session:
        secret = tokens.create(session, people.named(session, person), name)
    click.echo(secret)


@token.command("list")
@click.argument("person", required=False)
@options.data
def list_tokens(person: str | None, data: Path | None) -> None:
    """List everyone's tokens, or PERSON's, with the day of their last use."""
    from annotator.campaign import people, tokens

    with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
        for owner in [people.named(session, person)] if person else people.everyone(session):
            for each in tokens.listing(session, owner):
                used = f"used {each.used_at:%Y-%m-%d}" if each.used_at else "never used"
                click.echo(f"{owner.name}\t{each.name}\t{used}")


@token.command()
@click.argument("person")
@click.argument("name")
@options.data
def revoke(person: str, name: str, data: Path | None) -> None:
    """End PERSON's token NAME at once."""
    from annotator.campaign import people, tokens

    with options.open_workspace(data, make=False) as workspace, workspace.write() as session:
        tokens.revoke(session, people.named(session, person), name)
    click.echo(f"The token “{name}” is revoked.")


COMMANDS = (user, token)
