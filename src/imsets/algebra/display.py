"""Lists of values that a notebook shows as mathematics."""

from typing import Protocol, TypeVar

_MOST_SHOWN = 60


class _Typeset(Protocol):
    def to_latex(self) -> str: ...


Item = TypeVar("Item", bound=_Typeset)


class Listing(tuple[Item, ...]):
    """A tuple in all else, which a notebook shows with one formula on each line."""

    __slots__ = ()

    def _repr_latex_(self) -> str:
        rows = [item.to_latex() for item in self[:_MOST_SHOWN]] or [r"\text{none}"]
        rows += [rf"\text{{and {len(self) - _MOST_SHOWN} more}}"] * (len(self) > _MOST_SHOWN)
        return r"$\begin{array}{l} " + r" \\ ".join(rows) + r" \end{array}$"
