"""`imsets check`: look for a counterexample to a conjecture."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

import attrs
import click

from imsets.algebra.labels import natural
from imsets.algebra.statement import CI
from imsets.cli import lab_options
from imsets.cli.common import Status, json_option, print_json
from imsets.cli.lab_options import COUNT, SECONDS
from imsets.errors import InputError
from imsets.graphs.values import ADMG
from imsets.runtime.workers import OutOfTimeError, collect_seldom

if TYPE_CHECKING:
    from imsets.lab import Report

# When several conjectures end differently, the first of these that occurs decides.
_STATUSES = {
    "refuted": Status.FALSE,
    "raised": Status.BAD_INPUT,
    "crashed": Status.BAD_INPUT,
    "undecided": Status.NO_ANSWER,
    "untested": Status.NO_ANSWER,
    "held": Status.DONE,
}


@click.command()
@click.argument("conjectures", nargs=-1, required=True, metavar="FILE.py:NAME...")
@lab_options.family_options
@click.option(
    "--takes",
    metavar="KIND,...",
    help="What the parameters are: graph, order, statement, elementary, vertex or vertices. [default: as annotated]",
)
@click.option("--min-vertices", type=COUNT, metavar="N", help="The fewest vertices to try. [default: 1]")
@click.option("--max-vertices", type=COUNT, metavar="N", help="The most vertices to try. [default: 8]")
@click.option(
    "--budget",
    type=COUNT,
    metavar="CASES",
    help="The most cases to try in order. [default: 20000, 300000 with --max-vertices, 0 if you say what to draw]",
)
@click.option("--samples", type=COUNT, metavar="CASES", help="The random cases to try after those. [default: 1000]")
@lab_options.draw_options
@click.option("--collect", type=click.IntRange(min=1), metavar="K", help="Go on until K cases fail. [default: 1]")
@click.option("--time-limit", type=SECONDS, metavar="SECONDS", help="The time for each conjecture.")
@lab_options.pool_options
@lab_options.progress_option
@json_option
def check(conjectures: tuple[str, ...], as_json: bool, **options: Any) -> Status:
    """Look for a smallest counterexample to a conjecture.

    NAME is a function in FILE.py of a graph, and perhaps of an order, a statement or another graph, which returns
    True or False or uses assert. The file is run as Python code. Every graph of the family is tried from the smallest
    up, as far as the budget allows, and then random larger ones. The word `propositions` stands for the nine ready
    conjectures, each with its own family and smaller defaults.

    \b
    imsets check mine.py:always_perfect --over classes --max-vertices 6
    imsets check mine.py:agrees --takes graph,statement
    imsets check propositions
    imsets check propositions:minimality
    """
    from imsets import lab

    collect_seldom()
    chosen = lab_options.chosen_options(options)
    planned = [plan for target in conjectures for plan in _load(target, chosen)]
    if len(conjectures) > 1:
        _require_loadable([conjecture for conjecture, _ in planned], options["time_limit"])
    reports = []
    for conjecture, settings in planned:
        reports.append(lab.check(conjecture, **settings))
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
        from imsets.lab.files import function_in_file

        return [(function_in_file(target), chosen)]
    from imsets.lab.propositions import PROPOSITIONS

    named = [claim for number, claim in enumerate(PROPOSITIONS, 1) if name in ("", str(number), claim.__name__)]
    if not named:
        names = ", ".join(claim.__name__ for claim in PROPOSITIONS)
        raise InputError(f"there is no proposition called {name!r}; they are {names}")
    usual = {"samples": 200} | ({} if "max_vertices" in chosen else {"budget": 6000})
    ours_alone = {"isolated": "generator" in chosen}  # our own code needs no process of its own
    return [(claim, {"over": PROPOSITIONS[claim]} | usual | chosen | ours_alone) for claim in named]


def _require_loadable(conjectures: list[Callable[..., object]], time_limit: float | None) -> None:
    """Find a slip in the last conjecture's name before the first has had its long run."""
    from imsets.lab.conjectures.parameters import parameters_of
    from imsets.lab.files import loading
    from imsets.runtime.limits import Deadline
    from imsets.runtime.pool import Pool

    with closing(Pool(1, apart=True, deadline=Deadline(time_limit))) as pool, suppress(OutOfTimeError):
        for conjecture in conjectures:
            with loading(conjecture.__name__):
                pool.call(parameters_of, conjecture)


def _plain(value: object) -> object:
    from imsets.lab.surveys.tally import graph_record

    match value:
        case ADMG():
            return graph_record(value)
        case CI():
            return {"left": _plain(value.left), "right": _plain(value.right), "given": _plain(value.given)}
        case frozenset():
            return natural(value)
        case tuple():
            return [*map(_plain, value)]
    return value


def _to_json(report: "Report") -> dict[str, object]:
    fields = attrs.asdict(report, recurse=False, filter=lambda field, _: field.name != "collected")
    fields |= {"counterexample": report.counterexample, "counterexamples": report.counterexamples}
    return {name: _plain(value) for name, value in fields.items()} | {
        "outcome": report.outcome.value,
        "tested": report.tested,
        "coverage": [attrs.asdict(group) | {"extent": group.extent.value} for group in report.coverage],
    }
