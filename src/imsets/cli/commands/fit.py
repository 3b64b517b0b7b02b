"""`imsets fit`: test graphs against data."""

import json
from typing import TYPE_CHECKING, Any

import click

from imsets.algebra.labels import printable
from imsets.cli.common import Status, json_option
from imsets.cli.data_input import data_argument, describe, fit_document, print_notes
from imsets.cli.graph_input import note_reading, read_argument
from imsets.cli.outputs import output_option
from imsets.cli.report import all_option
from imsets.formats.graphs import FORMATS
from imsets.runtime.files import write_file
from imsets.runtime.text import table

if TYPE_CHECKING:
    from imsets.learning import Covariance, Table


@click.command()
@click.argument("graphs", metavar="GRAPH...", nargs=-1, required=True)
@data_argument
@click.option("--from", "source_format", type=click.Choice(list(FORMATS)), help="The format of the graphs.")
@click.option("--cpdag", is_flag=True, help="The graphs are CPDAGs, with the edges -> and --.")
@click.option("--level", type=float, default=0.05, show_default=True, help="The chance of rejecting a true graph.")
@output_option("-o", "--output", instead_of_stdout=True, help="Write the report to this file.")
@all_option
@json_option
def fit(
    graphs: tuple[str, ...],
    data: "Table | Covariance",
    treatment: dict[str, Any],
    source_format: str | None,
    cpdag: bool,
    level: float,
    output: str | None,
    everything: bool,
    as_json: bool,
) -> Status:
    """Test the independences that each GRAPH implies against DATA, and rank the graphs.

    A GRAPH is a file, - or the graph's text, and DATA is as for `imsets learn`. The exit status is 1 if the data
    rejects every graph.

    \b
    imsets fit "a -> b <-> c <- d" trial.csv
    imsets fit mine.txt theirs.dagitty trial.csv --exclude id
    """
    from imsets import learning
    from imsets.learning.fitting.overall import p_text

    sources = [read_argument(graph, source_format, cpdag) for graph in graphs]
    names = {id(source.graph): printable(" ".join(name.split())) for name, source in zip(graphs, sources, strict=True)}
    for source in sources:
        note_reading(source)
    fits = learning.fit([source.graph for source in sources], data, level=level, **treatment)
    best = fits[0]
    print_notes(best.notes)
    if as_json:
        shared = {"rows": best.rows, "kind": best.kind, "kinds": best.kinds, "missing": best.missing, "level": level}
        report = json.dumps(shared | {"graphs": [{"graph": names[id(one.graph)], **fit_document(one)} for one in fits]})
    else:
        lines = describe(best.rows, best.kind, best.kinds, best.missing)
        if len(fits) > 1:
            ranking = [
                (rank, f"{one.score - best.score:.1f}", p_text(one.p_value), names[id(one.graph)])
                for rank, one in enumerate(fits, 1)
            ]
            lines += ["", *table([("rank", "score", "test", "graph"), *ranking], ">>")]
        for one in fits:
            lines += [
                "",
                *[f"{names[id(one.graph)]}:"] * (len(fits) > 1),
                one.summary(None) if everything else str(one),
            ]
        report = "\n".join(lines)
    if output is None:
        click.echo(report)
    else:
        write_file(output, report + "\n")
    return Status.FALSE if all(one.p_value < level for one in fits) else Status.DONE
