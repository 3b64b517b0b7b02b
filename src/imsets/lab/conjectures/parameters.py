"""What a conjecture's parameters stand for."""

import inspect
import re
from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from imsets.errors import InputError

Claim = Callable[..., object]

_ORDER_NAMES = {"o", "ord", "topo", "pi", "sigma", "perm", "permutation"}


class Kind(Enum):
    """What a parameter takes. The values are the words for `takes`."""

    GRAPH = "graph"
    ORDER = "order"
    STATEMENT = "statement"
    ELEMENTARY = "elementary"
    VERTEX = "vertex"
    VERTICES = "vertices"
    UNKNOWN = None
    """Only tuples of the user's own can fill it."""


# The first of these that an annotation matches decides, as in tuple[Vertex, ...].
_ANNOTATIONS = {
    r"\bADMG\b": Kind.GRAPH,
    r"(?i)\b(tuple|list|sequence|iterable)\b": Kind.ORDER,
    r"^[^\[]*\bCI\b": Kind.STATEMENT,
    r"(?i)\b(frozenset|set|abstractset)\b": Kind.VERTICES,
    r"\b(Vertex|int|str)\b": Kind.VERTEX,
}


class Parameters(NamedTuple):
    names: tuple[str, ...]
    kinds: tuple[Kind, ...]
    assumed: str = ""
    """The name of a second parameter that was taken as a graph only because nothing said otherwise."""

    @property
    def is_pair(self) -> bool:
        return self.kinds[1:2] == (Kind.GRAPH,)

    @property
    def extras(self) -> tuple[Kind, ...]:
        """The kinds that follow the one or two graphs."""
        return self.kinds[1 + self.is_pair :]

    def require_known(self) -> None:
        """Refuse parameters for which a graph alone gives no values."""
        if {Kind.UNKNOWN, Kind.GRAPH} & {*self.extras}:
            raise InputError(
                f"it is not known what a conjecture of ({', '.join(self.names)}) takes. Say so with annotations, or as"
                " in takes=('graph', 'order', 'statement'), or pass tuples of arguments as `over`"
            )


def declared_kinds(takes: str | Iterable[str]) -> tuple[Kind, ...]:
    """Read `takes`: some words, or one text with commas."""
    words = takes.replace(",", " ").split() if isinstance(takes, str) else takes
    known = {kind.value: kind for kind in Kind if kind.value}
    try:
        kinds = tuple(known[word] for word in words)
    except (KeyError, TypeError):
        raise InputError(f"`takes` lists some of {', '.join(known)}, and is not {takes!r:.60}") from None
    if kinds[:1] != (Kind.GRAPH,) or Kind.GRAPH in kinds[2:]:
        raise InputError(f"`takes` must start with its one or two graphs, unlike {takes!r:.60}")
    return kinds


def _is_called_order(name: str) -> bool:
    return "order" in name.lower().split("_") or name.lower() == "ordering"


def _kind_of(parameter: inspect.Parameter, place: int) -> Kind:
    """Go by the annotation. Without one, only a second parameter has a default, and it is told by its name."""
    annotation = "" if parameter.annotation is parameter.empty else str(parameter.annotation)
    kind = next((kind for pattern, kind in _ANNOTATIONS.items() if re.search(pattern, annotation)), Kind.UNKNOWN)
    name = parameter.name.lower()
    if kind is Kind.UNKNOWN and (_is_called_order(name) or (place == 1 and ("order" in name or name in _ORDER_NAMES))):
        return Kind.ORDER
    return kind


def parameters_of(claim: Claim, declared: tuple[Kind, ...] | None = None) -> Parameters:
    """Read a signature, and check it against the kinds that were declared."""
    if not callable(claim):
        raise InputError(f"a conjecture is a function, such as lambda g: g.is_simple(), not {claim!r}")
    inspect.unwrap(claim)  # this loads a function in a file, whose faults must not be caught below
    try:
        signature = inspect.signature(claim)
    except (TypeError, ValueError):  # some built-in functions have none
        return Parameters((), declared or (Kind.GRAPH,))
    places = [p for p in signature.parameters.values() if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    count = len(declared) if declared else max(1, sum(p.default is p.empty for p in places))
    try:
        signature.bind(*range(count))
    except TypeError:
        if declared:
            words = ", ".join(str(kind.value) for kind in declared)
            raise InputError(f"expected a function of ({words}), not of {signature}") from None
        raise InputError(f"a conjecture takes a graph and perhaps more, not {signature}") from None
    names = tuple(p.name for p in places)
    if declared:
        return Parameters(names, declared)
    if count == 1 and names[1:] and _is_called_order(names[1]):  # an optional order is covered too
        count = 2
    kinds = (Kind.GRAPH, *(_kind_of(places[place], place) for place in range(1, count)))
    if kinds[1:] == (Kind.UNKNOWN,):
        return Parameters(names, (Kind.GRAPH, Kind.GRAPH), assumed=names[1])
    return Parameters(names, kinds)
