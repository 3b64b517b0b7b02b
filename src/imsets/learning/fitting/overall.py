"""The test of a whole graph, and the ranking of several."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict, Unpack, overload

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Vertex, natural, preview
from imsets.algebra.statement import CI
from imsets.errors import InputError
from imsets.graphs.values import ADMG, PAG
from imsets.learning.fitting import categorical
from imsets.learning.fitting.statements import Tester
from imsets.learning.margins import Margins
from imsets.learning.margins.gaussian import Gaussian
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
from imsets.learning.threads import one_thread
from imsets.learning.treatment.categories import tables_of
from imsets.learning.treatment.choice import Kind, choose
from imsets.learning.treatment.sample import Sample, Treated, treat
from imsets.runtime.text import counted

MAX_TESTED_HEADS = 200
"""With more heads than this, besides one for each vertex, the pairwise property is tested."""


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
        return self.summary()

    def summary(self, most: int | None = 5) -> str:
        """Return the test in words, with up to `most` of the rejected statements, or with None all."""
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
        for statement in (shown := self.rejected[:most]):
            left, right, given = (preview(natural(side)) for side in (statement.left, statement.right, statement.given))
            text = str(statement) if most is None else f"{left} ⊥ {right}" + f" | {given}" * bool(statement.given)
            lines.append(f"  {text}  ({p_text(self.p_values[statement])})")
        return "\n".join(lines + [f"  and {len(self.rejected) - len(shown)} more"] * (shown != self.rejected))


def p_text(p_value: float) -> str:
    return f"p = {p_value:.2g}" if p_value > 1e-15 else "p < 1e-15"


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


def _full_table(sample: Sample) -> Margins | None:
    """Return the contingency table of categories if it is well filled, though features were enough for a search."""
    variables, features = sample.chosen.variables, sample.features
    if sample.kind != "mixed" or "continuous" in sample.kinds or (features and features.has_ratings):
        return None
    cells = math.prod(len(variable.levels[0]) for variable in variables)
    if categorical.ROWS_FOR_A_CELL * cells > sample.counted_rows() or sample.summary()["missing"]:
        return None
    return tables_of(sample.margins.ground, variables)


class _Deviance(NamedTuple):
    value: float
    degrees: int
    constraints: int
    """Fewer than the degrees if the imset's statements overlap."""
    parameters: int


def _deviance(graph: ADMG, imset: Imset, summands: Sequence[CI], margins: Margins) -> _Deviance:
    parameters = parameter_count(graph, margins)
    constraints = sum(margins.parameters(1 << v, (1 << v) - 1) for v in range(len(margins.ground))) - parameters
    triples = (statement.to_bits(margins.ground) for statement in summands)
    degrees = sum(margins.parameters(v, b | c) - margins.parameters(v, c) for v, b, c in triples) or constraints
    return _Deviance(max(0.0, 2 * margins.rows * divergence(imset, margins)), degrees, constraints, parameters)


@one_thread()
def fit_of(shown: ADMG | PAG, graph: ADMG, sample: Sample, level: float = 0.05) -> Fit:
    """Test a graph whose vertices are the sample's columns."""
    margins, ground = sample.margins, sample.margins.ground
    statements = markov_property(graph, MAX_TESTED_HEADS)[1]
    overlapping = ground.mask(vertex for pair in graph.bidirected for vertex in pair)
    outcome = Tester(sample).outcome([statement.to_bits(ground) for statement in statements], overlapping)
    p_values = {statement: test.p_value for statement, test in zip(statements, outcome.tests, strict=True)}

    imset, formula, summands = defining_imset(graph)
    scored, table = _deviance(graph, imset, summands, margins), _full_table(sample)
    reported = _deviance(graph, imset, summands, table) if table else scored
    # A constraint that is counted more than once must not count against the graph.
    misfit = scored.value * (scored.constraints / scored.degrees if scored.degrees else 1)
    misfit += outcome.unseen if isinstance(margins, Gaussian) else 0
    return Fit(
        graph=shown,
        deviance=reported.value,
        degrees_of_freedom=reported.degrees,
        imset=formula,
        statistic=(float(outcome.overall.value), float(outcome.overall.degrees)),
        p_value=outcome.overall.p_value,
        rejected=_holm(p_values, level),
        p_values=p_values,
        level=level,
        score=-misfit - _price(graph, margins, scored.parameters),
        **sample.summary(),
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
