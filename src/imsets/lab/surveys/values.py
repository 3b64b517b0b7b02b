"""The values that a survey counts. They are kept as JSON holds them, so that a resumed survey equals a fresh one."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from enum import Enum
from numbers import Integral
from typing import Any

from imsets.algebra.labels import natural_key

Value = bool | int | float | str | tuple[Any, ...] | None


def as_value(value: Any) -> Value:
    """Keep None, truth values, numbers and text. Make tuples of collections, and text of anything else."""
    if value is None or type(value) in (bool, int, str):
        return value  # type: ignore[no-any-return]
    if isinstance(value, Enum):
        return as_value(value.value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return as_value(value.tolist())
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, Set | Mapping):
        return tuple(sorted(map(as_value, value.items() if isinstance(value, Mapping) else value), key=rank))
    if isinstance(value, tuple | list):
        return tuple(map(as_value, value))
    if callable(value) or isinstance(value, Iterator) or str(value) == object.__repr__(value):
        raise TypeError(f"a survey can't count a value of type {type(value).__name__}; return a number or a text")
    return str(value)


def rank(value: Value) -> tuple[Any, ...]:
    """Order values of any kinds: numbers, then text in natural order, then tuples, then None."""
    match value:
        case None:
            return (3,)
        case tuple():
            return 2, [*map(rank, value)]
        case str():
            return natural_key(value)
    return 0, value


class Counted(Counter[Any]):
    """Counts, which can also be looked up by what the function returned, such as `Category.I` for "i"."""

    def __missing__(self, key: object) -> int:
        return self.get(as_value(key), 0)
