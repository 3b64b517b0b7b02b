"""What follows from some statements by the semi-graphoid rules.

A statement holds iff the elementary statements of its chain rule do. On those, the rules come down to one exchange:
a⊥b|C and a⊥c|bC give a⊥c|C and a⊥b|cC, which is a contraction followed by a decomposition or a weak union.
"""

import math
from collections.abc import Iterable
from functools import cache, reduce
from itertools import count
from operator import or_
from typing import Any

from imsets.algebra.derivation import Derivation, Proof, Rule
from imsets.algebra.labels import Ground
from imsets.algebra.statement import CI, as_statement, as_statements
from imsets.bits import models
from imsets.bits.exchanges import MAX_SPARSE_CLOSURE, Exchange, Origins, derivations, exchanged, mates
from imsets.bits.families import close, containing
from imsets.bits.models import Elementary, Triple
from imsets.bits.sets import atoms, image, members
from imsets.errors import LimitError
from imsets.runtime.limits import MAX_CONE_VERTICES, Deadline, check_time, require_items

# Up to here a breadth-first search, which gives shorter derivations, is quick.
_FEW_VERTICES = 7


def is_weaker(wanted: Triple, known: Triple) -> bool:
    """Say whether decomposition and weak union lead from one statement to another."""
    (left, right, given), (a, b, c) = wanted, known
    inside = not (left & ~a or right & ~b) or not (left & ~b or right & ~a)
    return inside and not c & ~given and not given & ~(a | b | c)


def relevant(premises: Iterable[Triple], conclusion: Triple) -> int:
    """Return the vertices that matter. One that is in no condition, and not in the conclusion, can be left out.

    The premises then give their margins by decomposition, and a distribution can keep that vertex constant.
    """
    kept, before, triples = -1, 0, list(premises)
    while kept != before:
        triples = [(a, b, c) for a, b, c in triples if a & kept and b & kept]
        kept, before = reduce(or_, (c for _, _, c in triples), sum(conclusion)), kept
    return kept


def semigraphoid_closure(statements: Iterable[CI], *, time_limit: float | None = None) -> frozenset[CI]:
    """Return the elementary statements that follow by the semi-graphoid rules.

    Any other statement follows iff all its `elementary_statements()` are among these.

    >>> print(*sorted(semigraphoid_closure([CI.parse("a _||_ b"), CI.parse("a _||_ c | b")])), sep="; ")
    a ⊥ b; a ⊥ b | c; a ⊥ c; a ⊥ c | b
    """
    with Deadline(time_limit):
        premises = as_statements(statements)
        ground = Ground({vertex for premise in premises for vertex in premise.vertices})
        triples, n = [premise.to_bits(ground) for premise in premises], len(ground)
        what, advice = "statements in the closure", "derive() the one statement that you need"
        for a, b, _ in triples:
            require_items(a.bit_count() * b.bit_count() << (a | b).bit_count() >> 2, what, advice)
        links = [link for triple in triples for link in models.chain(*triple)]
        if n <= MAX_CONE_VERTICES:
            model = models.closure(links, n)
            require_items(models.size_of(model), what, advice)
            found = models.statements_in(model, n)
        else:
            found = list(derivations(links))
        return frozenset(CI.from_bits(ground, *models.triple_of(statement)) for statement in found)


def derive(premises: Iterable[CI], conclusion: CI, *, time_limit: float | None = None) -> Derivation | None:
    """Derive the conclusion by the semi-graphoid rules, or return None if they don't give it.

    >>> print(derive([CI.parse("a _||_ b"), CI.parse("a _||_ c | b")], CI.parse("a _||_ b | c")))
    1. a ⊥ b       premise
    2. a ⊥ c | b   premise
    3. a ⊥ b, c    contraction of 1 and 2
    4. a ⊥ b | c   weak union of 3
    """
    with Deadline(time_limit):
        proof = _search(as_statements(premises), as_statement(conclusion))
        return None if proof is None else proof.derivation(conclusion)


def lemma(premises: Iterable[CI], conclusion: CI) -> Derivation | None:
    """Return a derivation that lists only the premises that it uses, for a certificate that is checked as a whole."""
    if (proof := _search(tuple(premises), conclusion)) is None:
        return None
    steps = proof.unchecked(conclusion).steps
    return Derivation(tuple(step.statement for step in steps if step.rule is Rule.PREMISE), conclusion, steps)


