"""The families of graphs that a check or a survey runs over."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from imsets.bits.sets import reach
from imsets.errors import InputError
from imsets.graphs.sampling import simple_part
from imsets.graphs.values import ADMG
from imsets.lab import enumeration


class Family(NamedTuple):
    name: str
    plural: str
    holds: Callable[[ADMG], bool]
    on_skeleton: Callable[[int, int], Iterator[ADMG]]
    """Its graphs on one skeleton. Over all skeletons, each comes once up to relabelling."""
    few_up_to: int
    """Up to this many vertices it has fewer than 20,000 graphs."""
    nearest: Callable[[ADMG], ADMG] = lambda graph: graph
    """A member that is made from any ADMG with the right kinds of edge."""
    directed: float | None = None
    """The share of directed edges, if the family fixes it."""

    def every(self, n: int) -> Iterator[ADMG]:
        """Yield its graphs on n vertices, fewest edges first."""
        return enumeration.all_admgs(n) if self.name == "admgs" else enumeration.every(self.on_skeleton, n)

    def __reduce__(self) -> tuple[object, ...]:  # type: ignore[override, unused-ignore]
        return family_named, (self.name,)


def is_connected(graph: ADMG) -> bool:
    bits = graph.bits
    return reach(bits.adjacent, bits.everything & 1, bits.everything) == bits.everything


def _is_simple_mag(graph: ADMG) -> bool:
    return graph.is_mag() and graph.is_simple()


def _simple_mags_on(skeleton: int, n: int) -> Iterator[ADMG]:
    return filter(ADMG.is_simple, enumeration.mags_on(skeleton, n))


_ALL = [
    Family("dags", "DAGs", ADMG.is_dag, enumeration.dags_on, 6, directed=1),
    Family(
        "bidirected_graphs", "bidirected graphs", lambda g: not g.directed, enumeration.bidirected_on, 8, directed=0
    ),
    Family("simple_mags", "simple MAGs", _is_simple_mag, _simple_mags_on, 5, simple_part),
    Family("mags", "MAGs", ADMG.is_mag, enumeration.mags_on, 5, ADMG.to_mag),
    Family("classes", "equivalence classes", ADMG.is_mag, enumeration.class_members_on, 6, ADMG.to_mag),
    Family("admgs", "ADMGs", lambda g: True, enumeration.admgs_on, 4),
]
FAMILIES = {family.name: family for family in _ALL}
_ALSO = {"bidirected": "bidirected_graphs", "mag_classes": "classes", "equivalence_classes": "classes"}


def family_named(name: str) -> Family:
    key = name.lower().replace("-", "_").replace(" ", "_") if isinstance(name, str) else ""
    if _ALSO.get(key, key) not in FAMILIES:
        raise InputError(f"there is no family called {name!r:.60}; the families are {', '.join(FAMILIES)}")
    return FAMILIES[_ALSO.get(key, key)]


def narrowest_family(graphs: list[ADMG]) -> Family:
    """Return the first of DAGs, bidirected graphs, simple MAGs, MAGs and ADMGs that holds some graphs."""
    return next(family for family in _ALL if all(map(family.holds, graphs)))
