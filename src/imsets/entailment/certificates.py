"""Certificates about all discrete distributions. The checker says what each must satisfy."""

from fractions import Fraction
from typing import ClassVar

import attrs

from imsets.algebra.certificate import Certificate
from imsets.algebra.codes import LinearCode
from imsets.algebra.derivation import Derivation
from imsets.algebra.distribution import ProbabilityTable
from imsets.algebra.labels import Ground, Vertex, as_set
from imsets.algebra.relations import Information, Relation, as_sets
from imsets.algebra.statement import CI
from imsets.bits.sets import members
from imsets.cone.certificates import Implication
from imsets.cone.witnesses import Witness
from imsets.errors import UndecidedError

Example = ProbabilityTable | LinearCode


@attrs.frozen
class IngletonRule(Certificate):
    """A use of one of Studený's 19 rules, on four sets of `variables`, with `given` added to every condition."""

    premises: tuple[CI, ...] = attrs.field(converter=tuple[CI, ...])
    conclusion: CI
    variables: tuple[frozenset[Vertex], ...] = attrs.field(converter=as_sets)
    given: frozenset[Vertex] = attrs.field(converter=as_set, default=())
    holds: ClassVar[bool] = True

    @property
    def claim(self) -> str:
        return f"the premises imply {self.conclusion} in every discrete distribution"

    @property
    def rests_on(self) -> tuple[str, ...]:
        from imsets.checker.entailments import STUDENY

        return (STUDENY,)


@attrs.frozen
class Entailment(Certificate):
    """Whether the `conclusion` holds in every discrete distribution that obeys the `premises`.

    A yes has `steps`, each of which uses premises and earlier conclusions. A no has a `distribution`.
    """

    premises: tuple[CI, ...] = attrs.field(converter=tuple[CI, ...])
    conclusion: CI
    steps: tuple[Implication | IngletonRule, ...] = attrs.field(
        converter=tuple[Implication | IngletonRule, ...], default=()
    )
    distribution: Example | None = None

    @property
    def holds(self) -> bool:
        return self.distribution is None

    @property
    def claim(self) -> str:
        if self.holds:
            return f"the premises imply {self.conclusion}"
        return f"the premises do not imply {self.conclusion}"

    @property
    def rests_on(self) -> tuple[str, ...]:
        return tuple({theorem for step in self.steps for theorem in step.rests_on})


@attrs.frozen
class Expansion:
    """The gap of a relation as a sum, no part of which can be negative.

    The `basic` terms are entropies, mutual informations and constants. Those that are `vanishing` are the mutual
    informations of independences. The gap of each constraint comes with one of the `multipliers`.
    """

    basic: tuple[Information, ...] = attrs.field(converter=tuple[Information, ...])
    vanishing: tuple[Information, ...] = attrs.field(converter=tuple[Information, ...], default=())
    multipliers: tuple[Fraction, ...] = attrs.field(converter=tuple[Fraction, ...], default=())


@attrs.frozen
class Polymatroid:
    """A set function that obeys every basic inequality, as entropies do: the `table`, in which `unit` is one bit."""

    table: Witness
    unit: int = 1

    def items(self) -> list[tuple[list[Vertex], Fraction]]:
        """Return each set with its value in bits, smallest first."""
        ground, values = Ground(self.table.vertices), self.table.values
        masks = sorted(range(len(values)), key=lambda mask: (mask.bit_count(), members(mask)))
        return [(ground.ordered(mask), Fraction(values[mask], self.unit)) for mask in masks]


@attrs.frozen
class Inequality(Certificate):
    """Whether a `relation` holds in every discrete distribution that obeys the `independences` and the `constraints`.

    A yes has `expansions`: one for an inequality, and one each way for an identity. Its `lemmas` derive any further
    independences that they use. A no has a `distribution`. Otherwise `holds` is None, and a `polymatroid` shows that
    the relation is not of Shannon type.
    """

    relation: Relation
    independences: tuple[CI, ...] = attrs.field(converter=tuple[CI, ...])
    constraints: tuple[Relation, ...] = attrs.field(converter=tuple[Relation, ...])
    lemmas: tuple[Derivation, ...] = attrs.field(converter=tuple[Derivation, ...], default=())
    expansions: tuple[Expansion, ...] = attrs.field(converter=tuple[Expansion, ...], default=())
    distribution: Example | None = None
    polymatroid: Polymatroid | None = None

    @property
    def holds(self) -> bool | None:
        return False if self.distribution else None if self.polymatroid else True

    @property
    def given(self) -> tuple[CI | Relation, ...]:
        """The independences, and then the constraints."""
        return self.independences + self.constraints

    @property
    def claim(self) -> str:
        verdict = {True: "holds", False: "is false", None: "is not of Shannon type"}[self.holds]
        return f"{self.relation} {verdict}" + " under the conditions" * bool(self.given)

    def __bool__(self) -> bool:
        if self.holds is None:
            raise UndecidedError(f"open: {self.claim}, and no counterexample was found; its `holds` is None")
        return self.holds
