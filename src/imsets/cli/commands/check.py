"""`imsets check`: look for a counterexample to a conjecture."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import attrs
import click

from imsets.cli.common import Status, json_option, print_json
from imsets.errors import InputError
from imsets.graphs.values import ADMG

if TYPE_CHECKING:
    from imsets.lab import Report

# When several conjectures end differently, the first of these that occurs decides.
_STATUSES = {
    "refuted": Status.FALSE,
    "raised": Status.BAD_INPUT,
    "undecided": Status.NO_ANSWER,
    "untested": Status.NO_ANSWER,
    "held": Status.DONE,
}
_COUNT = click.IntRange(min=0)


@click.command()
@click.argument("conjectures", nargs=-1, required=True, metavar="FILE.py:NAME...")
@click.option(
    "--over",
    metavar="FAMILY",
    help="admgs, mags, simple_mags, dags, bidirected_graphs or classes. [default: mags]",
)
@click.option("--min-vertices", type=_COUNT, metavar="N", help="The fewest vertices to try. [default: 1]")
@click.option("--max-vertices", type=_COUNT, metavar="N", help="The most vertices to try. [default: 8]")
@click.option(
    "--budget",
    type=_COUNT,
    metavar="CASES",
    help="The most cases to try in order. [default: 20000, or 300000 with --max-vertices]",
)
@click.option("--samples", type=_COUNT, metavar="CASES", help="The random cases to try after those. [default: 1000]")
@click.option("--seed", type=int, help="Fixes the random cases. [default: 0]")
@click.option("--time-limit", type=click.FloatRange(min=0), metavar="SECONDS", help="The time for each conjecture.")
@click.option("--jobs", "-j", type=click.IntRange(min=1), metavar="J", help="Use J processes. [default: every core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run the cases on the Dask cluster with this scheduler.")
@click.option("--progress/--no-progress", default=None, help="Show progress. [default: on a terminal]")
@json_option
def check(conjectures: tuple[str, ...], jobs: int | None, as_json: bool, **options: Any) -> Status:
    """Look for a smallest counterexample to a conjecture.

    NAME is a function in FILE.py of (graph), (graph, order) or (graph, other), which returns True or False or uses
    assert. The file is run as Python code. Every graph of the family is tried from the smallest up, as far as the
    budget allows, and then random larger ones. The word `propositions` stands for the nine ready conjectures, each
    with its own family and smaller defaults.

    \b
    imsets check mine.py:always_perfect --over classes --max-vertices 6
    imsets check propositions
    imsets check propositions:minimality
    """
    from imsets import lab

    chosen = {name: value for name, value in options.items() if value is not None}
    with redirect_stdout(sys.stderr):  # whatever a conjecture prints is no part of the report
        planned = [plan for target in conjectures for plan in _load(target, chosen)]
    reports = []
    for conjecture, settings in planned:
        with redirect_stdout(sys.stderr):
            reports.append(lab.check(conjecture, jobs=jobs, **settings))
        if not as_json:
            click.echo(f"{reports[-1]}" + "\n" * (len(planned) > 1))
    if as_json:
        print_json(_to_json(reports[0]) if len(reports) == 1 else {"reports": [*map(_to_json, reports)]})
    elif len(reports) > 1:
        click.echo(f"{sum(map(bool, reports))} of {len(reports)} conjectures held on every case tried.")
    outcomes = {report.outcome.value for report in reports}
    return next(status for outcome, status in _STATUSES.items() if outcome in outcomes)


def _load(target: str, chosen: dict[str, Any]) -> list[tuple[Callable[..., object], dict[str, Any]]]:
    source, _, name = target.partition(":")
    if source != "propositions":
        from imsets.lab.conjectures.files import load_conjecture

        return [(load_conjecture(target), chosen)]
    from imsets.lab.propositions import PROPOSITIONS

    named = [claim for number, claim in enumerate(PROPOSITIONS, 1) if name in ("", str(number), claim.__name__)]
    if not named:
        names = ", ".join(claim.__name__ for claim in PROPOSITIONS)
        raise InputError(f"there is no proposition called {name!r}; they are {names}")
    usual = {"samples": 200} | ({} if "max_vertices" in chosen else {"budget": 6000})
    return [(claim, {"over": PROPOSITIONS[claim]} | usual | chosen) for claim in named]


def _to_json(report: "Report") -> dict[str, object]:
    def plain(argument: object) -> object:
        if not isinstance(argument, ADMG):
            return argument
        return {"vertices": argument.vertices, "directed": argument.directed, "bidirected": argument.bidirected}

    arguments = report.arguments and [*map(plain, report.arguments)]
    return attrs.asdict(report, recurse=False) | {
        "outcome": report.outcome.value,
        "tested": report.tested,
        "coverage": [attrs.asdict(group) | {"extent": group.extent.value} for group in report.coverage],
        "arguments": arguments,
        "counterexample": arguments if isinstance(report.counterexample, tuple) else plain(report.counterexample),
    }
