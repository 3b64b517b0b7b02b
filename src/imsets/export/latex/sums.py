"""The arguments about an imset u: sums for a yes, and supermodular functions for a no."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Vertex, latex_label, latex_set, natural, numeral, signed_sum
from imsets.algebra.statement import CI, Term
from imsets.bits.models import chain
from imsets.cone.certificates import Cases, Contradiction, Implication, NotRepresented, NotStructural, Represents, Sum
from imsets.cone.witnesses import AnyWitness, SparseWitness
from imsets.entailment.witnesses import smallest_witness
from imsets.export.latex.typeset import IMSET_OF, deltas, display, formulas, semi_elementaries, statements, tally
from imsets.markov.certificates import AbridgedSum

NEVER_STRUCTURAL = r"So $\langle m, k u - t \rangle < 0$ for every $k$, and $k u - t$ is never structural."

_READABLE_TERMS = 100
"""A witness with more terms than this is left to the certificate."""
_SMALL_ENTRY = 9
_LISTED_CASES = 12


def multiple(multiplier: int) -> str:
    return signed_sum([(multiplier, "u")])


def named(imset: Imset) -> Iterator[str]:
    yield from ("Here", display(f"u = {deltas(imset)}"))


def summed(total: Sum) -> Iterator[str]:
    yield IMSET_OF
    if isinstance(total, AbridgedSum):
        yield "Let $r$ be the sum of the imsets of the graph's refined Markov property."
        yield "Comparing coefficients shows that"
        changes = f" + {semi_elementaries(total.changes)}".replace("+ -", "- ") * bool(total.changes)
        yield display(f"{multiple(total.multiplier)} = {signed_sum([(total.multiplier, 'r')])}{changes}")
        if any(term.coefficient < 0 for term in total.changes):
            yield "Each negative term cancels against one of $r$."
    else:
        yield "Comparing coefficients shows that"
        yield display(f"{multiple(total.multiplier)} = {semi_elementaries(total.terms)}")
    yield "So $u$ is structural, and represents each statement in this sum."


def represented(proof: Represents) -> Iterator[str]:
    yield from (IMSET_OF, "Comparing coefficients shows that")
    yield display(f"{multiple(proof.multiplier)} = {semi_elementaries([Term(1, proof.statement), *proof.terms])}")
    yield f"Taking the first term away leaves a structural imset, so $u$ represents ${proof.statement.to_latex()}$."


def _tidied(proof: NotStructural | NotRepresented) -> AnyWitness:
    """Trade a witness with large entries for a small one, if the checker accepts that."""
    y = proof.witness.coefficients
    if all(abs(value) <= _SMALL_ENTRY for value in y.bits.values()) or any(mask.bit_count() < 2 for mask in y.bits):
        return proof.witness
    goal = None
    if isinstance(proof, NotRepresented):
        t = proof.statement
        links = chain(*(y.ground.mask(side.intersection(y.vertices)) for side in (t.left, t.right, t.given)))
        goal = next(
            link
            for link in links
            if sum(c for s, c in y.bits.items() if s & link.top == s and s & link.pair == link.pair)
        )
    small = smallest_witness(proof.imset.to_bits(y.ground), len(y.vertices), goal, known=dict(y.bits))
    witness = SparseWitness(Imset.from_bits(y.ground, small))
    attrs.evolve(proof, witness=witness).verify()
    return witness


def defined(witness: AnyWitness) -> Iterator[str]:
    y = witness.coefficients
    if len(y) > _READABLE_TERMS:
        yield rf"Let $m(A) = \sum_{{S \subseteq A}} y(S)$, with the {len(y)} integers $y(S)$ of the certificate."
    else:
        yield from (r"Let $m(A) = \sum_{S \subseteq A} y(S)$, where", display(f"y = {deltas(y)}"))
    yield r"A finite check shows that $m$ is supermodular: $\langle m, v \rangle \geq 0$ for every elementary $v$,"
    yield "and so for every structural $v$."


def negative(witness: AnyWitness, imset: Imset) -> Iterator[str]:
    """Work out ⟨m, u⟩ from the sets on which neither factor is 0."""
    y, margin = witness.coefficients, imset.margin(witness.vertices).items()
    yield from defined(witness)
    product = rf"\langle m, u \rangle = {numeral(witness.pair(imset))} < 0"
    if len(y) <= _READABLE_TERMS:
        having: dict[int, list[list[Vertex]]] = defaultdict(list)
        for labels, value in y.ordered_items():
            having[value * sum(c for top, c in margin if top.issuperset(labels))].append(labels)
        rows = [(value, sets, value * len(sets)) for value, sets in sorted(having.items(), reverse=True) if value]
        yield r"But $\langle m, u \rangle = \sum_S y(S)\, n(S)$, where $n(S) = \sum_{A \supseteq S} u(A)$."
        yield from ("These terms are not 0:", *tally((r"$y(S)\, n(S)$", "the sets $S$", "in all"), rows))
    yield f"So ${product}$, and $u$ is not structural."


def not_structural(proof: NotStructural) -> Iterator[str]:
    return negative(_tidied(proof), proof.imset)


def vanishing(witness: AnyWitness, statement: CI) -> Iterator[str]:
    yield from defined(witness)
    yield rf"Now $\langle m, u \rangle = 0$, while $\langle m, t \rangle = {numeral(witness.pair(statement.imset()))}$"
    yield from (f"for the imset $t$ of {statements([statement])}.", NEVER_STRUCTURAL)


def not_represented(proof: NotRepresented) -> Iterator[str]:
    return vanishing(_tidied(proof), proof.statement)


def balance(proof: Implication) -> tuple[list[Term], list[Term]]:
    """Return the premises, and the conclusion with the other terms. The two have one sum."""
    identity = proof.certificate
    assert isinstance(identity, Represents)
    total = Counter[CI]()
    for premise in proof.premises:
        total[premise] += identity.multiplier
    for term in identity.terms:
        total[term.statement] -= term.coefficient
    left, right = ([Term(count, statement) for statement, count in side.items()] for side in (+total, -total))
    return left, [Term(1, identity.statement), *right]


def no_whole_sum(cases: Cases | Contradiction | None) -> Iterator[str]:
    if cases is None:
        yield "An exhaustive search by computer, not shown here, finds no such sum for $u$ itself."
        return
    leaves = list(_leaves(cases, []))
    yield from ("", "Suppose that $u$ itself is a sum of elementary imsets. Let $N(a, b \\mid K)$ count its terms")
    yield r"$a \perp\!\!\!\perp b \mid C$ with $C \supseteq K$. For a set function $m(A) = \sum_{S \subseteq A} y(S)$,"
    yield r"the product $\langle m, u \rangle$ is a sum over the terms too. Add multiples of some counts to it."
    yield "In each case, a finite check shows that no term then contributes less than 0. Yet the total is negative."
    if len(leaves) > _LISTED_CASES or any(len(leaf.witness.coefficients) > _READABLE_TERMS for _, leaf in leaves):
        yield f"The certificate lists the {len(leaves)} cases, each with its $y$ and its multiples."
        return
    yield r"\begin{enumerate}"
    for bounds, leaf in leaves:
        conditions = [rf"{{{count} \{'leq' if sign > 0 else 'geq'} {sign * most}}}" for count, sign, most in bounds]
        weighed = [
            (weight * sign, rf"\,{count}")
            for (count, sign, _), weight in zip(bounds, leaf.weights, strict=True)
            if weight
        ]
        total = signed_sum([(1, r"\langle m, u \rangle"), *weighed], minus="-")
        yield rf"\item {'If ' + formulas(conditions) + ', then' if bounds else 'We have'} ${total} < 0$ for"
        yield display(f"y = {deltas(leaf.witness.coefficients)}")
    yield r"\end{enumerate}"


Bound = tuple[str, int, int]
"""(N, σ, r) says that σ·N ≤ r."""


def _leaves(tree: Cases | Contradiction, bounds: list[Bound]) -> Iterator[tuple[list[Bound], Contradiction]]:
    if isinstance(tree, Contradiction):
        yield bounds, tree
        return
    t = tree.statement
    pair, given = (", ".join(map(latex_label, natural(side))) for side in (t.left | t.right, t.given))
    count = rf"N({pair} \mid {given or latex_set(())})"
    yield from _leaves(tree.at_most, [*bounds, (count, 1, tree.count)])
    yield from _leaves(tree.more, [*bounds, (count, -1, -tree.count - 1)])
