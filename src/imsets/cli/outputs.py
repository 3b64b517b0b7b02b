"""The files that a command writes, under one rule: no output is a file that the command line names twice.

Only outputs are declared. Every other word that names a file counts as an input, so none can be forgotten.
"""

import os
import stat
import sys
import unicodedata
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import IO, Any, TypeVar

import click

from imsets.algebra.labels import printable

Command = TypeVar("Command", bound=Callable[..., Any])


def _identity(file: str | IO[Any] | None) -> Hashable | None:
    """Return what all names of one stored file share, or None for a pipe, a device, or a file that is not there."""
    try:
        found = os.stat(file if isinstance(file, str) else file.fileno()) if file else None
    except (OSError, ValueError):
        return None
    if found is None or not stat.S_ISREG(found.st_mode):
        return None
    if not found.st_ino:  # some network drives have no such numbers
        return _place(file) if isinstance(file, str) else None
    return found.st_dev, found.st_ino


def _place(name: str) -> str:
    """Return where a file would be made. Windows and macOS ignore case, and macOS the form of accents."""
    path = os.path.realpath(name)
    return unicodedata.normalize("NFC", path).casefold() if sys.platform in ("win32", "darwin") else path


def _destination(name: str) -> Hashable | None:
    return _identity(name) if os.path.exists(name) else _place(name)


class OutputOption(click.Option):
    """An option that names a file to write. It is checked before the command starts its work."""

    def __init__(self, *names: Any, instead_of_stdout: bool, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.instead_of_stdout = instead_of_stdout

    def handle_parse_result(self, ctx: click.Context, opts: Mapping[str, Any], args: list[str]) -> Any:
        name = opts.get(self.name or "")
        if name == "-" and self.instead_of_stdout:
            opts = {key: value for key, value in opts.items() if key != self.name}
        elif isinstance(name, str) and not ctx.resilient_parsing and (fault := self._fault(ctx, opts, name)):
            raise click.BadParameter(fault, ctx, self)
        return super().handle_parse_result(ctx, opts, args)

    def _fault(self, ctx: click.Context, opts: Mapping[str, Any], name: str) -> str | None:
        if name == "-":
            return "standard output is taken by the report, so name a file"
        if not name or os.path.isdir(name) or not os.path.isdir(os.path.dirname(name) or "."):
            return f"can't write {printable(name)}: it must name a file in a folder that exists"
        target = _destination(name)
        for file, role in self._other_files(ctx, opts):
            if target is not None and file == target:
                return f"{printable(name)} is {role}, so name another file to write"
        return None

    def _other_files(self, ctx: click.Context, opts: Mapping[str, Any]) -> Iterator[tuple[Hashable | None, str]]:
        if not self.instead_of_stdout:
            yield _identity(sys.stdout), "where standard output goes"
        for other in ctx.command.params:
            given = opts.get(other.name or "")
            if other is self or isinstance(other.type, click.Choice):
                continue
            for word in given if isinstance(given, list | tuple) else [given]:
                if not isinstance(word, str):
                    continue
                if isinstance(other, OutputOption):
                    yield None if word == "-" else _destination(word), f"also given to {other.opts[-1]}"
                else:
                    yield _identity(sys.stdin if word == "-" else word), "the input"
                    yield _identity(word.rpartition(":")[0]), "the input"  # as in FILE.py:NAME


def output_option(
    *names: str, help: str, metavar: str = "FILE", instead_of_stdout: bool = False
) -> Callable[[Command], Command]:
    """Declare an option that names a file to write. Its value is that name, or None.

    The file is written besides a report on standard output, unless `instead_of_stdout`. Then - counts as no file.
    """
    return click.option(*names, cls=OutputOption, metavar=metavar, help=help, instead_of_stdout=instead_of_stdout)
