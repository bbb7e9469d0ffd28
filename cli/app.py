"""The `roadjury` command. Each subcommand is the `command` of the module of its name."""

from importlib import import_module

import click

from roadjury.cli import COMMANDS
from roadjury.engine.errors import InputError, NothingRead
from roadjury.resources import __version__

REFUSED = "roadjury.refused"


class _Commands(click.Group):
    """Imports only the command that runs, and shows refusals without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"roadjury.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except NothingRead:
            pass  # Each refusal has been reported, and earlier results are worth more than empty tables.
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from error
        ctx.exit(1 if ctx.meta.get(REFUSED) else 0)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="RoadJury")
def app() -> None:
    """Judge driving style and workload from trip logs.

    With no command, or with a study, a pack or trips in its place, the window opens.
    """
