"""The imset score: −2N (H_V + ⟨m, u⟩) − penalty · k log N, for N rows and k parameters. Higher is better.

In category (i), u is the standard imset u_G, and H_V + ⟨m, u_G⟩ is a sum over the heads of G, so no model is fitted.
Outside it ⟨m, u_G⟩ can vanish, or be negative, on data that contradicts the graph, so the refined imset is used there.
"""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any, Literal

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Vertex, natural, preview, spell
from imsets.algebra.statement import CI
from imsets.errors import InputError, LimitError, UnfinishedError
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.learning.information import MAX_ENTROPIES
from imsets.learning.margins import Margins
from imsets.learning.pairwise import pairwise_triples
from imsets.learning.tables.table import ColumnKind, position_of
from imsets.learning.treatment.choice import Chosen, Kind, choose
from imsets.learning.treatment.sample import treat
from imsets.markov.certificates import Category
from imsets.markov.classify import classify
from imsets.markov.properties import refined_imset, refined_markov_property
from imsets.markov.standard import standard_imset
from imsets.runtime.limits import require_items

Formula = Literal["standard", "refined", "pairwise"]

MAX_REFINED_HEADS = 2**14
SECONDS_TO_CLASSIFY = 10
"""A graph whose category is not known by then is scored as if it were outside (i)."""


def as_amount(value: object, what: str) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
        raise InputError(f"{what} must be a number, 0 or more, not {value!r}")
    return float(value)


def on_columns(graph: ADMG | PAG, found: Chosen) -> ADMG:
    """Return a graph under the names of its columns, which must be all those that were chosen."""
    graph = as_member(graph)
    names = {vertex: found.offered[position_of(vertex, found.offered)] for vertex in graph.vertices}
    for name in (name for name in names.values() if name not in found.ground.position):
        raise InputError(f"the graph has the vertex {spell(name)}, and that column is left out")
    if absent := tuple(name for name in found.ground.vertices if name not in set(names.values())):
        advice = "add each as a vertex, or say so with --exclude or --columns, in Python exclude= or columns="
        raise InputError(f"the graph leaves out the column{'s' * (len(absent) > 1)} {preview(absent)}; {advice}")
    return graph if all(old == new for old, new in names.items()) else graph.relabel(names)


def canonical_member(graph: ADMG) -> ADMG:
    """Return the same MAG for all equivalent graphs, one with the fewest arrowheads."""
    return ADMG(natural(graph.vertices), graph.directed, graph.bidirected).to_pag().to_mag()


def _head_sizes(graph: ADMG, most: int) -> list[int] | None:
    try:
        heads = graph.bits.heads(graph.bits.order, limit=most + graph.bits.n)
    except LimitError:
        return None
    return [head.bit_count() for found in heads for head, _, _ in found]


def markov_property(graph: ADMG, most_heads: int) -> tuple[Formula, tuple[CI, ...]]:
    """Return the refined property of a graph or of an equivalent one, or with too many heads the pairwise property."""
    if _head_sizes(graph, most_heads) is None:
        graph = canonical_member(graph)
        if _head_sizes(graph, most_heads) is None:
            return "pairwise", tuple(CI.from_bits(graph.ground, *triple) for triple in pairwise_triples(graph.bits))
    return "refined", refined_markov_property(graph)


def defining_imset(graph: ADMG) -> tuple[Imset, Formula, tuple[CI, ...]]:
    """Return an imset that defines the model, the same for equivalent graphs, and if it is not u_G its statements."""
    member = graph if graph.is_simple() else canonical_member(graph)
    if member.is_simple():
        return standard_imset(member), "standard", ()
    formula, statements = markov_property(member, MAX_REFINED_HEADS)
    imset, sizes = Imset.sum(statement.imset() for statement in statements), _head_sizes(member, MAX_REFINED_HEADS)
    if sizes and sum(1 << size for size in sizes) <= MAX_ENTROPIES:
        standard = standard_imset(member)
        with suppress(UnfinishedError):
            if standard == imset or classify(member, time_limit=SECONDS_TO_CLASSIFY).category is Category.I:
                return standard, "standard", ()
    return imset, formula, statements


def divergence(imset: Imset, margins: Margins) -> float:
    """Return ⟨m, u⟩. The entropies of single vertices in m cancel."""
    return -math.fsum(value * margins.entropy(mask) for mask, value in imset.to_bits(margins.ground).items())


def parameter_count(graph: ADMG, margins: Margins) -> int:
    """Return k. Where only pairs have parameters, the edges of the MAG tell it with no need for the heads."""
    bits = ADMG(margins.ground.vertices, graph.directed, graph.bidirected).to_mag().bits
    if margins.pairs_suffice:
        heads = [(1 << v, parents) for v, parents in enumerate(bits.parents)]
        heads += [(1 << a | 1 << b, 0) for a, b in bits.bidirected]
    else:
        heads = [(head, tail) for found in bits.heads(bits.order) for head, tail, _ in found]
    return sum(margins.parameters(head, tail) for head, tail in heads)


def score_with(imset: Imset, graph: ADMG, margins: Margins, penalty: float) -> float:
    fit = margins.entropy((1 << len(margins.ground)) - 1) + divergence(imset, margins)
    return -2 * margins.rows * fit - penalty * parameter_count(graph, margins) * math.log(margins.rows)


def score(
    graph: ADMG | PAG,
    data: Any,
    *,
    penalty: float = 1,
    kind: Kind | None = None,
    kinds: Mapping[Vertex, ColumnKind] | None = None,
    columns: Iterable[Vertex] | None = None,
    exclude: Iterable[Vertex] | None = None,
    refined: bool = False,
    plain: bool = False,
) -> float:
    """Return −2N (H_V + ⟨m, u⟩) − penalty · k log N. Higher is better, and equivalent graphs score the same.

    For a DAG this is the BIC, 2·(maximum log-likelihood) − k log N, with nothing added. To compare graphs on ratings,
    categories or skewed measurements, `fit` is the better guide.

    Args:
        graph: It must have a vertex for each column that is used.
        data: As for `learn`. Complete columns that all have few levels are taken as "discrete", and other complete
            numbers as "gaussian". Any other table is treated as `learn` treats it.
        penalty: The multiple of the BIC's penalty.
        kind: As for `learn`, and so are `kinds`, `columns` and `exclude`.
        refined: Use the graph's own refined imset, which may differ between equivalent graphs.
        plain: Use u_G in every category. Outside (i) it can flatter a wrong graph, and by default is not used there.

    Examples:
        >>> from imsets.learning import Covariance
        >>> data = Covariance([[1, 0.5], [0.5, 1]], rows=100, vertices=["x", "y"])
        >>> [round(score(ADMG.parse(text), data), 1) for text in ("x -> y", "x <-> y", "x, y")]
        [-561.8, -561.8, -586.0]
    """
    if refined and plain:
        raise InputError("refined and plain each name an imset; pass one of them")
    found, penalty = choose(data, columns, exclude, kind, kinds), as_amount(penalty, "penalty")
    graph = on_columns(graph, found)
    sample = treat(found, kind or (None if kinds else found.plain_kind()), searching=False)
    sample.counted_rows()
    if plain:
        sizes = _head_sizes(canonical_member(graph), MAX_ENTROPIES) or [MAX_ENTROPIES]
        require_items(sum(1 << size for size in sizes), "entropies to add up", "leave out plain=True", MAX_ENTROPIES)
    imset = refined_imset(graph) if refined else standard_imset(graph) if plain else defining_imset(graph)[0]
    return score_with(imset, graph, sample.margins, penalty)
