"""The options that the lab's commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

COUNT = click.IntRange(min=0)
SECONDS = click.FloatRange(min=0)


def _numbers(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[float] | None:
    return [click.FLOAT(word, option, context) for text in texts for word in text.split(",")] or None


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


family_options = _together(
    click.option(
        "--over", metavar="FAMILY", help="admgs, mags, simple_mags, dags, bidirected_graphs or classes. [default: mags]"
    ),
    click.option("--connected", is_flag=True, help="Take only connected graphs."),
)
draw_options = _together(
    click.option(
        "--degree",
        multiple=True,
        callback=_numbers,
        metavar="D,...",
        help="The average degree of the random graphs. [default: from 1.5 to 10]",
    ),
    click.option(
        "--directed",
        multiple=True,
        callback=_numbers,
        metavar="P,...",
        help="The chance that a random edge is directed. [default: from 0 to 1]",
    ),
    click.option("--generator", metavar="FILE.py:NAME", help="A function of (n, random) that makes the random graphs."),
    click.option("--seed", type=int, help="Fixes the random graphs. [default: 0]"),
)
pool_options = _together(
    click.option(
        "--jobs", "-j", type=click.IntRange(min=1), metavar="J", help="Use J processes. [default: every core]"
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler."),
)
progress_option = click.option("--progress/--no-progress", default=None, help="Show progress. [default: on a terminal]")


def chosen_options(options: dict[str, Any]) -> dict[str, Any]:
    """Return the keywords for `check` or `survey`. A user's code never runs in the command's own process."""
    from imsets.lab.files import function_in_file

    chosen = {name: value for name, value in options.items() if value is not None}
    if "generator" in chosen:
        chosen["generator"] = function_in_file(chosen["generator"])
    return {"jobs": None, "isolated": True} | chosen
