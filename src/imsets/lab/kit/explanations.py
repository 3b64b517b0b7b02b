"""Why our answer is the right one, in terms that can be checked by eye on the graph."""

from itertools import combinations, islice

from imsets.algebra.labels import Vertex, spell, spell_set
from imsets.algebra.statement import CI
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.notation import Edge, Mark
from imsets.graphs.values import ADMG, PAG

_MOST_MEMBERS = 2000


def why_separation(graph: ADMG, statement: CI) -> str:
    """Word a wrong answer on a statement."""
    given = spell_set(statement.given)
    if walk := graph.connecting_walk(statement):
        return f"it says that {statement} holds, but the walk {walk} is open given {given}"
    enough = graph.minimal_separator(statement.left, statement.right, among=statement.given)
    smaller = f", as {spell_set(enough)} alone does" if enough is not None and enough != statement.given else ""
    return f"it says that {statement} fails, but {given} blocks every path{smaller}"


def _between(graph: MarkedGraph, a: Vertex, b: Vertex) -> list[Edge]:
    edges = [edge if edge.a == a else edge.reversed() for edge in graph.edges if {edge.a, edge.b} == {a, b}]
    return sorted(edges, key=str)


def _spell_edges(edges: list[Edge]) -> str:
    return " and ".join(map(str, edges))


def why_different(graph: ADMG, ours: ADMG | PAG, theirs: MarkedGraph, *, ancestral: bool) -> str | None:
    """Word the first difference from a projection of a graph, or return None. It is a MAG or a PAG if `ancestral`."""
    right = MarkedGraph(ours.vertices, ours.marked_edges())
    if theirs == right:
        return None
    answers = f"\nreturned: {theirs}\nexpected: {right}"
    if {*theirs.vertices} != {*right.vertices}:
        return f"it has the vertices {spell_set(theirs.vertices)}, and should have {spell_set(right.vertices)}{answers}"
    a, b = next(pair for pair in combinations(right.vertices, 2) if _between(right, *pair) != _between(theirs, *pair))
    wanted, found = _between(right, a, b), _between(theirs, a, b)
    if not ancestral:
        why = _why_projected(graph, ours.vertices, next(e for e in wanted + found if (e in wanted) != (e in found)))
    elif not (wanted and found):
        why = _why_adjacent(graph, ours.vertices, a, b)
    elif len(found) > 1:
        why = "a pair has only one edge"
    else:
        edge, other = (
            (wanted[0], found[0]) if wanted[0].at_b != found[0].at_b else (wanted[0].reversed(), found[0].reversed())
        )
        why = _why_invariant(ours, edge, other.at_b) if isinstance(ours, PAG) else _why_ancestor(graph, edge)
    has = _spell_edges(found) or f"no edge between {spell(a)} and {spell(b)}"
    return f"it has {has} where there should be {_spell_edges(wanted) or 'none'}, because {why}{answers}"


def _why_projected(graph: ADMG, kept: tuple[Vertex, ...], edge: Edge) -> str:
    """An edge of a latent projection stands for a path with the same end marks, and no collider, through latents."""
    a, at_a, at_b, b = edge.reversed() if edge.at_b is Mark.TAIL else edge
    if at_b is not Mark.ARROW or at_a is Mark.CIRCLE:
        return "a latent projection has only -> and <->"
    part = graph.subgraph({*graph.vertices} - {*kept} | {a, b})
    if at_a is Mark.TAIL:
        kind = f"directed path from {spell(a)} to {spell(b)}"
        part = ADMG(part.vertices, [(tail, head) for tail, head in part.directed if head != a and tail != b])
    else:
        kind = f"path without colliders and with arrowheads at {spell(a)} and {spell(b)}"
        part = ADMG(
            part.vertices, [(tail, head) for tail, head in part.directed if tail not in (a, b)], part.bidirected
        )
    walk = part.connecting_walk({a}, {b})
    return f"of the path {walk}" if walk else f"no {kind} has only latent vertices inside"


def _why_adjacent(graph: ADMG, kept: tuple[Vertex, ...], a: Vertex, b: Vertex) -> str:
    if (separator := graph.minimal_separator({a}, {b}, among=kept)) is not None:
        return f"{CI({a}, {b}, separator)} is an m-separation"
    ancestors = graph.ancestors({a, b}) & {*kept} - {a, b}  # if any set separates them, this one does
    walk = graph.connecting_walk({a}, {b}, ancestors)
    return f"no set separates them: even given their observed ancestors {spell_set(ancestors)}, {walk} is open"


def _why_ancestor(graph: ADMG, edge: Edge) -> str:
    """Explain the mark at b in a MAG."""
    return f"{spell(edge.b)} is {'an' if edge.at_b is Mark.TAIL else 'no'} ancestor of {spell(edge.a)}"


def _why_invariant(pag: PAG, edge: Edge, wrong: Mark) -> str:
    """Explain the mark at b in a PAG, by a member that contradicts the wrong mark, or by all members."""
    members = list(islice(pag.members(), _MOST_MEMBERS + 1))
    if wrong is not Mark.CIRCLE:
        against = (mag for mag in members if ((edge.b, edge.a) in mag.directed) != (wrong is Mark.TAIL))
        if member := next(against, None):
            return f"the class has the MAG {member}"
    if edge.at_b is Mark.CIRCLE:
        return f"the MAGs of the class differ at {spell(edge.b)}"
    every = f"all {len(members):,} MAGs" if 1 < len(members) <= _MOST_MEMBERS else "every MAG"
    return f"{_why_ancestor(members[0], edge)} in {every} of the class"
