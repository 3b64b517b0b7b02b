"""`imsets analyze`."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

import imsets
from imsets import ADMG, PAG, Category, Imset, LimitError, NotRepresented, NotStructural, UndecidedError, Verdict
from imsets.algebra.certificate import to_json
from imsets.algebra.grammar import parse_names
from imsets.algebra.labels import Vertex, spell, spell_set
from imsets.cli.common import Status, json_option, print_json, table
from imsets.cli.graph_input import Source, graph_argument
from imsets.cli.report import (
    Printer,
    all_option,
    certificate_option,
    flow,
    listed,
    multiple,
    theorems,
    time_limit_option,
)
from imsets.cone.certificates import Sum
from imsets.export.certificates import save_certificate
from imsets.graphs.values import as_member
from imsets.markov.properties import positions

Value = TypeVar("Value")

# Past this size the missing sets and the lost statements run to thousands, so they are listed only with --all.
_LISTED_VERTICES = 12

_EXTRAS: dict[str, tuple[str, Callable[[ADMG, Sequence[Vertex] | None, float], Sequence[object] | None]]] = {
    "pag": ("Edges of the PAG", lambda g, order, limit: g.to_pag().marked_edges()),
    "separations": ("Elementary m-separations", lambda g, order, limit: sorted(g.m_separations())),
    "ordered": ("Ordered Markov property", lambda g, order, limit: imsets.ordered_markov_property(g, order)),
    "reduced": ("Reduced Markov property", lambda g, order, limit: imsets.reduced_markov_property(g, order)),
    "refined": ("Refined Markov property", lambda g, order, limit: imsets.refined_markov_property(g, order)),
    "disjoint": (
        "Disjoint Markov property",
        lambda g, order, limit: imsets.disjoint_markov_property(g, time_limit=limit),
    ),
    "power-dag": ("Edges of the power DAG", lambda g, order, limit: imsets.power_dag(g, order).edges),
    "decomposition": ("Terms of the decomposition theorem", lambda g, order, limit: imsets.decompose(g, order).terms),
}


@click.command()
@graph_argument
@click.option("--show", multiple=True, type=click.Choice(list(_EXTRAS)), help="Add a section. May be repeated.")
@click.option("--order", metavar="'A, B, …'", help="The topological order for --show.")
@certificate_option
@time_limit_option
@all_option
@json_option
def analyze(
    source: Source,
    show: tuple[str, ...],
    order: str | None,
    certificate: str | None,
    time_limit: float,
    everything: bool,
    as_json: bool,
) -> Status:
    """Printer a graph's heads and standard imset, and whether that imset defines the graph's model.

    \b
    imsets analyze "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1"
    """
    graph = as_member(source.graph)
    sequence = None if order is None else parse_names(order)
    positions(graph, sequence)
    parts: dict[str, Any] = {"heads": _attempt(graph.heads), "standard": _attempt(lambda: imsets.standard_imset(graph))}
    if isinstance(parts["heads"], LimitError) and isinstance(parts["standard"], LimitError):
        raise parts["heads"]
    small = everything or len(graph.vertices) <= _LISTED_VERTICES
    unlisted = LimitError(f"on more than {_LISTED_VERTICES} vertices that needs --all")
    parts["missing"] = _attempt(lambda: _in_order(graph, graph.missing_sets())) if small else unlisted
    for name in show:
        parts[name] = _attempt(_EXTRAS[name][1], graph, sequence, time_limit)
    report = Printer(everything)
    if not as_json:  # shown while the search runs
        _describe(report, source, graph, parts)

    verdict = parts["standard"]
    if isinstance(verdict, Imset):
        verdict = _attempt(lambda: imsets.classify(graph, time_limit=time_limit))
    if isinstance(verdict, Verdict):
        verdict.verify()
    if isinstance(verdict, Verdict) and verdict.category is Category.II:
        parts["lost"] = _attempt(lambda: sorted(verdict.lost(time_limit=time_limit))) if small else unlisted
    elif isinstance(verdict, Verdict) and verdict.category is Category.I:
        parts["lost"] = []
    if as_json:
        print_json(_as_json(source, graph, parts, verdict))
    elif isinstance(verdict, Verdict):
        _explain(report, verdict, parts.get("lost"))
    else:
        report.section(
            "Verdict: undecided", flow(f"No category is claimed: {str(verdict).removeprefix('undecided: ')}.")
        )
    if certificate and isinstance(verdict, Verdict):
        save_certificate(verdict, certificate)
    elif certificate:
        click.echo("imsets: the verdict is undecided, so no certificate was written", err=True)
    answered = isinstance(verdict, Verdict) and not any(isinstance(part, UndecidedError) for part in parts.values())
    return Status.DONE if answered else Status.NO_ANSWER


def _attempt(compute: Callable[..., Value], *arguments: object) -> Value | LimitError | UndecidedError:
    """One part that is out of reach should not cost the reader the others."""
    try:
        return compute(*arguments)
    except (LimitError, UndecidedError) as obstacle:
        return obstacle


def _in_order(graph: ADMG, sets: frozenset[frozenset[Vertex]]) -> list[list[Vertex]]:
    ranked = sorted((len(subset), sorted(graph.ground.position[v] for v in subset)) for subset in sets)
    return [[graph.vertices[position] for position in subset] for _, subset in ranked]


def _counted(report: Printer, title: str, part: Any, lay_out: Callable[[Any], list[str]]) -> None:
    if isinstance(part, Exception):
        report.section(title, flow(f"Not listed: {part}."))
    elif part is None:
        report.section(title, ["There is none."])
    else:
        report.section(f"{title} ({len(part):,})", lay_out(part))


def _describe(report: Printer, source: Source, graph: ADMG, parts: dict[str, Any]) -> None:
    def rows(heads: Sequence[imsets.Head]) -> list[str]:
        return table([("head", "tail"), *((spell_set(head.vertices), spell_set(head.tail)) for head in heads)])

    def imset(u: Imset) -> list[str]:
        return report.sum([(value, labels) for labels, value in u.ordered_items()], lambda a: "δ" + spell_set(a), "u")

    joined = {vertex for edge in graph.directed + graph.bidirected for vertex in edge}
    items = [*graph.marked_edges(), *(spell(vertex) for vertex in graph.vertices if vertex not in joined)]
    notes = [_kind(graph)]
    if isinstance(source.graph, PAG):
        notes.append("The input is a PAG, and this is one MAG of its class.")
    if source.latent:
        notes.append(f"Latent vertices were projected out: {', '.join(map(spell, source.latent))}.")
    size = f"{len(graph.vertices):,} {'vertex' if len(graph.vertices) == 1 else 'vertices'}"
    report.section(f"Graph ({size})", [*report.cut(items, 60, listed), *flow(" ".join(notes))])
    _counted(report, "Heads", parts["heads"], lambda heads: report.cut(heads, 25, rows))
    _counted(report, "Missing sets", parts["missing"], lambda sets: report.cut([*map(spell_set, sets)], 40, listed))
    _counted(report, "Standard imset", parts["standard"], imset)
    for name in parts:
        if name in _EXTRAS:
            _counted(report, _EXTRAS[name][0], parts[name], report.statements)


def _kind(graph: ADMG) -> str:
    if graph.is_dag():
        return "It is a DAG."
    if reason := graph.why_not_ancestral() or graph.why_not_maximal():
        return f"It is not a MAG: {reason}. Its MAG projection has the same imset."
    reason = graph.why_not_simple()
    return f"It is a MAG, and not simple: {reason}." if reason else "It is a simple MAG."


def _sum_of(verdict: Verdict) -> Sum | None:
    proof = verdict.certificate
    if isinstance(proof, NotStructural | imsets.Failure):
        return None
    return proof if isinstance(proof, imsets.Structural) else proof.structural


def _explain(report: Printer, verdict: Verdict, lost: Any) -> None:
    proof = verdict.certificate
    if total := _sum_of(verdict):
        report.section("Decomposition", report.terms(total.terms, multiple(total.multiplier)))
    if isinstance(proof, NotStructural):
        product = proof.witness.pair(proof.imset)
        text = (
            "The standard imset is not structural, so it defines no model and has no decomposition. "
            f"A supermodular function has the inner product {product} with it."
        )
    elif isinstance(proof, NotRepresented):
        _counted(report, "Lost independences", lost, report.statements)
        text = (
            "The standard imset does not define the graph's model. It is structural, but it loses some "
            f"m-separations, such as {proof.statement}."
        )
    else:
        text = "The standard imset defines the graph's model: it represents exactly the m-separations."
    trusted = theorems(verdict.rests_on)
    checked = f"{'All else' if trusted else 'This rests on no theorem, and'} was checked in integer arithmetic."
    report.section(f"Verdict: category ({verdict.category.value})", [*flow(text), *trusted, checked])


def _as_json(source: Source, graph: ADMG, parts: dict[str, Any], verdict: Verdict | Exception) -> dict[str, Any]:
    document = {"category": None, **to_json(graph), "latent": list(source.latent), "is_mag": graph.is_mag()}
    obstacles = {
        name: str(part) for name, part in {**parts, "category": verdict}.items() if isinstance(part, Exception)
    }
    for name, part in parts.items():
        if name in obstacles or part is None:
            document[name] = None
        elif name == "pag":
            document[name] = graph.to_pag().to_matrix("pcalg")
        else:
            document[name] = to_json(part)["values"] if name == "standard" else to_json(part)
    if isinstance(verdict, Verdict):
        total = _sum_of(verdict)
        document |= {"category": verdict.category.value, "claim": verdict.claim, "rests_on": verdict.rests_on}
        document["sum"] = total and {"multiplier": total.multiplier, "terms": to_json(total.terms)}
    else:
        document["category"] = "undecided"
    return document | {"out_of_reach": obstacles}
