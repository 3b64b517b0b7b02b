"""`imsets learn`: from a table of data to a PAG."""

from typing import TYPE_CHECKING, Any

import click

from imsets.algebra.labels import Vertex, label_from_text, preview, spell
from imsets.cli.common import Status, json_option, print_json, table
from imsets.errors import InputError, ParseError
from imsets.graphs.notation import write_edges
from imsets.runtime.files import read_text

if TYPE_CHECKING:
    from imsets.learning import Knowledge, Result

_LEGEND = """\
# a -> b    a is a cause of b, perhaps an indirect one
# a <-> b   neither causes the other: they have a hidden common cause
# a o-> b   b is not a cause of a: it is a -> b or a <-> b
# a o-o b   they are linked, and the data can't tell how"""
_OFTEN = 0.25
"""A pair that is adjacent in this share of the resamples is listed even if the result has no edge for it."""


@click.command()
@click.argument("data")
@click.option("--knowledge", metavar="FILE", help="Tiers, and forbidden and required edges, in Tetrad's format.")
@click.option("--columns", metavar="A,B,...", multiple=True, help="Use only these columns.")
@click.option("--exclude", metavar="A,B,...", multiple=True, help="Leave these columns out.")
@click.option("--kind", type=click.Choice(["gaussian", "discrete"]), help="How to treat the data.  [default: detected]")
@click.option("--bootstrap", type=int, default=0, metavar="N", help="Learn again from N resamples of the rows.")
@click.option("--method", type=click.Choice(["anneal", "greedy"]), default="anneal", show_default=True)
@click.option("--penalty", type=float, help="The multiple of the BIC's penalty. More gives fewer edges.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--effort", type=float, default=1, show_default=True, help="The multiple of the usual annealing work.")
@click.option("-t", "t", type=int, default=1, show_default=True, help="The colliders that a greedy move may swap.")
@click.option("--max-head-size", type=int, help="2 keeps to simple MAGs.  [default: 10, and 2 for greedy]")
@click.option("--delimiter", help="What separates the cells, such as ';' or tab.  [default: detected]")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.  [default: detected]")
@click.option("--header/--no-header", default=None, help="Whether the first row has names.  [default: detected]")
@click.option("--skip", type=click.IntRange(0, 10**9), metavar="N", help="The lines above the header.")
@click.option("--encoding", default="utf-8-sig", help="The file's encoding.  [default: UTF-8]")
@json_option
def learn(
    data: str,
    knowledge: str | None,
    columns: tuple[str, ...],
    exclude: tuple[str, ...],
    delimiter: str | None,
    decimal: str | None,
    header: bool | None,
    skip: int | None,
    encoding: str,
    as_json: bool,
    **options: Any,
) -> Status:
    """Learn a PAG from DATA: a CSV or TSV file with a column for each variable, or - for standard input.

    The report is itself a graph, which the other commands can read.
    """
    from imsets import learning

    known = None if knowledge is None else _read_knowledge(knowledge)
    rows = learning.read_table(
        "/dev/stdin" if data == "-" else data,
        delimiter="\t" if delimiter in ("tab", r"\t") else delimiter,
        decimal=decimal,
        header=header,
        skip=skip,
        encoding=encoding,
    )
    for note in rows.notes:
        click.echo(f"imsets: {note}", err=True)
    chosen, left_out = _named(columns, rows.vertices) or None, _named(exclude, rows.vertices)
    found = learning.learn(rows, knowledge=known, columns=chosen, exclude=left_out, progress=True, **options)
    if as_json:
        print_json(_as_json(found))
    else:
        click.echo("\n".join(_report(found, options["bootstrap"])))
    return Status.DONE


def _read_knowledge(path: str) -> "Knowledge":
    from imsets.learning import Knowledge

    try:
        return Knowledge.parse(read_text(path))
    except ParseError as error:
        raise ParseError(f"{path}, {error}") from None


def _named(lists: tuple[str, ...], offered: tuple[Vertex, ...]) -> list[Vertex]:
    parts = [part for text in lists for part in ([text] if text in offered else text.split(","))]
    names = [label_from_text(part.strip()) for part in parts if part.strip()]
    for name in names:
        if name not in offered:
            raise InputError(f"there is no column {spell(name)}: the columns are {preview(offered)}")
    return names


def _as_json(found: "Result") -> dict[str, object]:
    import attrs

    return {
        "vertices": found.pag.vertices,
        **{kind: getattr(found.pag, kind) for kind in ("directed", "bidirected", "partial", "nondirected")},
        "pag": str(found.pag),
        "mag": str(found.mag),
        **{name: getattr(found, name) for name in ("kind", "rows", "score", "penalty", "settled")},
        "stability": [attrs.asdict(pair) for pair in found.stability],
    }


def _report(found: "Result", resamples: int) -> list[str]:
    pag, kind = found.pag, "Gaussian" if found.kind == "gaussian" else "discrete"
    stability = {frozenset((pair.a, pair.b)): pair for pair in found.stability}
    lines = [
        f"# {found.rows:,} rows of {len(pag.vertices)} variables, treated as {kind}",
        f"# score {found.score:.2f}, with penalty {found.penalty:g}",
        write_edges(tuple(pag.vertices), []),
    ]
    if resamples:
        pairs = [(edge, stability.pop(frozenset((edge.a, edge.b)))) for edge in pag.marked_edges()]
        rows = [(edge, f"# adjacent in {p.adjacent:4.0%}, the same marks in {p.same:4.0%}") for edge, p in pairs]
        lines += [*table(rows), "", f"# The shares are of {resamples} bootstrap resamples."]
        lines += [
            f"# {spell(pair.a)} and {spell(pair.b)} have no edge here, but are adjacent in {pair.adjacent:.0%}"
            for pair in stability.values()
            if pair.adjacent >= _OFTEN
        ]
    else:
        lines += map(str, pag.marked_edges())
    if found.settled:
        lines += ["", "# The knowledge settles these circles:", *(f"#   {edge}" for edge in found.settled)]
    return [*lines, "", _LEGEND]
