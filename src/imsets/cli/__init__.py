"""The `imsets` command: arguments in, reports out."""

import io
import os
import pkgutil
import sys
from importlib import import_module

import click

from imsets.cli import commands
from imsets.cli.common import Status
from imsets.errors import CertificateError, ImsetsError, UndecidedError

COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]


class _Commands(click.Group):
    """Each command lives in the module of its name, which loads only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"imsets.cli.commands.{name}"), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> None:
        try:
            status = super().invoke(ctx) or Status.DONE
        except ImsetsError as error:
            click.echo(f"imsets: {error}", err=True)
            statuses = {CertificateError: Status.FALSE, UndecidedError: Status.NO_ANSWER}
            status = statuses.get(type(error), Status.BAD_INPUT)
        except OSError as error:
            if not isinstance(error, BrokenPipeError):
                click.echo(f"imsets: {error}", err=True)
            status = Status.CLOSED_PIPE if isinstance(error, BrokenPipeError) else Status.BAD_INPUT
        except MemoryError:
            click.echo("imsets: out of memory; try a smaller input", err=True)
            status = Status.BAD_INPUT
        except KeyboardInterrupt:
            click.echo("imsets: interrupted", err=True)
            status = Status.INTERRUPTED
        ctx.exit(int(status))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="imsets")
def command() -> None:
    """Exact, certified imset algebra on mixed graphs.

    The exit status is 0 when the job was done, 1 when a claim is false, 2 for bad input and 3 for no answer.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        command(prog_name="imsets")
    except SystemExit as stop:
        try:
            sys.stdout.flush()
        except OSError:  # already reported; leaving normally would try the write again, and change the status
            os._exit(stop.code if isinstance(stop.code, int) and stop.code else Status.BAD_INPUT)
        if stop.code == Status.INTERRUPTED:  # don't wait for work on another thread
            os._exit(Status.INTERRUPTED)
        raise
