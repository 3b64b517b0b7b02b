"""`imsets analyze`."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from imsets import ADMG, PAG, Failure, Head, NotRepresented, NotStructural, UndecidedError, Verdict
from imsets.algebra.certificate import certificate_to_json, to_json
from imsets.algebra.grammar import parse_names
from imsets.algebra.labels import spell, spell_set
from imsets.cli import reasons
from imsets.cli.analysis import EXTRAS, Analysis
from imsets.cli.common import Status, json_option, print_json
from imsets.cli.graph_input import Source, graph_argument
from imsets.cli.report import (
    Lazy,
    Printer,
    all_option,
    certificate_option,
    flow,
    listed,
    multiple,
    theorems,
    time_limit_option,
)
from imsets.cone.certificates import Refinement, Sum
from imsets.errors import UnfinishedError
from imsets.export.certificates import save_certificate
from imsets.graphs.values import as_member
from imsets.markov.properties import positions
from imsets.runtime.limits import Deadline
from imsets.runtime.text import table

_MOST_VERTICES_IN_A_SUM = 2000
"""A sum names about n²/2 vertices, so past this the JSON has it only with --all."""


@click.command()
@graph_argument
@click.option("--show", multiple=True, type=click.Choice(list(EXTRAS)), help="Add a section. May be repeated.")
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
    """Report a graph's heads and standard imset, and whether that imset defines the graph's model.

    \b
    imsets analyze "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1"
    """
    analysis = Analysis(as_member(source.graph), everything, Deadline(time_limit))
    sequence = None if order is None else parse_names(order)
    positions(analysis.graph, sequence)
    analysis.describe(show, sequence)
    report = Printer(everything)
    if not as_json:  # shown while the search runs
        _describe(report, source, analysis.graph, analysis.parts)

    verdict = analysis.decide()
    if as_json:
        print_json(_as_json(source, analysis, verdict))
    elif isinstance(verdict, Verdict):
        _explain(report, verdict, analysis.parts.get("lost"))
    else:
        _explain_undecided(report, verdict)
    if not as_json and (why := analysis.parts.get("obstruction")):
        lines = (
            flow(f"None was found: {_why(why)}.") if isinstance(why, Exception) else reasons.obstruction(report, why)
        )
        report.section("Obstruction", lines)
    proof = verdict if isinstance(verdict, Verdict) else verdict.known
    if certificate and proof is not None:
        save_certificate(proof, certificate)
    elif certificate:
        click.echo("imsets: the verdict is undecided, so no certificate was written", err=True)
    asked_for = (analysis.parts.get(name) for name in (*show, "lost"))
    answered = isinstance(verdict, Verdict) and not any(isinstance(part, UndecidedError) for part in asked_for)
    return Status.DONE if answered else Status.NO_ANSWER


def _why(obstacle: Exception) -> str:
    """Each part has only a share of the time limit, so the exception's own figure would mislead."""
    return (
        "it did not fit in the time limit"
        if "time limit" in str(obstacle)
        else str(obstacle).removeprefix("undecided: ")
    )


def _counted(report: Printer, title: str, part: Any, lay_out: Callable[[Any], list[str]]) -> None:
    if isinstance(part, Exception):
        report.section(title, flow(f"Not listed: {_why(part)}."))
    elif part is None:
        report.section(title, ["There is none."])
    else:
        report.section(f"{title} ({len(part):,})", lay_out(part))


def _describe(report: Printer, source: Source, graph: ADMG, parts: dict[str, Any]) -> None:
    def rows(heads: Sequence[Head]) -> list[str]:
        return table([("head", "tail"), *((spell_set(head.vertices), spell_set(head.tail)) for head in heads)])

    def imset(terms: Sequence[Any]) -> list[str]:
        return report.sum(terms, lambda term: (term[1], "δ" + spell_set(term[0])), "u")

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
        if name in EXTRAS:
            _counted(report, EXTRAS[name][0], parts[name], report.statements)


def _kind(graph: ADMG) -> str:
    if graph.is_dag():
        return "It is a DAG."
    if reason := graph.why_not_ancestral() or graph.why_not_maximal():
        return f"It is not a MAG: {reason}. Its MAG projection has the same imset."
    reason = graph.why_not_simple()
    return f"It is a MAG, and not simple: {reason}." if reason else "It is a simple MAG."


def _sum_of(verdict: Verdict) -> Sum | None:
    proof = verdict.certificate
    return proof.structural if isinstance(proof, Refinement) else proof if isinstance(proof, Sum) else None


def _explain(report: Printer, verdict: Verdict, lost: Any) -> None:
    proof = verdict.certificate
    if total := _sum_of(verdict):
        terms = Lazy(total.first_terms(0)[1], lambda most: total.first_terms(most)[0])
        report.section("Decomposition", report.terms(terms, multiple(total.multiplier)))
    if isinstance(proof, NotStructural | Failure):
        text = "The standard imset is not structural, so it defines no model and has no decomposition."
    elif isinstance(proof, NotRepresented):
        _counted(report, "Lost independences", lost, report.statements)
        text = (
            "The standard imset does not define the graph's model. It is structural, but it loses some "
            f"m-separations, such as {proof.statement}."
        )
    else:
        text = "The standard imset defines the graph's model: it represents exactly the m-separations."
    trusted = theorems(verdict.rests_on)
    checked = f"The independent checker confirmed {'all else' if trusted else 'this, which rests on no theorem'}."
    report.section(f"Verdict: category ({verdict.category.value})", [*flow(text), *trusted, checked])


def _explain_undecided(report: Printer, obstacle: UnfinishedError) -> None:
    if (known := obstacle.known) is None:
        report.section("Verdict: undecided", flow(f"No category is claimed: {_why(obstacle)}."))
        return
    text = (
        f"The standard imset does not define the graph's model: it does not represent the m-separation {known.lost}. "
        f"The independent checker confirmed this. Whether the imset is structural is undecided: {_why(obstacle)}."
    )
    report.section("Verdict: category (ii) or (iii)", flow(text))


def _as_json(source: Source, analysis: Analysis, verdict: Verdict | UnfinishedError) -> dict[str, Any]:
    graph, parts = analysis.graph, analysis.parts
    document = {"category": "undecided", **to_json(graph), "latent": list(source.latent), "is_mag": graph.is_mag()}
    obstacles = {
        name: _why(part) for name, part in (parts | {"category": verdict}).items() if isinstance(part, Exception)
    }
    for name, part in parts.items():
        if name in obstacles or part is None:
            document[name] = None
        elif name == "obstruction":
            document[name] = certificate_to_json(part)
        else:
            document[name] = graph.to_pag().to_matrix("pcalg") if name == "pag" else to_json(list(part))
    if isinstance(verdict, Verdict):
        document |= {"category": verdict.category.value, "claim": verdict.claim, "rests_on": verdict.rests_on}
        document |= {"defines_model": verdict.category.value == "i", "sum": None}
        if (total := _sum_of(verdict)) and (analysis.everything or len(graph.vertices) <= _MOST_VERTICES_IN_A_SUM):
            document["sum"] = {"multiplier": to_json(total.multiplier), "terms": to_json(total.terms)}
        elif total:
            obstacles["sum"] = f"on more than {_MOST_VERTICES_IN_A_SUM:,} vertices that needs --all"
    elif verdict.known is not None:
        document |= {"defines_model": False, "claim": verdict.known.claim, "rests_on": []}
    return {"defines_model": None, **document, "out_of_reach": obstacles}
