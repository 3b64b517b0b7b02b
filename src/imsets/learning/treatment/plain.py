"""Complete rows as they are: numbers as their covariance, and levels as their distribution."""

from collections.abc import Sequence

import numpy as np

from imsets.algebra.labels import Ground, spell
from imsets.errors import InputError
from imsets.learning.arrays import Floats
from imsets.learning.data import Covariance, Data, Distribution
from imsets.learning.tables.cells import Variable
from imsets.learning.tables.table import position_of
from imsets.learning.treatment.choice import Chosen, Kind


def covariance_of(variables: Sequence[Variable]) -> tuple[Covariance, Floats]:
    """Return the maximum-likelihood covariance, and the means."""
    values = np.array([variable.values for variable in variables])
    means, rows = values.mean(axis=1), values.shape[1]
    values -= means[:, None]
    return Covariance(values @ values.T / rows, rows, [variable.name for variable in variables]), means


def _distribution_of(variables: Sequence[Variable]) -> Distribution:
    rows, values = len(variables[0].values), [variable.levels[0].tolist() for variable in variables]
    levels = (tuple(v.labels[int(x)] if v.labels else x for x in own) for v, own in zip(variables, values, strict=True))
    cells, ground = np.array([variable.levels[1] for variable in variables]), Ground([v.name for v in variables])
    return Distribution._of(rows, ground, tuple(levels), cells, np.full(rows, 1 / rows))


def plain_data(found: Chosen, kind: Kind) -> tuple[Data, Floats | None]:
    """Return the data in the user's order of columns, with its means if it is Gaussian rows."""
    if isinstance(found.data, Data):
        return found.data, None
    names = tuple(variable.name for variable in found.data)
    variables = [found.data[position_of(name, names)] for name in found.ground.vertices]
    for variable in variables:
        if np.isnan(variable.values).any():
            raise InputError(f"the column {spell(variable.name)} has missing cells, and this needs complete rows")
    return covariance_of(variables) if kind == "gaussian" else (_distribution_of(variables), None)
