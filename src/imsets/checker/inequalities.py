"""Linear inequalities between entropies, in bits.

H(A|C) and I(A;B|C) are never negative, by Jensen's inequality. These are the *basic* inequalities. A set function h
with h(∅) = 0 that obeys them all is a *polymatroid*.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from .algebra import Statement, Table
from .basics import EMPTY, Claim, Set, TooLarge, require, spell, tick
from .derivations import Derivation
from .distributions import Distribution, entropy_sign, satisfies

Form = dict[Set, Fraction]
"""The coefficient of each H(S). Since H(∅) = 0, the place of ∅ is free to hold the constant."""


@dataclass(frozen=True)
class Information:
    """A multiple of H(A|C) for one part, of I(A;B|C) for two, and so on. With no part, it is a constant."""

    coefficient: Fraction
    parts: tuple[Set, ...]
    given: Set

    def __str__(self) -> str:
        inside = f"{'; '.join(map(spell, self.parts))} | {spell(self.given)}"
        return f"{self.coefficient}" + f" {'H' if len(self.parts) == 1 else 'I'}({inside})" * bool(self.parts)

    def entropies(self) -> list[tuple[Set, Fraction]]:
        """I(A₁;…;Aₖ|C) = −Σ_T (−1)^|T| H(C ∪ A_T), over the subsets T of 1..k."""
        require(len(self.parts) <= 16, "a mutual information has more than 16 parts", TooLarge)
        terms = [(self.given, -self.coefficient)]
        for part in self.parts:
            terms += [(subset | part, -c) for subset, c in terms]
        return [(subset, c) for subset, c in terms if subset] if self.parts else [(EMPTY, self.coefficient)]


def form_of(sums: Iterable[tuple[Fraction | int, Iterable[Information]]]) -> Form:
    """Add up multiples of sums of informations."""
    form: Form = defaultdict(Fraction)
    for factor, terms in sums:
        tick()
        for subset, c in (entry for term in terms for entry in term.entropies()) if factor else ():
            form[subset] += factor * c
    return {subset: c for subset, c in form.items() if c}


@dataclass(frozen=True)
class Relation:
    left: tuple[Information, ...]
    sign: Literal["<=", ">=", "="]
    right: tuple[Information, ...]

    def __str__(self) -> str:
        return f" {self.sign} ".join(" + ".join(map(str, side)) or "0" for side in (self.left, self.right))

    def gap(self, factor: Fraction | int = 1) -> list[tuple[Fraction | int, tuple[Information, ...]]]:
        """Return a multiple of the difference that is said to be 0 or more, or to be 0."""
        factor = -factor if self.sign == "<=" else factor
        return [(factor, self.left), (-factor, self.right)]

    def allows(self, gap: Fraction | int) -> bool:
        return gap == 0 if self.sign == "=" else gap >= 0

    def holds_in(self, p: Distribution) -> bool:
        form = form_of(self.gap())
        return self.allows(entropy_sign(p, form.items(), bits=form.get(EMPTY, 0)))


@dataclass(frozen=True)
class Expansion:
    """A gap as a sum of `basic` terms, of terms that are `vanishing`, and of multiples of the constraints' gaps."""

    basic: tuple[Information, ...]
    vanishing: tuple[Information, ...]
    multipliers: tuple[Fraction, ...]


@dataclass(frozen=True)
class Polymatroid:
    """The function h = `table` / `unit`."""

    table: Table
    unit: int

    def check(self) -> None:
        h, vertices = self.table.m, frozenset(self.table.vertices)
        require(self.unit > 0 and h[EMPTY] == 0, "the polymatroid needs a positive unit, and 0 at the empty set")
        require(all(h[vertices - {v}] <= h[vertices] for v in vertices), "the polymatroid has some H(A|C) < 0")
        require(all(product <= 0 for _, product in self.table.products()), "the polymatroid has some I(A;B|C) < 0")

    def obeys(self, relation: Relation) -> bool:
        terms = form_of(relation.gap()).items()
        return relation.allows(sum(c * (self.table.pair([(s, 1)]) if s else self.unit) for s, c in terms))


@dataclass(frozen=True)
class Inequality(Claim):
    """A relation under some independences and constraints, with one of three kinds of evidence.

    `expansions` prove it: one for an inequality, and one each way for an identity. A `distribution` refutes it. A
    `polymatroid` shows that it is not of Shannon type: the basic inequalities don't prove it.
    """

    relation: Relation
    independences: tuple[Statement, ...]
    constraints: tuple[Relation, ...]
    lemmas: tuple[Derivation, ...] = ()
    expansions: tuple[Expansion, ...] = ()
    distribution: Distribution | None = None
    polymatroid: Polymatroid | None = None

    def __str__(self) -> str:
        verdict = {True: "holds", False: "fails", None: "is not of Shannon type"}[self.holds]
        return f"given [{'; '.join(map(str, self.independences + self.constraints))}], {self.relation} {verdict}"

    @property
    def holds(self) -> bool | None:  # type: ignore[override]
        return False if self.distribution else None if self.polymatroid else True

    def check(self) -> None:
        evidence = [self.expansions, self.distribution, self.polymatroid]
        require(sum(map(bool, evidence)) == 1, "it needs expansions, a distribution or a polymatroid, and only one")
        known = {statement.readings() for statement in self.independences}
        for lemma in self.lemmas:
            require(all(t.readings() in known for t in lemma.premises), "a lemma uses what is not given")
            lemma.check()
            known.add(lemma.conclusion.readings())
        if p := self.distribution:
            require(all(satisfies(p, t) for t in self.independences), "the distribution breaks an independence")
            require(all(each.holds_in(p) for each in self.constraints), "the distribution breaks a constraint")
            require(not self.relation.holds_in(p), "the distribution obeys the relation")
        elif h := self.polymatroid:
            h.check()
            require(not any(h.table.pair(t.imset()) for t in self.independences), "it breaks an independence")
            require(all(map(h.obeys, self.constraints)), "the polymatroid breaks a constraint")
            require(not h.obeys(self.relation), "the polymatroid obeys the relation")
        else:
            directions = (1, -1) if self.relation.sign == "=" else (1,)
            require(len(self.expansions) == len(directions), "an inequality needs one expansion, and an identity two")
            for direction, expansion in zip(directions, self.expansions, strict=True):
                self.check_expansion(direction, expansion, {reading for each in known for reading in each})

    def check_expansion(self, direction: int, expansion: Expansion, known: set[tuple[Set, Set, Set]]) -> None:
        require(all(t.coefficient > 0 and len(t.parts) <= 2 for t in expansion.basic), "a term is not basic")
        require(all((*t.parts, t.given) in known for t in expansion.vanishing), "a term is not known to vanish")
        require(len(expansion.multipliers) == len(self.constraints), "each constraint needs a multiplier")
        used = list(zip(expansion.multipliers, self.constraints, strict=True))
        require(all(c >= 0 or each.sign == "=" for c, each in used), "an inequality has a negative multiplier")
        total = [(1, expansion.basic + expansion.vanishing), *(part for c, each in used for part in each.gap(c))]
        require(not form_of([*total, *self.relation.gap(-direction)]), "the terms do not add up to the gap")
