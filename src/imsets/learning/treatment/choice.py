"""The columns that the user chose, cleaned."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

import attrs
import numpy as np

from imsets.algebra.distribution import ExactDistribution
from imsets.algebra.labels import Ground, Vertex, natural_key
from imsets.errors import InputError
from imsets.learning.data import Covariance, Data, Distribution, ground_of
from imsets.learning.tables import checks
from imsets.learning.tables.cells import Variable, variable_of
from imsets.learning.tables.table import ColumnKind, as_table, chosen, position_of

Kind = Literal["gaussian", "discrete", "mixed"]


@attrs.frozen(eq=False)
class Chosen:
    """The chosen columns in the order of their names, cleaned, or else a covariance or a distribution on them."""

    ground: Ground
    """The same columns in the user's order."""
    offered: tuple[Vertex, ...]
    data: Data | tuple[Variable, ...]

    @property
    def variables(self) -> tuple[Variable, ...]:
        return () if isinstance(self.data, Data) else self.data

    def notes(self) -> tuple[str, ...]:
        return (*(note for variable in self.variables for note in variable.notes), *checks.identifiers(self.variables))

    def plain_kind(self) -> Kind | None:
        """Return the kind that needs no judgement: complete numbers as they are, or complete tables of few levels."""
        if isinstance(self.data, Data):
            return "gaussian" if isinstance(self.data, Covariance) else "discrete"
        if any(v.kind == "continuous" or np.isnan(v.values).any() for v in self.data):
            return None
        if all(variable.has_few_levels() for variable in self.data):
            return "discrete"
        return None if any(variable.labels or variable.kind for variable in self.data) else "gaussian"


def choose(
    data: Any,
    columns: Iterable[Vertex] | None = None,
    exclude: Iterable[Vertex] | None = None,
    kind: Kind | None = None,
    kinds: Mapping[Vertex, ColumnKind] | None = None,
) -> Chosen:
    if kind not in (None, *get_args(Kind)):
        raise InputError(f'kind must be "gaussian", "discrete" or "mixed", not {kind!r}')
    if not isinstance(kinds, Mapping | None) or any(k not in get_args(ColumnKind) for k in (kinds or {}).values()):
        raise InputError(f'kinds must map columns to "continuous", "ordinal" or "nominal", and is {kinds!r:.80}')
    if kinds and kind in ("gaussian", "discrete"):
        raise InputError(f"the kind {kind} treats all columns alike, so no column can have a kind of its own")
    data = Distribution(data) if isinstance(data, ExactDistribution) else data
    source = data if isinstance(data, Data) else as_table(data)
    at = chosen(source.vertices, columns, exclude)
    ground = ground_of([source.vertices[v] for v in at], len(at))
    given = {position_of(name, source.vertices): value for name, value in (kinds or {}).items()}
    if isinstance(source, Data):
        own = ("gaussian", "continuous") if isinstance(source, Covariance) else ("discrete", "nominal")
        for other in {kind, *given.values()} - {None, *own}:
            raise InputError(f"a {type(source).__name__} can't be treated as {other}")
        return Chosen(
            ground, source.vertices, source if at == list(range(len(source.vertices))) else source._margin(at)
        )
    checks.refuse_matrix(source)
    alike: dict[Kind | None, ColumnKind] = {"gaussian": "continuous"}
    at.sort(key=lambda v: natural_key(source.vertices[v]))
    variables = (
        variable_of(source.vertices[v], source._columns[v], given.get(v, alike.get(kind)), kind == "discrete")
        for v in at
    )
    found = Chosen(ground, source.vertices, tuple(variables))
    checks.require_levels(found.variables, every_column=kind == "discrete")
    return found