def _search(premises: tuple[CI, ...], conclusion: CI) -> Proof | None:
    ground = Ground({vertex for statement in (*premises, conclusion) for vertex in statement.vertices})
    proof, goal, known = Proof(ground, premises), conclusion.to_bits(ground), [t.to_bits(ground) for t in premises]
    # Vertices that always occur together act as one, so search among the blocks.
    blocks = atoms((side for triple in (*known, goal) for side in triple), relevant(known, goal))
    place = {v: 1 << position for position, block in enumerate(blocks) for v in members(block)}
    merged = [place.get(v, 0) for v in range(len(ground))]

    def links(triple: Triple) -> list[Elementary]:
        return list(models.chain(*(image(merged, side) for side in triple)))

    def whole(link: Elementary) -> Triple:
        left, right, given = (image(blocks, side) for side in models.triple_of(link))
        return left, right, given

    def from_one_premise(wanted: Triple) -> bool:
        if stronger := next((triple for triple in known if is_weaker(wanted, triple)), None):
            proof.weaken(stronger, wanted)
        return wanted in proof

    if from_one_premise(goal):
        return proof
    sources, goals = [link for triple in known for link in links(triple)], links(goal)
    search = _retraced if _FEW_VERTICES < len(blocks) <= MAX_CONE_VERTICES else derivations
    try:
        origins = search(sources, goals)
    except LimitError:
        advice = "leave out premises that play no part, or for a graph's model use derive_separation()"
        raise LimitError(f"the search passed its limit of {MAX_SPARSE_CLOSURE:,} statements; {advice}") from None
    if not all(link in origins for link in goals):
        return None
    needed, exchanges = set(goals), []
    for link, exchange in reversed(origins.items()):
        if link in needed and not from_one_premise(whole(link)) and exchange:
            lower, upper = sorted((exchange.one, exchange.mate), key=lambda premise: premise.top)
            needed.update((lower, upper))
            exchanges.append((whole(lower), whole(upper), whole(link)))
    for (x, y, given), (v, w, _), wanted in reversed(exchanges):
        a = (x | y) & (v | w)
        proof.weaken(proof.contract(a, (x | y) ^ a, (v | w) ^ a, given), wanted)
    # Undo the chain rule.
    left, right, given = goal
    rows = 0
    for a in (block for block in blocks if block & left):
        columns = 0
        for b in (block for block in blocks if block & right):
            columns = proof.contract(a, columns, b, given | rows)[1]
        rows = proof.contract(right, rows, a, given)[1]
    return proof


class _Journal(list[int]):
    """A model that remembers each value that its entries take, and when."""

    def __init__(self, size: int) -> None:
        super().__init__([0] * size)
        self.history: list[list[tuple[float, int]]] = [[] for _ in range(size)]
        self.clock = count()

    def __setitem__(self, index: Any, family: Any) -> None:
        super().__setitem__(index, family)
        self.history[index].append((next(self.clock), family))


def _retraced(premises: Iterable[Elementary], goals: Iterable[Elementary]) -> Origins:
    """Close all conditioning sets at once, and work back from the goals to the statements that came before them."""
    premises, goals = set(premises), list(goals)
    n = max(top.bit_length() for _, _, top in (*premises, *goals))
    model = _Journal(n * n)
    for a, b, top in sorted(premises):
        model[a * n + b] = model[b * n + a] = model[a * n + b] | 1 << top
    close(model, containing(n))

    @cache
    def found_at(statement: Elementary) -> float:
        a, b, top = statement
        return next((time for time, family in model.history[a * n + b] if family >> top & 1), math.inf)

    origins: Origins = {}
    pending = goals if all(found_at(goal) < math.inf for goal in goals) else []
    while pending:
        check_time()
        if (statement := pending.pop()) in premises:
            origins[statement] = None
        elif statement not in origins:
            # A step can be undone, so the premises come from exchanging the statement with the other conclusion.
            steps = (Exchange(*exchanged(statement, twin), twin) for twin in mates(statement, lambda _: range(n)))
            origins[statement] = step = min(steps, key=lambda step: max(found_at(step.one), found_at(step.mate)))
            pending += [step.one, step.mate]
    return {statement: origins[statement] for statement in sorted(origins, key=found_at)}
