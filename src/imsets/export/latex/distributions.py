"""The arguments about distributions: counterexamples, chains of rules, inequalities and obstructions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from imsets.algebra.codes import LATEX, LinearCode
from imsets.algebra.derivation import Derivation
from imsets.algebra.distribution import ProbabilityTable
from imsets.algebra.imset import Imset
from imsets.algebra.labels import Vertex, latex_label, latex_set, numeral, signed_sum
from imsets.algebra.relations import (
    information_of,
    latex_informations,
    latex_number,
    latex_terms,
    value_of,
)
from imsets.algebra.statement import CI, Term
from imsets.cone.certificates import Implication
from imsets.entailment.certificates import Entailment, Example, Expansion, Inequality, IngletonRule, Polymatroid
from imsets.export.latex import sums
from imsets.export.latex.typeset import deltas, display, formulas, require_short, statements, table, tally
from imsets.markov.obstructions import Obstruction

_STUDENY = r"Studený (\emph{IEEE Transactions on Information Theory} 67, 2021)"
_MOST_VALUES = 63
_MOST_STEPS = 30


def described(example: Example, about: Iterable[Vertex]) -> Iterator[str]:
    """Introduce a distribution."""
    others = set(about).difference(example.vertices)
    if isinstance(example, LinearCode):
        words = example.describe(LATEX)
        yield f"Consider the distribution in which {words}."
        if example.dimension > 1 and "independent" not in words:
            yield "The fair bits are independent."
    else:
        require_short(len(example.rows))
        titles = ["(" + ", ".join(LATEX.vertex(vertex) for vertex in example.vertices) + ")", "p"]
        columns = [(f"({','.join(map(latex_label, outcome))})", latex_number(p)) for outcome, p in example.items()]
        yield from ("Consider the distribution with these outcomes and probabilities:", *table(titles, columns))
    if others and example.vertices:
        yield "Every other variable is constant."


def _bits(value: float) -> str:
    """Write what follows the name of a quantity, as in = 1 or ≈ 0.12."""
    if abs(value) == float("inf"):
        return "> 10^{308}" if value > 0 else "< -10^{308}"
    if value.is_integer() and abs(value) < 2**50:
        return f"= {round(value)}"
    digits, _, power = f"{value:.4g}".partition("e")
    return rf"\approx {digits}" + rf" \cdot 10^{{{int(power or 0)}}}" * bool(power)


def _information_in(example: Example, statement: CI) -> str:
    term = information_of(statement)
    return f"{term.latex_name()} {_bits(value_of([term], example))}"


def _informations(terms: Sequence[Term]) -> str:
    require_short(len(terms))
    return latex_informations(information_of(term.statement, term.coefficient) for term in terms)


def by_imsets(step: Implication) -> Iterator[str]:
    left, right = sums.balance(step)
    yield from (
        "Written out in entropies, the two sides of",
        display(f"{_informations(left)} = {_informations(right)}", end=""),
    )
    yield "are the same. Each term on the left is 0, and none on the right is negative, so each of those is 0 too."
    yield f"The first gives {statements([step.conclusion])}."


def by_rule(step: IngletonRule) -> Iterator[str]:
    yield f"One of the 19 rules that {_STUDENY} derives from the conditional Ingleton inequalities"
    yield f"leads from {statements(step.premises)} to {statements([step.conclusion])}."
    if step.given:
        yield f"It is applied at each value of the variables in ${latex_set(step.given)}$."


def entailment(answer: Entailment) -> Iterator[str]:
    if example := answer.distribution:
        yield from described(example, (v for t in (*answer.premises, answer.conclusion) for v in t.vertices))
        yield "Each premise holds there, and yet" if answer.premises else "There"
        yield f"${_information_in(example, answer.conclusion)}$ in bits, so the conclusion fails."
    elif any(isinstance(step, Implication) for step in answer.steps):
        yield r"Recall that $I(A;B \mid C) \geq 0$, with equality just when $A \perp\!\!\!\perp B \mid C$."
    for number, step in enumerate(answer.steps):
        yield from [""] * bool(number)
        yield from by_imsets(step) if isinstance(step, Implication) else by_rule(step)
    if answer.holds and not answer.steps:
        yield "The conclusion is one of the premises."


def derived(proof: Derivation) -> Iterator[str]:
    """Set the steps as one display that may run over pages."""
    require_short(len(proof.steps))
    rows = [rf"{i}.\quad & {step.statement.to_latex()} && \text{{{step.reason()}}}" for i, step in enumerate(proof, 1)]
    if rows:
        yield "\\begingroup\\allowdisplaybreaks\\begin{alignat*}{2}\n" + " \\\\\n".join(rows).replace(
            "&& ", r"&\qquad& "
        )
        yield r"\end{alignat*}\endgroup"


def inequality(answer: Inequality) -> Iterator[str]:
    if example := answer.distribution:
        yield from described(example, (v for each in (answer.relation, *answer.given) for v in each.vertices))
        yield from ["It meets the conditions."] * bool(answer.given)
        sides = [side for side in (answer.relation.left, answer.relation.right) if any(term.parts for term in side)]
        values = [f"{latex_informations(side)} {_bits(value_of(side, example))}" for side in sides]
        yield from ("In bits,", display(*values)) if values else ()
    elif answer.polymatroid:
        yield from _not_shannon(answer.polymatroid, bool(answer.given))
    for direction, expansion in zip((1, -1), dict.fromkeys(answer.expansions), strict=False):
        yield from ["", "For the other direction, use"] * (direction < 0)
        yield from _expanded(answer, direction, expansion)
    for lemma in answer.lemmas:
        yield from ("", f"The semi-graphoid rules give {statements([lemma.conclusion])} from")
        if len(lemma.steps) <= _MOST_STEPS:
            yield from ("the conditions:", *derived(lemma))
        else:
            yield f"{statements(lemma.premises)}, in {len(lemma.steps)} steps that the certificate lists."


def _expanded(answer: Inequality, direction: int, expansion: Expansion) -> Iterator[str]:
    terms = [(term.coefficient, term.latex_name()) for term in expansion.basic + expansion.vanishing]
    used = [(c, each) for c, each in zip(expansion.multipliers, answer.constraints, strict=True) if c]
    terms += [(c, rf"\bigl[{latex_informations(each.gap())}\bigr]") for c, each in used]
    require_short(len(terms))
    gap = latex_informations(term.times(direction) for term in answer.relation.gap())
    yield from ["Writing each term out in entropies shows that"] * (direction > 0)
    yield display(f"{gap} = {latex_terms(terms)}")
    if expansion.vanishing:
        yield f"By the independences, {formulas(f'{{{term.latex_name()} = 0}}' for term in expansion.vanishing)}."
    if used:
        yield "By the constraints, no term in square brackets lowers the sum."
    if expansion.basic:
        yield "No entropy or mutual information is negative, so neither is the sum."


def _not_shannon(h: Polymatroid, is_conditional: bool) -> Iterator[str]:
    columns = [(latex_set(subset), latex_number(value)) for subset, value in h.items() if subset]
    if len(columns) <= _MOST_VALUES:
        yield from ("Put this set function $h$ in place of the entropy:", *table(["S", "h(S)"], columns))
    else:
        yield f"The certificate gives a set function $h$, by its {len(columns)} values. Put it in place of the entropy."
    yield r"A finite check shows that $H(A \mid C) \geq 0$ and $I(A;B \mid C) \geq 0$ still hold for all sets,"
    yield f"{'as do the conditions, ' * is_conditional}while the claimed relation fails."
    yield "So no sum of basic inequalities proves it. It may yet hold for every distribution."


def obstruction(why: Obstruction) -> Iterator[str]:
    """Argue on the margin, which is all that a function of these vertices sees."""
    margin, name = why.margin, "u"
    if why.vertices != set(why.graph.vertices):
        name = "u_W"
        yield f"Let $W = {latex_set(why.vertices)}$. A set function that depends only on $A \\cap W$"
        yield r"has the same product with $u$ as with its margin $u_W = \sum_A u(A)\, \delta_{A \cap W}$."
    yield "The head formula gives"
    yield display(f"{name} = {deltas(margin)}")
    if why.witness:
        yield from sums.vanishing(why.witness, why.statement) if why.statement else sums.negative(why.witness, margin)
    if example := why.distribution:
        yield from described(example, why.graph.vertices)
        yield r"Its multi-information $m(A) = \sum_{v \in A} H(v) - H(A)$ is supermodular,"
        yield r"so $\langle m, w \rangle \geq 0$ for every structural $w$."
        yield rf"Here $\langle m, u \rangle = -\sum_A {name}(A)\, H(A)$."
        yield from _tally(example, margin, name)
        if why.statement:
            yield f"Yet {statements([why.statement])} is an m-separation in $G$, and its imset $t$ has"
            yield from (rf"$\langle m, t \rangle = {_information_in(example, why.statement)}$.", sums.NEVER_STRUCTURAL)
        else:
            yield "That is negative, so $u$ is not structural."


def _tally(example: Example, margin: Imset, name: str) -> Iterator[str]:
    """Collect the sets by their entropies. Those of a code are whole numbers of symbols."""
    if isinstance(example, ProbabilityTable):
        yield rf"In bits, $\langle m, u \rangle {_bits(example.pair(margin))}$."
        return
    ranked: dict[int, list[tuple[list[Vertex], int]]] = defaultdict(list)
    for labels, value in margin.ordered_items():
        ranked[example.rank(labels)].append((labels, value))
    ranked.pop(0, None)
    unit = "bits" if example.modulus == 2 else f"units of $\\log {example.modulus}$"
    totals = {rank: sum(value for _, value in ranked[rank]) for rank in sorted(ranked)}
    commonest = max(totals, key=lambda rank: len(ranked[rank]))
    if len(totals) == 1:
        yield f"Every non-empty set of ${name}$ has the entropy {commonest}, in {unit},"
        yield f"and the values of ${name}$ on those add up to ${totals[commonest]}$."
        yield rf"So $\langle m, u \rangle = {-commonest * totals[commonest]}$."
        return
    yield f"Collect the non-empty sets of ${name}$ by their entropy, in {unit}:"
    rows = (
        (rank, "all the others" if rank == commonest else [labels for labels, _ in ranked[rank]], total)
        for rank, total in totals.items()
    )
    yield from tally(("$H(A)$", "the sets $A$", rf"$\sum {name}(A)$"), rows)
    product = -sum(rank * total for rank, total in totals.items())
    terms = ((-total, r" \cdot " * (abs(total) != 1) + str(rank)) for rank, total in totals.items() if total)
    worked = signed_sum(terms, minus="-")
    yield rf"So $\langle m, u \rangle = {' = '.join(dict.fromkeys([worked, numeral(product)]))}$."
