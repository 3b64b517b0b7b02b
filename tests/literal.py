"""The definitions, word for word and slow, to test the fast code against."""

from itertools import chain, combinations, permutations

from imsets import CI, Imset


def subsets(items):
    items = list(items)
    return [frozenset(c) for c in chain.from_iterable(combinations(items, k) for k in range(len(items) + 1))]


def closed(start, pairs):
    found = set(start)
    while more := {b for a, b in pairs if a in found} - found:
        found |= more
    return frozenset(found)


def ancestors(graph, vertices):
    return closed(vertices, [(b, a) for a, b in graph.directed])


def district(graph, vertex, within):
    arcs = [(a, b) for a, b in graph.bidirected if a in within and b in within]
    return closed({vertex}, arcs + [(b, a) for a, b in arcs])


def barren(graph, vertices):
    return frozenset(v for v in vertices if not any(v in ancestors(graph, {w}) for w in vertices if w != v))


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
    return {t for t in elementary_statements(graph.vertices) if m_separated(graph, t.left, t.right, t.given)}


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
    model = set(statements)
    rules = [
        ({CI({a}, {b}, given), CI({a}, {c}, given | {b})}, {CI({a}, {c}, given), CI({a}, {b}, given | {c})})
        for a, b, c in permutations(vertices, 3)
        for given in subsets(set(vertices) - {a, b, c})
    ]
    while more := {t for premises, conclusions in rules if premises <= model for t in conclusions} - model:
        model |= more
    return model
