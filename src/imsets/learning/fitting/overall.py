"""The test of a whole graph, and the ranking of several.

The statements of the refined property define the model in every category. Each is tested in the way that suits the
data, and the sum of their statistics tests the graph. For a DAG on Gaussian data that sum is the deviance 2N⟨m, u_G⟩,
with Bartlett's correction. Statements in a district overlap, and the sum is scaled for that as Satterthwaite does.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict, Unpack, overload

import attrs
import numpy as np

from imsets.algebra.labels import Vertex, natural, preview
from imsets.algebra.statement import CI
from imsets.bits.models import Triple
from imsets.bits.sets import members
from imsets.errors import InputError
from imsets.graphs.values import ADMG, PAG
from imsets.learning.arrays import correlation_of
from imsets.learning.data import cell_numbers
from imsets.learning.fitting import categorical, gaussian
from imsets.learning.fitting.statistic import ChiSquared
from imsets.learning.margins import Margins
from imsets.learning.margins.gaussian import Gaussian
from imsets.learning.margins.tables import Tables
from imsets.learning.scoring import (
    Formula,
    as_amount,
    defining_imset,
    divergence,
    markov_property,
    on_columns,
    parameter_count,
)
from imsets.learning.tables.table import ColumnKind
from imsets.learning.treatment.choice import Kind, choose
from imsets.learning.treatment.levels import contrasts
from imsets.learning.treatment.moments import RIDGE, Block, correlation, shares_of
from imsets.learning.treatment.sample import Sample, Treated, treat
from imsets.runtime.text import counted

MAX_TESTED_HEADS = 200
"""With more heads than this, besides one for each vertex, the pairwise property is tested."""
MAX_BOOTSTRAPPED = 100
"""With more features than this, missing cells and rounding only lower the count of rows."""
_SHOWN = 5


@attrs.frozen
class Fit(Treated):
    """How a graph fares against data. `str` gives a summary."""

    graph: ADMG | PAG
    deviance: float
    """2N⟨m, u⟩, for the imset that `imset` names. It defines the model."""
    degrees_of_freedom: int
    imset: Formula
    statistic: tuple[float, float]
    """The deviance and its degrees of freedom once they are corrected to follow a χ² distribution."""
    p_value: float
    """The chance of so large a statistic if the graph is true."""
    rejected: tuple[CI, ...]
    """The statements that the data contradicts, worst first, by Holm's method at `level`."""
    p_values: dict[CI, float] = attrs.field(hash=False, repr=False)
    """That of each statement that was tested, on its own."""
    level: float
    score: float
    """Minus the deviance, minus what `learn` pays for the edges. Higher is better."""

    def __str__(self) -> str:
        if not self.p_values:
            return "the graph implies no independence, so no data can contradict it"
        verdict = "rejected" if self.p_value < self.level else "not rejected"
        count = self.degrees_of_freedom
        degrees = counted(count, "degree") if count < 10**9 else "over a billion degrees"
        lines = [
            f"deviance {self.deviance:.1f} on {degrees} of freedom ({self.imset} imset)",
            "corrected to {:.1f} on {:.1f}: ".format(*self.statistic)
            + f"{p_text(self.p_value)}, so the graph is {verdict} at the level {self.level:g}",
            f"the data rejects {len(self.rejected) or 'none'} of {counted(len(self.p_values), 'implied independence')}",
        ]
        for statement in self.rejected[:_SHOWN]:
            left, right, given = (preview(natural(side)) for side in (statement.left, statement.right, statement.given))
            lines.append(
                f"  {left} ⊥ {right}{f' | {given}' * bool(statement.given)}  ({p_text(self.p_values[statement])})"
            )
        return "\n".join(lines + [f"  and {len(self.rejected) - _SHOWN} more"] * (len(self.rejected) > _SHOWN))


def p_text(p_value: float) -> str:
    return f"p = {p_value:.2g}" if p_value > 1e-15 else "p < 1e-15"


class _Outcome(NamedTuple):
    overall: ChiSquared
    tests: list[ChiSquared]


