"""`imsets draw`."""

import sys
from collections.abc import Callable

import click

from imsets.algebra.grammar import parse_names
from imsets.cli.graph_input import Source, graph_argument, note_reading
from imsets.cli.outputs import output_option
from imsets.cli.report import time_limit_option
from imsets.formats import drawing
from imsets.formats.pictures import Drawable
from imsets.graphs.values import as_member
from imsets.markov.classify import classify
from imsets.markov.power import power_dag
from imsets.runtime.limits import Deadline

_VIEWS: dict[str, Callable[[Source], Drawable]] = {
    "graph": lambda source: source.shown,
    "mag": lambda source: source.graph.to_mag(),
    "pag": lambda source: as_member(source.graph).to_pag(),
    "power-dag": lambda source: power_dag(as_member(source.graph)),
    "refined-power-dag": lambda source: power_dag(as_member(source.graph), refined=True),
}


@click.command()
@graph_argument
@output_option("-o", "--output", instead_of_stdout=True, help="Write to this file, and not to standard output.")
@click.option("--to", type=click.Choice(list(drawing.PICTURES)), help="The format.  [default: by suffix, or svg]")
@click.option("--show", type=click.Choice(list(_VIEWS)), default="graph", show_default=True, help="What to draw.")
@click.option("--highlight", default="", metavar="'A, B, …'", help="Make these vertices stand out.")
@click.option("--obstruction", is_flag=True, help="Highlight the vertices on which the standard imset fails.")
@time_limit_option
def draw(
    source: Source, output: str | None, to: str | None, show: str, highlight: str, obstruction: bool, time_limit: float
) -> None:
    """Draw a graph, its PAG or its power DAG, with Graphviz.

    \b
    imsets draw "1 -> 2 -> 4, 2 <-> 3 <-> 4" -o graph.svg
    imsets draw graph.txt --show power-dag -o power.tex
    imsets draw graph.txt --obstruction -o why.svg
    """
    if output is None and to == "png" and sys.stdout.isatty():
        raise click.UsageError("a PNG can't be shown on the terminal; name a file with -o")
    value, chosen = _VIEWS[show](source), parse_names(highlight)
    note_reading(source)
    if obstruction:
        with Deadline(time_limit):
            why = classify(source.graph).obstruction()
        chosen += why.vertices if why else ()
        click.echo(f"imsets: {why or 'the graph is in category (i), so there is no obstruction'}", err=True)
    if output is None:
        click.echo(drawing.render(value, to or "svg", highlight=chosen), nl=False)
    else:
        drawing.draw(value, output, to, highlight=chosen)
