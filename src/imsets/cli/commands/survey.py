"""`imsets survey`: the distribution of a function of a graph, by number of vertices."""

import re
from itertools import chain
from typing import Any

import click

from imsets.cli import lab_options
from imsets.cli.common import json_option
from imsets.cli.lab_options import COUNT, SECONDS
from imsets.cli.outputs import output_option


def _sizes(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[range] | None:
    """Read `4-8,12`."""
    sizes = []
    for word in (word for text in texts for word in text.split(",")):
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:[-–]|\.\.)\s*([0-9]{1,9})\s*)?", word)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise click.BadParameter(f"expected numbers and ranges, as in 4-8,12, not {word!r}")
        sizes.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return sizes or None


@click.command()
@click.argument("function", metavar="FILE.py:NAME")
@lab_options.family_options
@click.option("--vertices", multiple=True, callback=_sizes, metavar="N,A-B,...", help="The sizes. [default: 1-8]")
@click.option(
    "--exact-up-to",
    type=COUNT,
    metavar="N",
    help="List every graph on up to N vertices. [default: where there are fewer than 20000]",
)
@click.option("--samples", type=COUNT, metavar="GRAPHS", help="The random graphs for each larger size. [default: 1000]")
@lab_options.draw_options
@click.option("--examples", type=COUNT, metavar="K", help="The examples to keep of each value and size. [default: 3]")
@click.option("--confidence", type=float, metavar="LEVEL", help="The level of the intervals. [default: 0.95]")
@click.option("--folder", metavar="DIR", help="Save finished shards here, and resume from those already here.")
@click.option("--time-limit", type=SECONDS, metavar="SECONDS", help="Stop with no answer after this time.")
@click.option("--case-time-limit", type=SECONDS, metavar="SECONDS", help="Count a graph as undecided after this time.")
@lab_options.pool_options
@lab_options.progress_option
@output_option("--csv", metavar="OUT.csv", help="Also write the table as CSV.")
@output_option("--plot", metavar="OUT.svg", help="Also draw the shares, as .svg, .png or .pdf.")
@json_option
def survey(function: str, csv: str | None, plot: str | None, as_json: bool, **options: Any) -> None:
    """Count the values of a function of a graph.

    NAME is a function in FILE.py, which is run as Python code. It is called on every graph of the family where those
    are few, and on random ones, with confidence intervals, where they are not.

    \b
    imsets survey mine.py:category --over classes --vertices 4-6
    imsets survey mine.py:category --vertices 8,12,16 --degree 2 --plot shares.svg
    """
    from imsets import lab
    from imsets.lab.files import function_in_file
    from imsets.lab.surveys.plots import plot_format

    if plot is not None:
        plot_format(plot)  # fail before the long run
    if options["vertices"]:
        options["vertices"] = chain.from_iterable(options["vertices"])
    found = lab.survey(function_in_file(function), **lab_options.chosen_options(options))
    click.echo(found.to_json().rstrip() if as_json else str(found))
    if csv is not None:
        found.to_csv(csv)
    if plot is not None:
        found.plot(plot)
