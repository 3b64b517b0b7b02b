"""The reason for an answer, in lines of plain text."""

import re

import click

from imsets.algebra.codes import LinearCode
from imsets.algebra.labels import Vertex, in_words, natural, spell, spell_set
from imsets.algebra.relations import spell_informations, spell_terms, value_of
from imsets.algebra.statement import Term
from imsets.cli.common import print_json
from imsets.cli.report import Printer, flow, listed, multiple
from imsets.cone.certificates import Implication, Represents
from imsets.entailment.certificates import Entailment, Example, Inequality, IngletonRule
from imsets.errors import UndecidedError
from imsets.markov.obstructions import Obstruction


def distribution(example: Example, about: frozenset[Vertex]) -> list[str]:
    """Describe a distribution, and name the variables that it leaves out."""
    lines = flow(f"{example}.") if isinstance(example, LinearCode) else str(example).splitlines()
    if rest := [*map(spell, natural(about.difference(example.vertices)))]:
        names = in_words(rest) if len(rest) <= 6 else "The other variables"
        lines.append(f"{names} {'is' if len(rest) == 1 else 'are'} constant.")
    return lines


def in_one_line(example: Example) -> str:
    if isinstance(example, LinearCode):
        return str(example)
    rows = (f"({', '.join(map(spell, outcome))}) with probability {p}" for outcome, p in example.items())
    return f"({', '.join(map(spell, example.vertices))}) is {'; '.join(rows)}"


def identity(report: Printer, proof: Implication, whose: str = "the premises' imsets") -> list[str]:
    sum_ = proof.certificate
    assert isinstance(sum_, Represents)
    terms = report.terms([Term(1, sum_.statement), *sum_.terms], multiple(sum_.multiplier))
    return [*flow(f"With u the sum of {whose},"), *terms]


def entailment(report: Printer, answer: Entailment) -> list[str]:
    if answer.distribution:
        about = frozenset().union(*(statement.vertices for statement in (*answer.premises, answer.conclusion)))
        opening = "This distribution obeys the premises, and breaks the conclusion:"
        return [opening, *distribution(answer.distribution, about)]
    lines = []
    for step in answer.steps:
        if len(answer.steps) == 1 and isinstance(step, Implication) and set(step.premises) == set(answer.premises):
            return identity(report, step)
        method = "One of Studený's rules gives" if isinstance(step, IngletonRule) else "Imsets give"
        lines.append(f"{method} {step.conclusion} from")
        lines += [f"  {line}" for line in report.cut(step.premises, 40, lambda shown: listed(shown, "; "))]
        if isinstance(step, Implication):
            lines += identity(report, step, "their imsets")
    return lines


def inequality(report: Printer, answer: Inequality) -> list[str]:
    conditions = report.cut(answer.given, 40, lambda shown: listed(shown, "; "))
    lines = ["The conditions are", *(f"  {line}" for line in conditions)] if answer.given else []
    if example := answer.distribution:
        sides = [value_of(side, example) for side in (answer.relation.left, answer.relation.right)]
        lines += [f"In this distribution{', which meets them,' * bool(answer.given)} the sides are {_bits(*sides)}:"]
        return lines + distribution(example, frozenset().union(*(t.vertices for t in (answer.relation, *answer.given))))
    if answer.polymatroid:
        obeyed = "them and the conditions" if answer.given else "them"
        lines += flow(
            "No distribution that breaks it was found, so it may yet be true. "
            f"The basic inequalities can't prove it, since this set function obeys {obeyed}, and breaks it:"
        )
        values = [f"h{spell_set(subset)} = {value}" for subset, value in answer.polymatroid.items() if subset]
        return lines + report.cut(values, 63, listed)
    for direction, expansion in zip((1, -1), dict.fromkeys(answer.expansions), strict=False):
        terms = [(term.coefficient, term.name()) for term in expansion.basic + expansion.vanishing]
        used = [(c, each) for c, each in zip(expansion.multipliers, answer.constraints, strict=True) if c]
        terms += [(c, f"[{spell_informations(each.gap())}]") for c, each in used]
        gap = [term.times(direction) for term in answer.relation.gap()]
        lines += _formula(spell_informations(gap), "")
        lines += report.cut(terms, 40, lambda shown: _formula(spell_terms(shown), "  = ")) if terms else ["  = 0"]
        if expansion.vanishing:
            lines += flow(f"By the independences, {in_words([f'{t.name()} = 0' for t in expansion.vanishing])}.")
        if used:
            lines.append("By the constraints, no term in square brackets lowers the sum.")
    if any(expansion.basic for expansion in answer.expansions):
        lines.append("No entropy or mutual information is negative.")
    return lines


def obstruction(report: Printer, why: Obstruction) -> list[str]:
    lines = flow(f"The failure shows on {spell_set(why.vertices)}, and on no part of that set.")
    if why.statement:
        fault = f"has ⟨m, u⟩ = 0, as if it were Markov to the graph, and yet breaks the m-separation {why.statement}"
    elif why.distribution:
        bits = -why.distribution.pair(why.margin)
        fault = f"has ⟨m, u⟩ = −{bits:.4g} {'bit' if bits == 1 else 'bits'}, which no structural u allows"
    if why.distribution:
        lines += flow(f"With m its multi-information, this distribution {fault}:")
        return lines + distribution(why.distribution, frozenset(why.graph.vertices))
    assert why.witness
    fault = f"0 on u, and positive on {why.statement}" if why.statement else "negative on u"
    lines += flow(f"No distribution was found. The supermodular function m(A) = Σ y(S) over S ⊆ A is {fault}:")
    return lines + report.sum(why.witness.coefficients.ordered_items(), lambda t: (t[1], "δ" + spell_set(t[0])), "y")


def _bits(left: float, right: float) -> str:
    digits = next((digits for digits in range(4, 17) if f"{left:.{digits}g}" != f"{right:.{digits}g}"), 4)
    return f"{left:.{digits}g} and {right:.{digits}g} bits"


def _formula(text: str, start: str) -> list[str]:
    """Break a sum only before its signs."""
    first, *rest = listed(re.split(" (?=[+−] )", text), " ")
    return [start + first, *(f"    {line}" for line in rest)]


def no_answer(report: Printer, key: str, error: UndecidedError, as_json: bool, file: str | None) -> None:
    """Say why the question is open. In JSON the answer's `key` is null."""
    why = str(error).partition(": ")[2]
    if as_json:
        print_json({key: None, "open": why})
    else:
        report.section("Open.", flow(f"Neither answer is claimed: {why}."))
    if file:
        click.echo("imsets: the question is open, so no file was written", err=True)
