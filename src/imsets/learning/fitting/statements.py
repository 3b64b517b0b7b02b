"""Tests of statements, one by one and all together.

The statements of the refined property define the model in every category. Each is tested in the way that suits the
data, and the sum of their statistics tests the graph. For a DAG on Gaussian data that sum is the deviance 2N⟨m, u_G⟩,
with Bartlett's correction. Statements in a district overlap, and the sum is scaled for that as Satterthwaite does.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from imsets.bits.models import Triple
from imsets.bits.sets import members
from imsets.learning.arrays import correlation_of
from imsets.learning.data import cell_numbers
from imsets.learning.fitting import categorical, gaussian
from imsets.learning.fitting.statistic import ChiSquared
from imsets.learning.margins import Margins
from imsets.learning.margins.gaussian import Gaussian
from imsets.learning.margins.tables import Tables
from imsets.learning.treatment.levels import contrasts
from imsets.learning.treatment.moments import RIDGE, Block, correlation, shares_of
from imsets.learning.treatment.sample import Sample

MAX_BOOTSTRAPPED = 100
"""With more features than this, missing cells and rounding only lower the count of rows."""


class Outcome(NamedTuple):
    overall: ChiSquared
    tests: list[ChiSquared]
    unseen: float = 0
    """The statistics of the significant interactions, which a deviance of features leaves out."""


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


class Tester:
    """Tests statements in each of the ways that the data allows."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.margins = sample, sample.margins
        self.random, features = np.random.default_rng(0), sample.features
        self.is_rounded = bool(
            isinstance(self.margins, Gaussian) and features and (features.strength or features.has_ratings)
        )

    def _overall(self, triples: Sequence[Triple], tests: list[ChiSquared], overlapping: int) -> Outcome:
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
        return Outcome(ChiSquared(value / (1 + excess), degrees / (1 + excess)), tests)

    def _of_distribution(self, tables: Tables, triple: Triple) -> ChiSquared:
        cells, distinct = tables.cells.astype(np.int64), len(tables.weights)
        left, right, given = (
            cell_numbers(cells[at], tables.levels[at].tolist(), distinct) for at in map(members, triple)
        )
        return categorical.likelihood_ratio(left, right, given, tables.weights * tables.rows)[0]

    def _as_observed(self, triples: Sequence[Triple]) -> list[tuple[ChiSquared, categorical.Interaction]]:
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

    def outcome(self, triples: Sequence[Triple], overlapping: int) -> Outcome:
        """A rating may itself have the effects, or only stand for what has them. Then the kinder test counts."""
        sample, margins, ways = self.sample, self.margins, []
        has_categories, interactions = set(sample.kinds) != {"continuous"}, [categorical.Interaction()] * len(triples)
        if not triples:
            return Outcome(ChiSquared(0, 0), [])
        if isinstance(margins, Tables) and not sample.chosen.variables:
            ways.append([self._of_distribution(margins, triple) for triple in triples])
        elif has_categories or self.is_rounded:
            observed, interactions = map(list, zip(*self._as_observed(triples), strict=True))
            ways.append(observed)
        if isinstance(margins, Gaussian) and (self.is_rounded or not has_categories):
            ways.append(self._as_gaussian(margins, triples))
        outcomes = (self._overall(triples, tests, overlapping) for tests in ways)
        overall, tests, _ = max(outcomes, key=lambda way: way.overall.p_value)
        return Outcome(
            overall.at_most(len(triples) * min(found.p_value for found in interactions)),
            [test.at_most(found.p_value) for test, found in zip(tests, interactions, strict=True)],
            sum(found.statistic for found in interactions if len(triples) * found.p_value < 0.05),
        )
