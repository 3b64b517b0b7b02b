"""Questions about any imset. Each has a `certify_` twin that returns the proof, for yes and for no.

Every certificate is checked before it is returned. When `time_limit` seconds pass first, `UndecidedError` is raised.
"""

from collections.abc import Iterable
from contextlib import suppress

from imsets.algebra.imset import Imset, as_imset
from imsets.algebra.semigraphoid import derive
from imsets.algebra.statement import CI, Term, as_statement, as_statements, sum_of
from imsets.bits import models
from imsets.cone.blocks import Blocks
from imsets.cone.certificates import (
    Implication,
    Model,
    NotCombinatorial,
    NotRepresented,
    NotStructural,
    Represents,
    Structural,
    Sum,
)
from imsets.cone.confirm import confirmed
from imsets.cone.exhaustive import elementary_sum
from imsets.cone.face import Position
from imsets.cone.multiples import Multiple
from imsets.cone.sums import as_identity
from imsets.cone.witnesses import Witness
from imsets.errors import InputError, LimitError
from imsets.runtime.limits import Deadline, require_items

# Above this, a semi-graphoid derivation is worth trying before the cone.
_FEW_VERTICES = 8


def certify_structural(imset: Imset, *, time_limit: float | None = None) -> Structural | NotStructural:
    """Return a sum of semi-elementary imsets for a multiple of u, or a supermodular function that is negative on u."""
    with Deadline(time_limit):
        position = Position(Blocks.of(as_imset(imset)))
        found = position.locate()
        return position.certificate(found) if isinstance(found, Multiple) else confirmed(NotStructural(imset, found))


def certify_combinatorial(
    imset: Imset, *, time_limit: float | None = None
) -> Structural | NotCombinatorial | NotStructural:
    """Return a sum for u itself, whose multiplier is 1, or the reason why there is none."""
    with Deadline(time_limit):
        position = Position(Blocks.of(as_imset(imset)))
        found = position.locate()
        if isinstance(found, Witness):
            return confirmed(NotStructural(imset, found))
        structural = position.certificate(found if found.multiplier == 1 else position.whole_sum(found) or found)
        if structural.multiplier == 1:
            return structural
        terms = elementary_sum(imset)
        return NotCombinatorial(structural) if terms is None else confirmed(Structural(imset, 1, terms))


def certify_represents(
    imset: Imset, statement: CI, *, time_limit: float | None = None
) -> Represents | NotRepresented | NotStructural:
    """Return a sum for k·u − u_t, or a supermodular function that is zero on u and positive on u_t."""
    with Deadline(time_limit):
        wanted = as_statement(statement).imset()
        widened = as_imset(imset) + 0 * wanted
        return _represents(imset, statement, Position(Blocks.of(widened, wanted)))


def _represents(
    imset: Imset, statement: CI, position: Position, start: Multiple | None = None
) -> Represents | NotRepresented | NotStructural:
    found = start or position.locate()
    if isinstance(found, Witness):
        return confirmed(NotStructural(imset, found))
    wider, witness = position.widen(found, models.closure(position.blocks.chain(statement), position.n))
    if witness:
        structural = position.certificate(found)
        return confirmed(NotRepresented(Structural(imset, structural.multiplier, structural.terms), statement, witness))
    rest = position.without(wider, [statement])
    return confirmed(Represents(imset, statement, rest.multiplier, position.terms(rest.weights)))


def certify_model(imset: Imset, *, time_limit: float | None = None) -> Model | NotStructural:
    """Return a sum whose semi-graphoid closure is u's model, and a witness against every other statement."""
    with Deadline(time_limit):
        position = Position(Blocks.singletons(as_imset(imset)))
        found = position.locate()
        return _model(position, found) if isinstance(found, Multiple) else confirmed(NotStructural(imset, found))


def model_from(structural: Sum, time_limit: float | None) -> Model:
    """Find the model of an imset for which a sum is known."""
    with Deadline(time_limit):
        position = Position(Blocks.singletons(structural.imset))
        return _model(position, Multiple.of(structural.multiplier, structural.terms, position.blocks.ground))


def _model(position: Position, found: Multiple) -> Model:
    size = models.size_of(models.closure(found.weights, position.n))
    require_items(size, "statements in the model", "ask represents() about the ones that you need")
    wider, witness = position.widen(found)
    assert witness is not None
    return confirmed(Model(position.certificate(wider), witness))


def certify_implies(premises: Iterable[CI], conclusion: CI, *, time_limit: float | None = None) -> Implication:
    """Prove or refute that the sum of the premises' imsets represents the conclusion."""
    with Deadline(time_limit):
        statements = as_statements(premises)
        terms = [Term(1, premise) for premise in statements]
        imset = sum_of(terms) + 0 * as_statement(conclusion).imset()
        if len(imset.vertices) > _FEW_VERTICES:
            with suppress(LimitError):
                if derivation := derive(statements, conclusion):
                    return Implication(statements, confirmed(as_identity(derivation, imset)))
        position = Position(Blocks.of(imset, conclusion.imset(), *(premise.imset() for premise in statements)))
        proof = _represents(imset, conclusion, position, Multiple.of(1, terms, position.blocks.ground))
        assert not isinstance(proof, NotStructural)
        return Implication(statements, proof)


def is_structural(imset: Imset, *, time_limit: float | None = None) -> bool:
    """Say whether k·u is a sum of elementary imsets for some k ≥ 1.

    >>> u = CI({1}, {2}).imset()
    >>> is_structural(u), is_structural(-u)
    (True, False)
    """
    return certify_structural(imset, time_limit=time_limit).holds


def is_combinatorial(imset: Imset, *, time_limit: float | None = None) -> bool:
    """Say whether u itself is a sum of elementary imsets."""
    return certify_combinatorial(imset, time_limit=time_limit).holds


def represents(imset: Imset, statement: CI, *, time_limit: float | None = None) -> bool:
    """Say whether k·u − u_t is structural for some k. An imset that is not structural represents nothing.

    >>> u = CI({1}, {2, 3}).imset()
    >>> represents(u, CI({1}, {2}, {3})), represents(u, CI({2}, {3}))
    (True, False)
    """
    return certify_represents(imset, statement, time_limit=time_limit).holds


def independence_model(imset: Imset, *, time_limit: float | None = None) -> frozenset[CI]:
    """Return the elementary statements that a structural imset represents.

    >>> print(*sorted(independence_model(CI({1}, {2, 3}).imset())), sep="; ")
    1 ⊥ 2; 1 ⊥ 2 | 3; 1 ⊥ 3; 1 ⊥ 3 | 2
    """
    model = certify_model(imset, time_limit=time_limit)
    if isinstance(model, NotStructural):
        raise InputError("the imset is not structural, so it has no independence model")
    return model.statements()


def implies(premises: Iterable[CI], conclusion: CI, *, time_limit: float | None = None) -> bool:
    """Say whether the premises imply the conclusion by imsets. False means only "not by imsets".

    >>> implies([CI.parse("a _||_ b | c"), CI.parse("a _||_ d | b, c")], CI.parse("a _||_ b, d | c"))
    True
    """
    return certify_implies(premises, conclusion, time_limit=time_limit).holds
