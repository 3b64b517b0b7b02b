"""The definitions, word for word and slow, to test the fast code against. Some are the checker's."""

from itertools import chain, combinations

from imsets import CI, Imset
from imsets.checker import algebra, graphs


def plain(graph):
    return graphs.Graph(graph.vertices, graph.directed, graph.bidirected)


def labelled(model):
    return {CI({a}, {b}, given) for (a, b), given in model}


def subsets(items):
    items = list(items)
    return [frozenset(c) for c in chain.from_iterable(combinations(items, k) for k in range(len(items) + 1))]


def ancestors(graph, vertices):
    return graphs.ancestors(plain(graph), frozenset(vertices))


def district(graph, vertex, within):
    return graphs.district(plain(graph), vertex, frozenset(within))


def barren(graph, vertices):
    return graphs.barren(plain(graph), frozenset(vertices))


def heads(graph):
    """Return each head's tail."""
    tails = {}
    for head in subsets(graph.vertices)[1:]:
        component = district(graph, next(iter(head)), ancestors(graph, head))
        if barren(graph, head) == head and head <= component:
            tails[head] = (component | {a for a, b in graph.directed if b in component}) - head
    return tails


def parametrizing_sets(graph):
    return {head | part for head, tail in heads(graph).items() for part in subsets(tail)}


def m_separated(graph, left, right, given):
    """No path has all its colliders in an(given) and all its other inner vertices outside `given`."""
    steps = [(a, False, True, b) for a, b in graph.directed] + [(a, True, True, b) for a, b in graph.bidirected]
    steps += [(b, at_b, at_a, a) for a, at_a, at_b, b in steps]
    opened = ancestors(graph, given)

    def connects(path, arrowhead):
        v = path[-1]
        return v in right or any(
            connects([*path, b], at_b)
            for a, at_a, at_b, b in steps
            if a == v and b not in path and (len(path) == 1 or (v in opened if arrowhead and at_a else v not in given))
        )

    return not any(connects([a], False) for a in left)


def elementary_statements(vertices):
    return [CI({a}, {b}, c) for a, b in combinations(vertices, 2) for c in subsets(set(vertices) - {a, b})]


def m_separations(graph):
    return labelled(graphs.m_separations(plain(graph)))


def to_characteristic(u):
    sets = subsets(u.vertices)
    return Imset({a: 1 - sum(u[b] for b in sets if a <= b) for a in sets}, u.vertices)


def from_characteristic(c):
    sets = subsets(c.vertices)
    return Imset({a: sum((-1) ** len(b - a) * (1 - c[b]) for b in sets if a <= b) for a in sets}, c.vertices)


def head_formula(graph):
    terms = [(w | tail, -((-1) ** len(head - w))) for head, tail in heads(graph).items() for w in subsets(head)]
    return Imset([(graph.vertices, 1), ((), -1), *terms], graph.vertices)


def semigraphoid_closure(statements, vertices):
    read = (algebra.Statement(t.left, t.right, t.given) for t in statements)
    return labelled(algebra.semigraphoid_closure(read, frozenset(vertices)))
