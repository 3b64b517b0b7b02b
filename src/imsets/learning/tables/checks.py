"""Columns that can't be variables."""

from collections.abc import Sequence

import numpy as np

from imsets.algebra.labels import spell
from imsets.errors import InputError
from imsets.learning.arrays import correlation_of
from imsets.learning.data import require_full_rank, require_rows
from imsets.learning.tables.cells import FEW_LEVELS, MAX_LEVELS, Variable, quoted
from imsets.learning.tables.matrices import is_matrix
from imsets.learning.tables.table import Table


def refuse_matrix(table: Table) -> None:
    if not len(table._columns[0].cells):
        raise InputError("too few rows: there are none")
    if is_matrix(table):
        advice = "give the number of rows behind it with --rows, or in Python as Covariance(matrix, rows=N)"
        raise InputError(f"this looks like a covariance or correlation matrix; {advice}")


def require_levels(variables: Sequence[Variable], every_column: bool) -> None:
    """Refuse an empty column, and more levels than the limit."""
    for variable in variables:
        name = spell(variable.name)
        if np.isnan(variable.values[0]) and np.isnan(variable.values).all():
            raise InputError(f"the column {name} has no values; leave it out with --exclude")
        is_category = every_column or variable.kind == "nominal" or not variable.ordered
        if is_category and len(variable.levels[0]) > MAX_LEVELS:
            advice = "if it is an identifier or free text, leave it out with --exclude, and if not, group its values"
            raise InputError(f"the column {name} has more than {MAX_LEVELS} levels; {advice}")


def require_informative(variables: Sequence[Variable]) -> None:
    """Refuse few rows, a constant column, and text that names the rows."""
    rows = len(variables[0].values)
    require_rows(rows, min(len(variables) + 2, 20), len(variables))
    for variable in variables:
        name = spell(variable.name)
        if variable.has_few_levels(1) if not variable.labels else len(variable.levels[0]) == 1:
            raise InputError(f"the column {name} is constant, so it says nothing; leave it out with --exclude")
        if not variable.kind and len(variable.labels) > max(FEW_LEVELS, 0.8 * (~np.isnan(variable.values)).sum()):
            example = quoted(variable.labels[0])
            raise InputError(
                f"the column {name} is an identifier, with values such as {example}; leave it out with --exclude"
            )


def refuse_collinear(measured: Sequence[Variable]) -> None:
    """The complete rows can show it, if there are enough of them."""
    values = np.array([variable.values for variable in measured]).reshape(len(measured), -1 if measured else 0)
    values = values[:, ~np.isnan(values).any(axis=0)]
    if len(measured) > 1 and values.shape[1] > 2 * len(measured) and np.ptp(values, axis=1).all():
        require_full_rank(correlation_of(np.cov(values)), [variable.name for variable in measured])


def identifiers(variables: Sequence[Variable]) -> list[str]:
    """Return a note for each column of whole numbers that are all different, and are in order or leave no gap."""
    notes = []
    for variable in variables:
        values = variable.values
        if len(values) > FEW_LEVELS and not variable.labels and not variable.kind and not (values[:100] % 1).any():
            is_run = np.ptp(values) == len(values) - 1 and len(np.unique(values)) == len(values)
            if is_run or ((np.diff(values) > 0).all() and not (values % 1).any()):
                advice = "if it is an identifier, leave it out with --exclude"
                notes.append(f"the column {spell(variable.name)} only counts the rows; {advice}")
    return notes
