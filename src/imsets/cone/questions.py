"""Questions about any imset. Each has a `certify_` twin that returns the proof, for yes and for no.

Every sum and witness is confirmed in integers before it is returned. When `time_limit` seconds pass first,
`UndecidedError` is raised.
"""

from collections.abc import Iterable
from contextlib import suppress

from imsets.algebra.imset import Imset, as_imset
from imsets.algebra.semigraphoid import derive
from imsets.algebra.statement import CI, Term, as_statement, read_statement, read_statements, sum_of
from imsets.bits import models
from imsets.cone.blocks import Blocks
from imsets.cone.cases import Branch, Leaf
from imsets.cone.certificates import (
    Cases,
    Contradiction,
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
from imsets.cone.face import whole_model
from imsets.cone.multiples import Multiple
from imsets.cone.program import Refutation
from imsets.cone.search import Search
from imsets.cone.sums import as_identity
from imsets.cone.windows import Loss
from imsets.errors import InputError, LimitError
from imsets.runtime.limits import MAX_CONE_VERTICES, Deadline, require_items, require_vertices

# Above this, a semi-graphoid derivation is worth trying before the cone.
_FEW_VERTICES = 8


def _not_structural(imset: Imset, blocks: Blocks, refutation: Refutation) -> NotStructural:
    return confirmed(NotStructural(imset, blocks.witness(refutation.y)))


def certify_structural(imset: Imset, *, time_limit: float | None = None) -> Structural | NotStructural:
    """Return a sum of semi-elementary imsets for a multiple of u, or a supermodular function that is negative on u."""
    with Deadline(time_limit):
        blocks = Blocks.of(as_imset(imset))
        found = Search(blocks).locate()
        return blocks.certificate(found) if isinstance(found, Multiple) else _not_structural(imset, blocks, found)


def certify_combinatorial(
    imset: Imset, *, time_limit: float | None = None
) -> Structural | NotCombinatorial | NotStructural:
    """Return a sum for u itself, whose multiplier is 1, or the reason why there is none."""
    with Deadline(time_limit):
        search = Search(blocks := Blocks.of(as_imset(imset)))
        found = search.locate()
        if isinstance(found, Refutation):
            return _not_structural(imset, blocks, found)
        structural = blocks.certificate(found)
        if structural.multiplier == 1:
            return structural
        whole = search.whole_sum(found)
        if isinstance(whole, Multiple):
            return blocks.certificate(whole)
        return NotCombinatorial(structural, _labelled(whole, blocks))


def _labelled(tree: Branch | Leaf, blocks: Blocks) -> Cases | Contradiction:
    if isinstance(tree, Leaf):
        return Contradiction(blocks.sparse(tree.refutation.y), tree.weights)
    counted = CI.from_bits(blocks.ground, *models.triple_of(tree.counted))
    return Cases(counted, tree.most, _labelled(tree.at_most, blocks), _labelled(tree.more, blocks))


def certify_represents(
    imset: Imset, statement: CI, *, time_limit: float | None = None
) -> Represents | NotRepresented | NotStructural:
    """Return a sum for k·u − u_t, or a supermodular function that is zero on u and positive on u_t."""
    with Deadline(time_limit):
        wanted = as_statement(statement).imset()
        search = Search(blocks := Blocks.of(as_imset(imset) + 0 * wanted, wanted))
        if isinstance(found := search.locate(), Refutation):
            return _not_structural(imset, blocks, found)
        return _represents(imset, statement, blocks, search, found)


def _represents(
    imset: Imset, statement: CI, blocks: Blocks, search: Search, found: Multiple
) -> Represents | NotRepresented:
    links = blocks.chain([statement])
    answer = search.reach(found, links)
    if isinstance(answer, Loss):
        total = blocks.certificate(found)
        structural = Structural(imset, total.multiplier, total.terms)
        return confirmed(NotRepresented(structural, statement, blocks.witness(answer.refutation.y)))
    rest = answer.without(links)
    return confirmed(Represents(imset, statement, rest.multiplier, blocks.terms(rest.weights)))


def certify_model(imset: Imset, *, time_limit: float | None = None) -> Model | NotStructural:
    """Return a sum whose semi-graphoid closure is u's model, and a witness against every other statement."""
    with Deadline(time_limit):
        blocks = _for_model(as_imset(imset))
        found = Search(blocks).locate()
        return _model(blocks, found) if isinstance(found, Multiple) else _not_structural(imset, blocks, found)


def model_from(structural: Sum, time_limit: float | None) -> Model:
    """Find the model of an imset for which a sum is known."""
    with Deadline(time_limit):
        blocks = _for_model(structural.imset)
        return _model(blocks, Multiple.of(structural.multiplier, structural.terms, blocks.ground))


def _for_model(imset: Imset) -> Blocks:
    require_vertices(len(imset.vertices), MAX_CONE_VERTICES, "listing a model", "ask represents() about each statement")
    return Blocks.singletons(imset)


def _model(blocks: Blocks, found: Multiple) -> Model:
    size = models.size_of(models.closure(found.weights, blocks.n))
    require_items(size, "statements in the model", "ask represents() about the ones that you need")
    wider, refutation = whole_model(Search(blocks).program, found)
    return confirmed(Model(blocks.certificate(wider), blocks.table(refutation.y)))


def certify_implies(
    premises: Iterable[CI | str] | str, conclusion: CI | str, *, time_limit: float | None = None
) -> Implication:
    """Prove or refute that the sum of the premises' imsets represents the conclusion."""
    with Deadline(time_limit):
        statements, conclusion = read_statements(premises), read_statement(conclusion)
        imset = sum_of(Term(1, premise) for premise in statements) + 0 * conclusion.imset()
        if len(imset.vertices) > _FEW_VERTICES:
            with suppress(LimitError):
                if derivation := derive(statements, conclusion):
                    return Implication(statements, confirmed(as_identity(derivation, imset)))
        blocks = Blocks.of(imset, conclusion.imset(), *(premise.imset() for premise in statements))
        found = Multiple(1, blocks.chain(statements))
        return Implication(statements, _represents(imset, conclusion, blocks, Search(blocks), found))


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


def implies(premises: Iterable[CI | str] | str, conclusion: CI | str, *, time_limit: float | None = None) -> bool:
    """Say whether the premises imply the conclusion by imsets. False means only "not by imsets": see `entails`.

    >>> implies(["a _||_ b | c", "a _||_ d | b, c"], "a _||_ b, d | c")
    True
    """
    return certify_implies(premises, conclusion, time_limit=time_limit).holds
