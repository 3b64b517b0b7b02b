"""`check`: the options of a search for counterexamples."""

import math
import sys
from collections.abc import Iterable
from contextlib import closing
from functools import partial, update_wrapper
from typing import TYPE_CHECKING, Any

from imsets.algebra.imset import as_integer
from imsets.errors import InputError
from imsets.graphs.sampling import as_count
from imsets.lab.calls import name_of
from imsets.lab.conjectures.parameters import Claim, Parameters, declared_kinds, parameters_of
from imsets.lab.conjectures.report import Report
from imsets.lab.conjectures.search import Search
from imsets.lab.conjectures.supplies import Bounds, supply_of
from imsets.lab.conjectures.trial import Outcome, Trial
from imsets.lab.draws import Draws, Generator, Sweep
from imsets.lab.families import family_named
from imsets.lab.files import loading
from imsets.lab.shards import wants_progress
from imsets.runtime.limits import Deadline
from imsets.runtime.pool import Pool, count_jobs
from imsets.runtime.workers import OutOfTimeError

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

BUDGET = 300_000  # enough for every ADMG on five vertices, or every MAG on six
QUICK_BUDGET = 20_000
SAMPLES = 1000


def check(
    conjecture: Claim,
    over: "str | Iterable[Any] | SearchStrategy[Any]" = "mags",
    *,
    takes: str | Iterable[str] | None = None,
    min_vertices: int = 1,
    max_vertices: int | None = None,
    connected: bool = False,
    assuming: Claim | None = None,
    budget: float | None = None,
    samples: int = SAMPLES,
    degree: Sweep = None,
    directed: Sweep = None,
    generator: Generator | None = None,
    seed: int = 0,
    collect: float = 1,
    time_limit: float | None = None,
    isolated: bool = False,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Report:
    """Try a conjecture on every graph of a family from the smallest up, and then on random larger ones.

    >>> print(check(lambda g: g.is_simple(), over="mags", max_vertices=5).counterexample)
    1 <-> 2, 1 <-> 3
    >>> check(lambda g, t: g.m_separated(t) == g.to_mag().m_separated(t), "admgs", takes=("graph", "statement"),
    ...       max_vertices=3).exhaustive
    True

    Args:
        conjecture: A function of a graph, and perhaps of more, that returns True or False, or uses `assert`.
            It must not depend on the labels. `hypothesis.assume` in it states a precondition.
        over: "admgs", "mags", "simple_mags", "dags", "bidirected_graphs" or "classes", or any iterable or strategy.
        takes: What the parameters are: "graph" once or twice, and then any of "order", "statement", "elementary",
            "vertex" and "vertices". By default their annotations say.
        min_vertices: The fewest vertices to try.
        max_vertices: The most vertices to try. For a family the default is 8.
        connected: Whether to try only connected graphs.
        assuming: A precondition, on the first graph or on more of the arguments.
        budget: The most cases to try in order: by default 300,000, or 20,000 for a family with no `max_vertices`,
            or none if `degree`, `directed` or `generator` says what to draw.
        samples: The number of random cases to try on the sizes that the budget leaves open.
        degree: The average degree of the random graphs, or several to choose from. The default is 1.5 to 10.
        directed: The chance that a random edge is directed, or several to choose from. The default is 0 to 1.
        generator: A function of `(n, random)` that makes the random graphs instead, from a `random.Random`.
        seed: Fixes the random cases. The report is the same for any `jobs` or `scheduler`.
        collect: The number of failing cases at which to stop. `math.inf` goes on to the end.
        time_limit: Seconds after which to stop, as undecided. A call in this process is never interrupted.
        isolated: Whether to call the conjecture only in other processes, so that it may crash or never return.
        jobs: The number of processes. None uses every core, once the conjecture has proved slow enough to gain.
        scheduler: The address of a Dask scheduler, whose workers are then used instead.
        progress: Whether to show progress on standard error. The default is to do so on a terminal or in a notebook.
    """
    least = as_count(min_vertices, "min_vertices")
    most = None if max_vertices is None else as_count(max_vertices, "max_vertices")
    if most is not None and most < least:
        raise InputError(f"max_vertices must be at least {least}, not {most}")
    if not (wanted := _as_bound(collect, "collect")):
        raise InputError("collect must be 1 or more")
    deadline, name = Deadline(time_limit), name_of(conjecture, "conjecture")
    kinds, cores = None if takes is None else declared_kinds(takes), count_jobs(jobs)
    pool = Pool(jobs if scheduler else jobs or 1, scheduler, apart=isolated or bool(scheduler), deadline=deadline)
    beside = Pool(1, apart=isolated, deadline=deadline)  # a generator must not queue behind the cases
    with closing(pool), closing(beside):
        if isolated and callable(generator):
            generator = update_wrapper(partial(beside.call, generator), generator, ["__name__"], [])
        family = family_named(over if isinstance(over, str) else "mags")
        draws = Draws.of(family, degree, directed, connected, generator)
        if draws.is_chosen and not isinstance(over, str):
            raise InputError("`degree`, `directed` and `generator` need the name of a family as `over`")
        if budget is None:
            budget = 0 if draws.is_chosen else QUICK_BUDGET if most is None and isinstance(over, str) else BUDGET
        counts = _as_bound(budget, "budget"), as_count(samples, "samples"), as_integer(seed, "the seed")
        bounds = Bounds(least, most, draws.connected, *counts, deadline)
        read = partial(parameters_of, conjecture, kinds)
        try:
            with loading(name):
                parameters = pool.call(read) if isolated else read()
        except OutOfTimeError:
            return Report(name, "nothing", Outcome.UNDECIDED, (), bounds.seed, timed_out=True)
        trial = Trial(conjecture, assuming, _assumed_of(assuming, parameters), wanted)
        supply = supply_of(draws if isinstance(over, str) else over, parameters, bounds)
        return Search(name, trial, supply, pool, cores).run(wants_progress(progress))


def _as_bound(value: float, name: str) -> int:
    return sys.maxsize if value == math.inf else min(as_count(value, name), sys.maxsize)


def _assumed_of(assuming: Claim | None, parameters: Parameters) -> int:
    count = 1 if assuming is None else len(parameters_of(assuming).kinds)
    if count > len(parameters.kinds):
        raise InputError("`assuming` takes more arguments than the conjecture does")
    return count
