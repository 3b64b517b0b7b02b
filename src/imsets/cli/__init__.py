"""The `imsets` command: arguments in, reports out."""

import os
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import click

from imsets.cli import commands
from imsets.cli.common import Status
from imsets.errors import CertificateError, ImsetsError, UndecidedError
from imsets.runtime.files import print_in_utf8

COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]
INTERNAL_ERROR = 70  # EX_SOFTWARE


class _Commands(click.Group):
    """Each command lives in the module of its name, which loads only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"imsets.cli.commands.{name}"), name) if name in COMMANDS else None

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with _errors_as_statuses():  # --help loads every command, and writes
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> None:
        with _errors_as_statuses():
            status = super().invoke(ctx) or Status.DONE
        ctx.exit(int(status))


@contextmanager
def _errors_as_statuses() -> Iterator[None]:
    """Python and click would leave with 1 after most errors, and that is the status of a false claim."""
    try:
        yield
    except (click.exceptions.Exit, click.UsageError):
        raise
    except BaseException as error:
        status, message = _explain(error)
        if message:
            with suppress(OSError):
                click.echo(f"imsets: {message}", err=True)
        raise click.exceptions.Exit(int(status)) from None


def _explain(error: BaseException) -> tuple[int, str]:
    match error:
        case CertificateError():
            return Status.FALSE, str(error)
        case UndecidedError():
            return Status.NO_ANSWER, str(error)
        case BrokenPipeError():
            return Status.CLOSED_PIPE, ""
        case ImsetsError() | OSError() | click.ClickException():
            return Status.BAD_INPUT, str(error)
        case MemoryError():
            return Status.BAD_INPUT, "out of memory; try a smaller input"
        case KeyboardInterrupt():
            return Status.INTERRUPTED, "interrupted"
    details = "".join(traceback.format_exception(error)).rstrip()
    return INTERNAL_ERROR, f"an internal error stopped the command; please report it with these lines\n{details}"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="imsets")
def command() -> None:
    """Exact, certified imset algebra on mixed graphs.

    The exit status is 0 when the job was done, 1 when a claim is false, 2 for bad input, 3 for no answer and 70 for
    an internal error.
    """


def main() -> None:
    print_in_utf8()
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
