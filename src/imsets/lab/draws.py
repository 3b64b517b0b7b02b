"""The random graphs of a check or a survey, and the words that describe them.

Counterexamples cluster at particular densities and mixes of edges, and nobody knows beforehand at which. So each graph
takes its average degree and its share of directed edges at random from a list, and is then as `random_admg` makes it.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import Any

import attrs

from imsets.bits.sets import components, members
from imsets.errors import ImsetsError, InputError
from imsets.graphs.sampling import random_admg
from imsets.graphs.values import ADMG
from imsets.lab.calls import describe, name_of
from imsets.lab.families import Family, is_connected
from imsets.runtime.workers import WorkerDiedError

MAX_SAMPLED_VERTICES = 200

DEGREES = (1.5, 2, 2.5, 3, 4, 6, 10)
SHARES = (0, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1)
_LEFT_APART = 4  # in the default sweep, one graph in this many keeps its components
_ATTEMPTS = 1000

Generator = Callable[[int, random.Random], ADMG]
Sweep = float | Iterable[float] | None
"""One value, several to choose from, or None for the usual ones."""


def _numbers(given: Any, name: str) -> tuple[float, ...]:
    values = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if not values or not all(isinstance(value, Real) for value in values):
        raise InputError(f"{name} must be a number or a list of numbers, not {given!r:.60}")
    for value in values:
        random_admg(0, **{name: value})  # it knows the ranges
    return tuple(map(float, values))


def _one_of(values: Sequence[float]) -> str:
    *others, last = (f"{value:g}" for value in values)
    return f"{', '.join(others)} or {last}" if others else last


def generator_crash(n: int, death: WorkerDiedError) -> InputError:
    return InputError(f"the generator crashed on {n} vertices: its process {death.ending}")


def _joined(graph: ADMG, directed: float, source: random.Random) -> ADMG:
    """Join each component to an earlier one by a random edge. A simple MAG stays one if those edges are directed."""
    parts = components(graph.bits.adjacent, graph.bits.everything)
    if len(parts) < 2:
        return graph
    source.shuffle(parts)
    arrows, arcs, earlier = list(graph.bits.directed), list(graph.bits.bidirected), members(parts[0])
    for part in map(members, parts[1:]):
        a, b = source.sample([source.choice(earlier), source.choice(part)], 2)
        (arrows if source.random() < directed else arcs).append((a, b))
        earlier += part
    return ADMG.from_bits(graph.ground, arrows, arcs)


@attrs.frozen
class Draws:
    """A distribution on the graphs of a family, for each number of vertices."""

    family: Family
    degrees: tuple[float, ...] | None
    shares: tuple[float, ...] | None
    connected: bool
    generator: Generator | None

    @classmethod
    def of(
        cls, family: Family, degree: Sweep, directed: Sweep, connected: bool, generator: Generator | None
    ) -> "Draws":
        """Check the options as users give them."""
        degrees = None if degree is None else _numbers(degree, "degree")
        shares = None if directed is None else _numbers(directed, "directed")
        if shares and family.directed is not None and shares != (family.directed,):
            raise InputError(f"{family.plural} have directed={family.directed}; leave `directed` out")
        if generator is not None and not callable(generator):
            raise InputError(f"a generator is a function of (n, random) that returns a graph, not {generator!r:.60}")
        if generator and (degrees or shares):
            raise InputError("a generator makes its own graphs, so it takes neither `degree` nor `directed`")
        return cls(family, degrees, shares, bool(connected), generator)

    @property
    def is_chosen(self) -> bool:
        """Whether the user has said what to draw."""
        return bool(self.degrees or self.shares or self.generator)

    @property
    def _shares(self) -> tuple[float, ...]:
        return (self.shares or SHARES) if self.family.directed is None else (self.family.directed,)

    def graph(self, n: int, source: random.Random) -> ADMG:
        """Draw a graph on n vertices."""
        if self.generator:
            return self._generated(self.generator, n, source)
        degree = source.choice(self.degrees or [usual for usual in DEGREES if usual < max(n, 2)])
        directed = source.choice(self._shares)
        graph = random_admg(n, degree=degree, directed=directed, seed=source)
        if not (self.connected or (self.degrees is None and source.randrange(_LEFT_APART))):
            return self.family.nearest(graph)
        # Making a graph simple drops edges, and can take it apart again.
        return _joined(self.family.nearest(_joined(graph, directed, source)), 1, source)

    def _generated(self, generator: Generator, n: int, source: random.Random) -> ADMG:
        for _ in range(_ATTEMPTS):
            try:
                graph = generator(n, random.Random(source.getrandbits(64)))
            except WorkerDiedError as death:
                raise generator_crash(n, death) from None
            except ImsetsError:
                raise
            except (Exception, SystemExit) as error:
                raise InputError(f"the generator, called with ({n}, random), raised {describe(error)}") from error
            if not isinstance(graph, ADMG) or len(graph.vertices) != n:
                raise InputError(f"the generator must return an ADMG on {n} vertices, not {graph!r:.200}")
            if not self.family.holds(graph):
                raise InputError(f"the generator gave {graph!s:.200}, which is not among {self.family.plural}")
            if not self.connected or is_connected(graph):
                return graph
        raise InputError(f"the generator gave no connected graph on {n} vertices in {_ATTEMPTS:,} attempts")

    def __str__(self) -> str:
        if self.generator:
            return f"{'connected ' * self.connected}graphs from {name_of(self.generator, 'your generator')}"
        steps = [f"random edges at an average degree of {_one_of(self.degrees or DEGREES)}"]
        steps[0] += ", below the number of vertices" * (self.degrees is None)
        if self.family.directed is None:
            steps.append(f"each directed with probability {_one_of(self._shares)}")
        if self.connected or self.degrees is None:
            steps.append("made connected" if self.connected else f"{_LEFT_APART - 1} in {_LEFT_APART} made connected")
        if self.family.directed is None and self.family.name != "admgs":
            steps.append("projected to a simple MAG" if self.family.name == "simple_mags" else "projected to a MAG")
        return "; ".join(steps)
