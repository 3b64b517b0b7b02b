"""`imsets convert`."""

import click

from imsets.cli.graph_input import Source, graph_argument, note_reading
from imsets.cli.outputs import output_option
from imsets.formats.graphs import FORMATS, format_graph, write_graph
from imsets.graphs.values import as_member


@click.command()
@graph_argument
@click.option("--to", type=click.Choice(list(FORMATS)), help="The format to write.  [default: by suffix, or text]")
@output_option("-o", "--output", instead_of_stdout=True, help="Write to this file, and not to standard output.")
@click.option("--mag", is_flag=True, help="Write the graph's MAG, or a member of a PAG's class.")
@click.option("--pag", is_flag=True, help="Write the PAG of the graph's class.")
def convert(source: Source, to: str | None, output: str | None, mag: bool, pag: bool) -> None:
    """Write a graph in another format.

    \b
    imsets convert "a -> b <-> c" --to dagitty
    imsets convert marks.csv --from pcalg -o graph.dot
    """
    if mag and pag:
        raise click.UsageError("give --mag or --pag, not both")
    graph = source.graph.to_mag() if mag else as_member(source.graph).to_pag() if pag else source.shown
    note_reading(source)
    if output is None:
        click.echo(format_graph(graph, to or "text"), nl=False)
    else:
        write_graph(graph, output, to)
