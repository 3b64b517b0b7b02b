"""Does a linear inequality or identity between entropies hold in every discrete distribution?"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import ceil, gcd, lcm

import attrs

from imsets.algebra.codes import LinearCode
from imsets.algebra.derivation import Derivation
from imsets.algebra.labels import Ground, quote, spell
from imsets.algebra.logarithms import sign_of
from imsets.algebra.relations import (
    Information,
    Relation,
    Set,
    entropy_form,
    exact_value,
    information_of,
    parse_conditions,
)
from imsets.algebra.semigraphoid import lemma
from imsets.algebra.statement import CI
from imsets.bits.models import Triple, imset_of
from imsets.bits.sets import atoms, image, members
from imsets.cone.linear import dot
from imsets.cone.solver import Vector
from imsets.cone.witnesses import Witness
from imsets.entailment import violations
from imsets.entailment.certificates import Example, Expansion, Inequality, Polymatroid
from imsets.entailment.problem import Requirement, named
from imsets.entailment.shannon import BIT, Proof, Shannon
from imsets.errors import InputError
from imsets.runtime.limits import Deadline

Condition = CI | Relation | str

_MOST_COPIES = 64
_SLOW_PROGRAM = 8
"""From so many variables on, a short search for a code is quicker than the whole linear program."""


def certify_relation(
    relation: Condition, given: Sequence[Condition] = (), *, time_limit: float | None = None
) -> Inequality:
    """Prove a relation, refute it, or show that it is not of Shannon type. `symbolic.prove` is the public form."""
    with Deadline(time_limit):
        answer = _Question(_read(relation, given)).answer()
        answer.verify()
        return answer


def _read(relation: Condition, items: Sequence[Condition]) -> Inequality:
    """Return the question as a certificate with no evidence."""
    if strays := [item for item in (relation, *items) if not isinstance(item, Condition)]:
        raise InputError(f"expected a relation such as 'I(a;b) <= H(a)', or a statement, not {strays[0]!r}")
    claims = parse_conditions(relation) if isinstance(relation, str) else [relation]
    if len(claims) != 1:
        raise InputError(f"state one relation to prove, such as 'I(a;b) <= H(a)'; this has {len(claims)}")
    claim = Relation([information_of(claims[0])], "=", []) if isinstance(claims[0], CI) else claims[0]
    conditions = [each for item in items for each in (parse_conditions(item) if isinstance(item, str) else [item])]
    conditions = list(dict.fromkeys(map(_as_independence, conditions)))
    if isinstance(relation, str):
        _refuse_joined_names(
            [claim, *conditions], " ".join(item for item in (relation, *items) if isinstance(item, str))
        )
    independences = [each for each in conditions if isinstance(each, CI)]
    return Inequality(claim, independences, [each for each in conditions if isinstance(each, Relation)])


def _as_independence(condition: CI | Relation) -> CI | Relation:
    """Read I(A;B|C) = 0 as A ⊥ B | C."""
    if isinstance(condition, Relation) and len(gap := condition.gap()) == 1 and len(gap[0].parts) == 2:
        (a, b), c, factor = gap[0].parts, gap[0].given, gap[0].coefficient
        if not (a & b or (a | b) & c) and (factor < 0 or (factor and condition.sign == "=")):
            return CI(a, b, c)
    return condition


def _refuse_joined_names(statements: Iterable[CI | Relation], text: str) -> None:
    """In I(AB;C) ≥ I(A;C) + I(B;C), the writer did not mean AB to be a fourth variable."""
    names = {name for each in statements for name in each.vertices if isinstance(name, str) and name}
    for name in sorted(names):
        parts = "|".join(
            re.escape(part) for part in sorted(names, key=len, reverse=True) if part in name and part != name
        )
        if parts and not re.sub(parts, "", name) and name in text and not re.search(f"[\"'“‘]{re.escape(name)}", text):
            joined = ",".join(map(spell, re.findall(parts, name)))
            raise InputError(
                f"{spell(name)} is ambiguous: write {joined} for those variables, or {quote(name)} for a new one"
            )


class _Question:
    """The question on masks, whose bits are the blocks of variables that always occur together."""

    def __init__(self, asked: Inequality) -> None:
        self.asked, relations = asked, (asked.relation, *asked.constraints)
        self.ground = Ground({vertex for each in (asked.relation, *asked.given) for vertex in each.vertices})
        self.forms = [entropy_form(relation.gap()) for relation in relations]
        sets = [subset for form, _ in self.forms for subset in form]
        sets += [side for t in asked.independences for side in (t.left, t.right, t.given)]
        masks = [self.ground.mask(subset) for subset in sets]
        self.blocks = atoms(masks, self.ground.mask(frozenset().union(*sets)))
        self.names = [self.ground.ordered(block)[0] for block in self.blocks]
        bits = {name: 1 << place for place, name in enumerate(self.names)}
        self.mask = {subset: sum([bits.get(vertex, 0) for vertex in subset]) for subset in sets}
        self.independences = [
            (self.mask[t.left], self.mask[t.right], self.mask[t.given])
            for t in asked.independences
            if t.left and t.right
        ]
        self.targets, *others = map(self._vectors, relations, self.forms)
        self.conditions = [(place, scale, vector) for place, each in enumerate(others) for scale, vector in each]
        self.shannon = Shannon(len(self.blocks), self.independences, [vector for _, _, vector in self.conditions])

    def _vectors(self, relation: Relation, gap: tuple[dict[Set, Fraction], Fraction]) -> list[tuple[int, Vector]]:
        """Return whole multiples of the gap that are said to be 0 or more, with their factors. An identity has two."""
        form, bits = gap
        entries = [*((self.mask[subset], value) for subset, value in form.items()), (BIT, bits)]
        scale = lcm(*(value.denominator for _, value in entries))
        return [
            (factor, {key: value.numerator * (factor // value.denominator) for key, value in entries if value})
            for factor in ((scale, -scale) if relation.sign == "=" else (scale,))
        ]

    def answer(self) -> Inequality:
        """Try the cheap ways to either answer first. An identity is two inequalities."""
        n, expansions = len(self.blocks), [self._as_stated(1 if scale > 0 else -1) for scale, _ in self.targets]

        def unproved() -> list[tuple[int, Vector]]:
            return [(side, target) for side, (_, target) in enumerate(self.targets) if not expansions[side]]

        def refuted(search: violations.Search) -> Inequality | None:
            found = (each for _, target in unproved() for each in self._candidates(search, target))
            example = next(filter(self._is_counterexample, found), None)
            return attrs.evolve(self.asked, distribution=example) if example else None

        if (no := refuted(violations.simplest)) is not None:
            return no
        for side, target in unproved():
            expansions[side] = (proof := self.shannon.quickly(target)) and self._expansion(side, proof)
        if n >= _SLOW_PROGRAM and (no := refuted(violations.briefly)) is not None:
            return no
        polymatroid = None
        for side, target in unproved():
            if isinstance(found := self.shannon.completely(target), Proof):
                expansions[side] = self._expansion(side, found)
            else:
                polymatroid = self._polymatroid(found, target)
        if polymatroid is None:
            done = [expansion for expansion in expansions if expansion]
            return attrs.evolve(self.asked, expansions=done, lemmas=self._lemmas(done))
        no = refuted(violations.thoroughly)
        return attrs.evolve(self.asked, polymatroid=polymatroid) if no is None else no

    def _as_stated(self, direction: int) -> Expansion | None:
        """The gap may be a sum of basic terms as it stands, or be 0."""
        terms = [term.times(direction) for term in self.asked.relation.gap() if term.coefficient]
        if not any(self.forms[0]):
            terms = []
        is_basic = all(term.coefficient > 0 and len(term.parts) <= 2 for term in terms)
        return Expansion(terms, (), [Fraction()] * len(self.asked.constraints)) if is_basic else None

    def _candidates(self, search: violations.Search, target: Vector) -> Iterator[Example]:
        """Where the forms have constants, a code may serve only when several independent copies of it are taken."""
        n, vectors = len(self.blocks), [vector for _, _, vector in self.conditions]
        sizes = {
            ceil(abs(bits)) + more for _, bits in self.forms if bits and abs(bits) < _MOST_COPIES for more in (0, 1)
        }
        for copies in sorted({1, *sizes} if search is violations.simplest else {1}):
            for found in search(n, self._requirements(target, vectors, copies)):
                yield named(_copies(found, copies) if isinstance(found, LinearCode) else found, self.names)
        if (bits := target.get(BIT, 0)) > 0:  # outgrow the relation's own constant
            for found in search(n, self._requirements(target | {BIT: 0}, vectors, 1)):
                if isinstance(found, LinearCode):
                    excess = -sum(value * found.rank(members(mask)) for mask, value in target.items() if mask != BIT)
                    if 0 < excess > bits // _MOST_COPIES:
                        yield named(_copies(found, bits // excess + 1), self.names)

    def _requirements(self, target: Vector, conditions: Iterable[Vector], copies: int) -> list[Requirement]:
        """Ask that so many copies of a distribution are negative on the target, and meet all that is given."""

        def form(vector: Vector, factor: int) -> Vector:
            return {mask: factor * value for mask, value in vector.items() if mask != BIT}

        return [
            Requirement(form(target, -copies), target.get(BIT, 0) + 1),
            *(Requirement(imset_of([(1, triple)]), 0, one_sided=True) for triple in self.independences),
            *(Requirement.of(form(vector, copies), -vector.get(BIT, 0)) for vector in conditions),
        ]

    def _is_counterexample(self, example: Example) -> bool:
        """Confirm a proposal exactly."""
        allowed = []
        for relation, (form, bits) in zip((self.asked.relation, *self.asked.constraints), self.forms, strict=True):
            allowed.append(sign_of(exact_value(form, bits, example)) in ((0,) if relation.sign == "=" else (0, 1)))
        return not allowed[0] and all(allowed[1:]) and all(map(example.satisfies, self.asked.independences))

    def _information(self, coefficient: Fraction, basic: Triple) -> Information:
        a, b, c = (self.ground.labels(image(self.blocks, side)) for side in basic)
        return Information(coefficient, (a,) if a == b else (a, b), c)

    def _expansion(self, side: int, proof: Proof) -> Expansion:
        scale, multipliers = abs(self.targets[side][0]), [Fraction()] * len(self.asked.constraints)
        for (place, its_scale, _), multiplier in zip(self.conditions, proof.multipliers, strict=True):
            multipliers[place] += multiplier * its_scale / scale
        basic, vanishing = (
            [self._information(terms[each] / scale, each) for each in sorted(terms, key=lambda t: (t[2], t))]
            for terms in (proof.basic, proof.vanishing)
        )
        return Expansion(basic + [Information(proof.bits / scale)] * bool(proof.bits), vanishing, multipliers)

    def _lemmas(self, expansions: Sequence[Expansion]) -> Iterator[Derivation]:
        """Derive each vanishing term that is not given as it stands."""
        vanishing = (CI(t.parts[0], t.parts[1], t.given) for expansion in expansions for t in expansion.vanishing)
        for statement in dict.fromkeys(vanishing):
            if statement not in self.asked.independences:
                derivation = lemma(self.asked.independences, statement)
                assert derivation
                yield derivation

    def _polymatroid(self, h: Vector, target: Vector) -> Polymatroid:
        """If a bit counts for 0 in h, it is only a direction. Follow it from a point that meets the conditions."""
        has_constants = any(bits for _, bits in self.forms)
        if has_constants and not h[BIT]:
            if isinstance(start := self.shannon.completely({BIT: -1}), Proof):
                raise InputError("the conditions contradict each other: no distribution meets them all")
            far = max(dot(start, target), 0) // -dot(h, target) + 1
            h = {mask: start[mask] + far * value for mask, value in h.items()}
        unit, values = h[BIT] if has_constants else 0, [h[mask] for mask in range(1 << len(self.names))]
        common = gcd(unit, *values)
        return Polymatroid(Witness(self.names, [value // common for value in values]), unit // common or 1)


def _copies(code: LinearCode, copies: int) -> LinearCode:
    """Let each variable show its values in several independent draws."""
    nothing = (0,) * code.dimension
    forms = (
        [nothing * i + form + nothing * (copies - 1 - i) for i in range(copies) for form in own] for own in code.forms
    )
    return LinearCode(code.vertices, forms, code.modulus)