def _as_features(tables: Margins) -> Gaussian:
    """Return Gaussian features that show how far two statements overlap. For tables they are the levels' indicators."""
    if isinstance(tables, Gaussian):
        return tables
    assert isinstance(tables, Tables)
    columns = [
        (cells == level)
        for cells, count in zip(tables.cells, tables.levels, strict=True)
        for level in range(max(count - 1, 1))
    ]
    covariance = np.atleast_2d(np.cov(columns, aweights=tables.weights, bias=True)) + RIDGE * np.eye(len(columns))
    plain = Gaussian.of(tables.ground, tables.rows, correlation_of(covariance))
    return attrs.evolve(plain, dimensions=np.maximum(tables.levels - 1, 1))


class _Tester:
    """Tests statements in each of the ways that the data allows."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.margins = sample, sample.margins
        self.random, features = np.random.default_rng(0), sample.features
        self.is_rounded = bool(
            isinstance(self.margins, Gaussian) and features and (features.strength or features.has_ratings)
        )

    def _overall(self, triples: Sequence[Triple], tests: list[ChiSquared], overlapping: int) -> _Outcome:
        """`overlapping` holds the vertices whose statements may be correlated: those with a bidirected edge."""
        value, degrees = (math.fsum(part) for part in zip(*tests, strict=True))
        shared = [
            (triple, test.degrees) for triple, test in zip(triples, tests, strict=True) if triple[0] & overlapping
        ]
        excess = 0.0
        if len(shared) > 1 and degrees:
            proxy = _as_features(self.margins)
            deviations = gaussian.gaussian_deviations(proxy, gaussian.affordable_draws(proxy, len(shared)), self.random)
            draws = np.array([gaussian.null_draws(proxy, triple, deviations) for triple, _ in shared])
            weights = np.sqrt([count for _, count in shared])
            excess = max((weights / draws.std(axis=1) @ draws).var() - weights @ weights, 0) / degrees
        return _Outcome(ChiSquared(value / (1 + excess), degrees / (1 + excess)), tests)

    def _of_distribution(self, tables: Tables, triple: Triple) -> ChiSquared:
        cells, distinct = tables.cells.astype(np.int64), len(tables.weights)
        left, right, given = (
            cell_numbers(cells[at], tables.levels[at].tolist(), distinct) for at in map(members, triple)
        )
        return categorical.likelihood_ratio(left, right, given, tables.weights * tables.rows)[0]

    def _as_observed(self, triples: Sequence[Triple]) -> list[ChiSquared]:
        sample, features = self.sample, self.sample.features
        blocks = (
            list(features.blocks)
            if features
            else [
                Block(contrasts(shares_of(codes, len(values)), len(codes), False), codes)
                for values, codes in (variable.levels for variable in sample.chosen.variables)
            ]
        )
        rows = categorical.Rows(blocks, [kind != "continuous" for kind in sample.kinds], self.random)
        return [rows.test(triple) for triple in triples]

    def _as_gaussian(self, margins: Gaussian, triples: Sequence[Triple]) -> list[ChiSquared]:
        features = self.sample.features
        if features and self.is_rounded:
            features = attrs.evolve(features, strength=1)
            margins = features.margins(correlation(features.blocks))
        if (
            features
            and (self.is_rounded or not all(block.is_seen().all() for block in features.blocks))
            and len(margins.correlation) <= MAX_BOOTSTRAPPED
        ):
            draws = min(gaussian.affordable_draws(margins, len(triples)), 100)
            return gaussian.tests(margins, triples, gaussian.bootstrap_deviations(features, draws, self.random))
        return gaussian.tests(margins, triples, None)

    def outcome(self, triples: Sequence[Triple], overlapping: int) -> _Outcome:
        """A rating may itself have the effects, or only stand for what has them. Then the kinder test counts."""
        sample, margins, ways = self.sample, self.margins, []
        is_rounded = self.is_rounded
        has_categories = set(sample.kinds) != {"continuous"}
        if not triples:
            return _Outcome(ChiSquared(0, 0), [])
        if isinstance(margins, Tables) and not sample.chosen.variables:
            ways.append([self._of_distribution(margins, triple) for triple in triples])
        elif has_categories or is_rounded:
            ways.append(self._as_observed(triples))
        if isinstance(margins, Gaussian) and (is_rounded or not has_categories):
            ways.append(self._as_gaussian(margins, triples))
        return max((self._overall(triples, tests, overlapping) for tests in ways), key=lambda way: way.overall.p_value)


def _holm(p_values: dict[CI, float], level: float) -> tuple[CI, ...]:
    ranked = sorted(p_values, key=p_values.__getitem__)
    stops = (place for place, statement in enumerate(ranked) if p_values[statement] > level / (len(ranked) - place))
    return tuple(ranked[: next(stops, len(ranked))])


def _price(graph: ADMG, margins: Margins, parameters: int) -> float:
    """Return about what a search pays for a graph with so many parameters."""
    at, mag = margins.ground.position, graph.to_mag()
    pairs = [(at[a], at[b]) for a, b in mag.directed + mag.bidirected]
    simple = sum(margins.parameters(1 << v, 0) for v in at.values()) + sum(
        margins.parameters(1 << a | 1 << b, 0) for a, b in pairs
    )
    return math.fsum(margins.pair_prices[pair] for pair in pairs) + margins.prices.interaction * min(
        parameters - simple, 1e100
    )


def fit_of(shown: ADMG | PAG, graph: ADMG, sample: Sample, level: float = 0.05) -> Fit:
    """Test a graph whose vertices are the sample's columns."""
    margins, ground, treated = sample.margins, sample.margins.ground, sample.summary()
    imset, formula, summands = defining_imset(graph)
    parameters = parameter_count(graph, margins)
    constraints = sum(margins.parameters(1 << v, (1 << v) - 1) for v in range(len(ground))) - parameters
    triples = (statement.to_bits(ground) for statement in summands)
    degrees = sum(margins.parameters(v, b | c) - margins.parameters(v, c) for v, b, c in triples) or constraints
    deviance = max(0.0, 2 * margins.rows * divergence(imset, margins))

    statements = markov_property(graph, MAX_TESTED_HEADS)[1]
    overlapping = ground.mask(vertex for pair in graph.bidirected for vertex in pair)
    overall, tests = _Tester(sample).outcome([statement.to_bits(ground) for statement in statements], overlapping)
    p_values = {statement: test.p_value for statement, test in zip(statements, tests, strict=True)}
    # Statements that overlap count a constraint more than once, which must not count against the graph.
    score = -deviance * (constraints / degrees if degrees else 1) - _price(graph, margins, parameters)
    rejected = _holm(p_values, level)
    return Fit(
        shown, deviance, degrees, formula, (*overall,), overall.p_value, rejected, p_values, level, score, **treated
    )


