"""The choice of a treatment for the data."""

import math
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from imsets.algebra.labels import Ground, Vertex
from imsets.errors import InputError
from imsets.learning.data import Covariance, Data, require_rows
from imsets.learning.margins import Margins, Prices, crowding_price
from imsets.learning.margins.gaussian import Gaussian
from imsets.learning.margins.tables import Tables
from imsets.learning.tables import checks
from imsets.learning.tables.cells import Variable
from imsets.learning.tables.table import ColumnKind
from imsets.learning.threads import one_thread
from imsets.learning.treatment import categories
from imsets.learning.treatment.choice import Chosen, Kind
from imsets.learning.treatment.features import Features, estimate, features_of, raw_features
from imsets.learning.treatment.moments import correlation
from imsets.learning.treatment.plain import covariance_of

TABLES_CROWDING = 0.4
"""Contingency tables pay this share of the price of crowding, since their edges have more parameters to pay for."""


@attrs.frozen(kw_only=True, slots=False)
class Treated:
    """How the data behind a result was treated."""

    rows: int
    kind: Kind
    """It is "gaussian" for measurements as they are, "discrete" for contingency tables, and otherwise "mixed"."""
    kinds: dict[Vertex, ColumnKind] = attrs.field(hash=False)
    """Each column is "continuous", "ordinal" or "nominal"."""
    missing: dict[Vertex, int] = attrs.field(hash=False)
    """The number of missing cells in each column that has some."""
    notes: tuple[str, ...] = attrs.field(eq=False)
    """What was assumed about the cells."""


@attrs.frozen(eq=False)
class Sample:
    """Margins, with the prices for a search, and how they came from the data."""

    margins: Margins
    rows: int | None
    kind: Kind
    kinds: tuple[ColumnKind, ...]
    features: Features | None = None
    chosen: Chosen = attrs.field(default=None)
    penalty: float = 1

    def counted_rows(self) -> int:
        if self.rows is None:
            raise InputError("a score needs a sample size; give a number of rows, as in Distribution(p, rows=1000)")
        return self.rows

    @property
    def doubt(self) -> float:
        """From 0 to 1: how much the score is likely to miss. Large graphs have weak edges, and tables sparse cells."""
        rounding = self.features.strength / 2 if self.features else 0
        return 1.0 if self.kind == "discrete" else float(np.clip((len(self.kinds) - 20) / 15, rounding, 1))

    def summary(self) -> dict[str, Any]:
        """Return the fields of a `Treated`, with the columns in the user's order."""
        names, at = self.chosen.ground.vertices, self.margins.ground.position
        gaps = {variable.name: int(np.isnan(variable.values).sum()) for variable in self.chosen.variables}
        return {
            "rows": self.counted_rows(),
            "kind": self.kind,
            "kinds": {name: self.kinds[at[name]] for name in names},
            "missing": {name: gaps[name] for name in names if gaps.get(name)},
            "notes": self.chosen.notes(),
        }

    def bootstrap(self, random: np.random.Generator) -> Margins:
        """Return the margins of a resample of the rows."""
        if not isinstance(self.margins, Gaussian):
            return self.margins.resample(random)
        if self.features is None:
            raise InputError("a bootstrap resamples rows, and a Covariance has none; pass the rows themselves")
        rows = random.integers(self.counted_rows(), size=self.rows)
        observed = correlation(self.features.blocks, rows, start=self.margins.correlation)
        prices = self.margins.prices.in_resample()
        return attrs.evolve(self.margins, correlation=self.features.corrected(observed), prices=prices)


def _alike(kind: ColumnKind, count: int) -> tuple[ColumnKind, ...]:
    return (kind,) * count


def _of_data(data: Data) -> Sample:
    n = len(data.vertices)
    if isinstance(data, Covariance):
        margins = Gaussian.of(data.ground, data.rows, data._correlation, np.log(data.matrix.diagonal()) / 2)
        return Sample(margins, data.rows, "gaussian", _alike("continuous", n))
    levels, weights = np.array([len(values) for values in data._levels]), data._weights / data._weights.sum()
    tables = Tables(data.ground, data.rows or 2, data._cells.astype(np.int32), weights, levels)
    return Sample(tables, data.rows, "discrete", _alike("nominal", n))


def _of_rows(variables: Sequence[Variable], kind: Kind | None, searching: bool) -> Sample:
    ground, rows = Ground([variable.name for variable in variables]), len(variables[0].values)
    if searching or kind != "discrete":
        checks.require_informative(variables)
    if kind == "discrete":
        return Sample(categories.tables_of(ground, variables), rows, kind, _alike("nominal", len(ground)))
    features = raw_features(ground, variables) if kind == "gaussian" else features_of(ground, variables)
    measured = [variable for variable, own in zip(variables, features.kinds, strict=True) if own == "continuous"]
    if measured:
        require_rows(rows, len(ground) + 2, len(ground))
    if all(block.codes is None for block in features.blocks) and not any(np.isnan(v.values).any() for v in variables):
        return attrs.evolve(_of_data(covariance_of(variables)[0]), features=features)
    checks.refuse_collinear(measured)
    if kind is None and not measured and (tables := categories.tables_if_needed(variables, features)):
        return Sample(tables, rows, "discrete", features.kinds, features)
    features, margins = estimate(features)
    return Sample(margins, rows, kind or "mixed", features.kinds, features)


@one_thread()
def treat(found: Chosen, kind: Kind | None = None, penalty: float | None = None, searching: bool = True) -> Sample:
    """Return the margins. With the kind "discrete", every parameter has the BIC's price."""
    sample = _of_data(found.data) if isinstance(found.data, Data) else _of_rows(found.data, kind, searching)
    unit = math.log(max(sample.margins.rows, 2))
    if penalty is None:
        crowding = crowding_price(len(found.ground)) * (TABLES_CROWDING if sample.kind == "discrete" else 1)
        penalty = 1.0 if kind == "discrete" else round(1 + crowding / unit, 2)
    prices = (Prices.flat if kind == "discrete" else Prices.graded)(penalty * unit)
    margins = attrs.evolve(sample.margins, prices=prices)
    return attrs.evolve(sample, margins=margins, chosen=found, penalty=penalty)
