"""`imsets draw`."""

import sys
from collections.abc import Callable

import click

from imsets.cli.graph_input import Source, graph_argument, note_latent
from imsets.formats import drawing
from imsets.formats.listing import Graph
from imsets.formats.pictures import Drawable
from imsets.graphs.values import as_member
from imsets.markov.power import power_dag

_VIEWS: dict[str, Callable[[Graph], Drawable]] = {
    "graph": lambda graph: graph,
    "mag": lambda graph: graph.to_mag(),
    "pag": lambda graph: as_member(graph).to_pag(),
    "power-dag": lambda graph: power_dag(as_member(graph)),
    "refined-power-dag": lambda graph: power_dag(as_member(graph), refined=True),
}


@click.command()
@graph_argument
@click.option("-o", "--output", metavar="FILE", help="Write to this file, and not to standard output.")
@click.option("--to", type=click.Choice(list(drawing.PICTURES)), help="The format.  [default: by suffix, or svg]")
@click.option("--show", type=click.Choice(list(_VIEWS)), default="graph", show_default=True, help="What to draw.")
def draw(source: Source, output: str | None, to: str | None, show: str) -> None:
    """Draw a graph, its PAG or its power DAG, with Graphviz.

    \b
    imsets draw "1 -> 2 -> 4, 2 <-> 3 <-> 4" -o graph.svg
    imsets draw graph.txt --show power-dag -o power.tex
    """
    if output in (None, "-") and to == "png" and sys.stdout.isatty():
        raise click.UsageError("a PNG can't be shown on the terminal; name a file with -o")
    value = _VIEWS[show](source.graph)
    note_latent(source)
    if output in (None, "-"):
        click.echo(drawing.render(value, to or "svg"), nl=False)
    else:
        drawing.draw(value, str(output), to)