class _Options(TypedDict, total=False):
    level: float
    kind: Kind | None
    kinds: Mapping[Vertex, ColumnKind] | None
    columns: Iterable[Vertex] | None
    exclude: Iterable[Vertex] | None


@overload
def fit(graph: ADMG | PAG, data: Any, **options: Unpack[_Options]) -> Fit: ...
@overload
def fit(graph: Sequence[ADMG | PAG], data: Any, **options: Unpack[_Options]) -> tuple[Fit, ...]: ...
def fit(
    graph: ADMG | PAG | Sequence[ADMG | PAG],
    data: Any,
    *,
    level: float = 0.05,
    kind: Kind | None = None,
    kinds: Mapping[Vertex, ColumnKind] | None = None,
    columns: Iterable[Vertex] | None = None,
    exclude: Iterable[Vertex] | None = None,
) -> Fit | tuple[Fit, ...]:
    """Test the independences that a graph implies. Given a list of graphs, return their fits, the best first.

    The data and the keywords are those of `learn`, and each graph must have a vertex for each column that is used.
    `level` is the chance that `rejected` has any statement of a true graph.

    >>> from imsets.learning import simulate
    >>> data = simulate(ADMG.parse("a -> b <- c"), seed=1).sample
    >>> fit(ADMG.parse("a -> b <- c"), data).p_value > 0.05
    True
    >>> print(*fit(ADMG.parse("a -> b -> c"), data).rejected)
    c ⊥ a | b
    """
    if not 0 < as_amount(level, "level") < 1:
        raise InputError(f"level must be between 0 and 1, not {level}")
    several = isinstance(graph, list | tuple)
    given: list[Any] = list(graph) if isinstance(graph, list | tuple) else [graph]
    found = choose(data, columns, exclude, kind, kinds)
    graphs = [on_columns(one, found) for one in given]
    sample = treat(found, kind)
    sample.counted_rows()
    fits = sorted(
        (fit_of(*pair, sample, level) for pair in zip(given, graphs, strict=True)), key=lambda one: -round(one.score, 6)
    )
    return tuple(fits) if several else fits[0]
