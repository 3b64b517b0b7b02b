"""`imsets learn`: from a table of data to a PAG."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs
import click

from imsets.algebra.labels import natural, spell
from imsets.cli.common import json_option
from imsets.cli.data_input import data_argument, describe, fit_document, print_notes
from imsets.cli.outputs import output_option
from imsets.errors import ParseError
from imsets.formats import drawing, graph_json
from imsets.formats.graphs import write_graph
from imsets.formats.remarks import remark
from imsets.graphs.marks import EDGE_KINDS
from imsets.graphs.notation import write_edges
from imsets.runtime.files import read_text, write_file
from imsets.runtime.text import table

if TYPE_CHECKING:
    from imsets.learning import Covariance, Knowledge, Result, Table

_LEGEND = """\
An arrowhead at b suggests that b does not lead to a, and a tail at a that a leads to b. A circle leaves that open.
A mark's support is the share of searches on resampled data that give it. Trust a mark only if that is high."""
_OFTEN = 0.25
"""A pair that is adjacent in this share of the resamples is listed even if the result has no edge for it."""
_PICTURES = (".svg", ".png", ".tikz", ".tex")
_GRAPH_FILES = (".txt", ".dagitty", ".tetrad", ".dot", ".gv", ".json")


@click.command()
@data_argument
@click.option("--knowledge", metavar="FILE", help="Tiers, and forbidden and required effects, in Tetrad's format.")
@output_option("-o", "--output", help="Also write the graph to this file: a picture, or a format of `imsets convert`.")
@click.option("--bootstrap", type=int, default=0, metavar="N", help="Learn again from N resamples of the rows.")
@click.option("--method", type=click.Choice(["anneal", "greedy"]), default="anneal", show_default=True)
@click.option("--penalty", type=float, help="The multiple of log N that an edge costs. More gives fewer edges.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--effort", type=float, default=1, show_default=True, help="The multiple of the usual annealing work.")
@click.option("-t", "t", type=int, default=1, show_default=True, help="The colliders that a greedy move may swap.")
@click.option("--max-head-size", type=int, help="2 keeps to simple MAGs.  [default: none, and 2 for greedy]")
@json_option
def learn(
    data: "Table | Covariance",
    treatment: dict[str, Any],
    knowledge: str | None,
    output: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn a PAG from DATA: a CSV or TSV file with a column for each variable, a covariance file, or - for stdin.

    The report is itself a graph, which the other commands can read.
    """
    from imsets import learning

    suffix = Path(output or "report.txt").suffix.lower()
    if suffix not in (*_PICTURES, *_GRAPH_FILES):
        raise click.UsageError(
            f"the name {output} implies no format; end it in one of {', '.join(_PICTURES + _GRAPH_FILES)}"
        )
    known = None if knowledge is None else _read_knowledge(knowledge)
    found = learning.learn(data, knowledge=known, progress=True, **treatment, **options)
    print_notes(found.notes)
    report = "\n".join(_report(found, options["bootstrap"]))
    click.echo(json.dumps(_as_json(found)) if as_json else report)
    if output is not None and suffix == ".txt":
        write_file(output, report + "\n")
    elif output is not None:
        (drawing.draw if suffix in (*_PICTURES, ".dot", ".gv") else write_graph)(found.marks, output)


def _read_knowledge(path: str) -> "Knowledge":
    from imsets.learning import Knowledge

    try:
        return Knowledge.parse(read_text(path))
    except ParseError as error:
        raise ParseError(f"{path}, {error}") from None


def _as_json(found: "Result") -> dict[str, object]:
    return {
        **{name: getattr(found.pag, name) for name in ("vertices", *EDGE_KINDS)},
        "pag": str(found.pag),
        "mag": str(found.mag),
        **{
            name: getattr(found, name)
            for name in ("kind", "kinds", "missing", "rows", "score", "penalty", "settled", "causes")
        },
        "hubs": [natural(children) for children in found.hubs],
        "marks": graph_json.document(found.marks),
        "stability": [attrs.asdict(pair) for pair in found.stability],
        "fit": fit_document(found.fit),
    }


def _comments(*lines: str) -> list[str]:
    return ["", *(f"# {line}" for text in lines for line in text.split("\n"))] if lines else []


def _report(found: "Result", resamples: int) -> list[str]:
    stability, rows = {frozenset((pair.a, pair.b)): pair for pair in found.stability}, []
    for edge in found.pag.marked_edges():
        pair = stability.pop(frozenset((edge.a, edge.b)), None)
        shares = f"; adjacent in {pair.adjacent:4.0%}, the same marks in {pair.same:4.0%}" if pair else ""
        rows.append((edge, remark(edge, found.marks, shares)))
    absent = [
        f"{spell(pair.a)} and {spell(pair.b)} have no edge here, but are adjacent in {pair.adjacent:.0%}"
        for pair in stability.values()
        if pair.adjacent >= _OFTEN
    ]
    causes = [f"{spell(a)} is a cause of {spell(b)}, perhaps an indirect one" for a, b in found.causes]
    hubs = [
        f"One hidden variable seems to act on {', '.join(map(spell, natural(children)))}" for children in found.hubs
    ]
    return [
        *_comments(*describe(found.rows, found.kind, found.kinds, found.missing))[1:],
        f"# score {found.score:.2f}, with penalty {found.penalty:g}",
        write_edges(tuple(found.pag.vertices), []),
        *(table(rows) if rows else []),
        *_comments(_LEGEND),
        *_comments(*[f"The shares are of {resamples} bootstrap resamples."] * bool(resamples), *absent),
        *_comments(*(causes or ["No effect is firm enough to state."]), *hubs),
        *_comments("The fit, which is flattered because the graph comes from the same data:", str(found.fit)),
    ]
