"""`survey`: plan the shards, run them, and add them up."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from numbers import Real

from imsets.algebra.imset import as_integer
from imsets.errors import InputError, UndecidedError
from imsets.graphs.sampling import as_count
from imsets.graphs.values import ADMG
from imsets.lab.calls import name_of
from imsets.lab.conjectures.parameters import Kind, parameters_of
from imsets.lab.draws import MAX_SAMPLED_VERTICES, Draws, Generator, Sweep, generator_crash
from imsets.lab.enumeration import all_skeletons, require_size, skeleton_name
from imsets.lab.families import family_named
from imsets.lab.files import loading
from imsets.lab.shards import Job, Record, ShardFolder, run_shards, wants_progress
from imsets.lab.surveys.fingerprint import fingerprint
from imsets.lab.surveys.table import Survey, SurveyRow
from imsets.lab.surveys.tally import Measure, Tally
from imsets.runtime.files import PathLike
from imsets.runtime.limits import Deadline, require_items, require_vertices
from imsets.runtime.pool import Pool
from imsets.runtime.workers import OutOfTimeError, WorkerDiedError, WorkerStoppedError

VERSION = 1
"""Of a survey's folder. It fixes the shards' files, and the graph that each seed and number gives."""

_MAX_SAMPLES = 10**8


def survey(
    function: Callable[[ADMG], object],
    over: str = "mags",
    *,
    vertices: int | Iterable[int] = range(1, 9),
    connected: bool = False,
    assuming: Callable[[ADMG], object] | None = None,
    exact_up_to: int | None = None,
    samples: int = 1000,
    degree: Sweep = None,
    directed: Sweep = None,
    generator: Generator | None = None,
    seed: int = 0,
    examples: int = 3,
    confidence: float = 0.95,
    folder: PathLike | None = None,
    time_limit: float | None = None,
    case_time_limit: float | None = None,
    isolated: bool = False,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Survey:
    """Count the values of a function: on every graph of a family where those are few, and else on random ones.

    >>> found = survey(lambda g: g.is_simple(), over="mags", vertices=[4, 12], samples=200)
    >>> found.counts[4][True], found.rows[4].exact, sum(found.counts[12].values()), found.rows[12].exact
    (104, True, 200, False)

    Args:
        function: A function of a graph. A graph on which it raises `UndecidedError` or `LimitError` is undecided.
        over: "admgs", "mags", "simple_mags", "dags", "bidirected_graphs" or "classes".
        vertices: The numbers of vertices, or one number.
        connected: Whether to take only connected graphs.
        assuming: A precondition. The graphs that don't meet it are left out of the shares.
        exact_up_to: List every graph on up to this many vertices. The default is wherever there are fewer than
            20,000, or nowhere if `degree`, `directed` or `generator` says what to draw.
        samples: The number of random graphs for each larger number of vertices.
        degree: The average degree of the random graphs, or several to choose from, as for `check`.
        directed: The chance that a random edge is directed, or several to choose from.
        generator: A function of `(n, random)` that makes the random graphs instead.
        seed: Fixes the random graphs. The result is the same for any `jobs` or `scheduler`.
        examples: How many of the smallest graphs to keep, for each value and number of vertices.
        confidence: The level of the intervals.
        folder: Keep finished shards here, and resume from them.
        time_limit: Seconds after which to raise `UndecidedError`. A call in this process is never interrupted.
        case_time_limit: Seconds after which a call is killed, and its graph counts as undecided.
        isolated: Whether to call the function only in other processes, so that it may crash or never return.
        jobs: The number of processes, or None for every core.
        scheduler: The address of a Dask scheduler, whose workers are then used instead.
        progress: Whether to show progress on standard error. The default is to do so on a terminal or in a notebook.
    """
    draws = Draws.of(family_named(over), degree, directed, connected, generator)
    if exact_up_to is None:
        exact_up_to = 0 if draws.is_chosen else draws.family.few_up_to
    sizes, exact_up_to = _sizes(vertices), as_count(exact_up_to, "exact_up_to")
    require_size(max((n for n in sizes if n <= exact_up_to), default=0))
    if not (samples := as_count(samples, "samples")):
        raise InputError("samples must be 1 or more")
    require_items(samples, "samples", "run several surveys, with other seeds", _MAX_SAMPLES)
    if not (isinstance(confidence, Real) and 0 < float(confidence) < 1):
        raise InputError(f"confidence must lie between 0 and 1, as 0.95 does, and is not {confidence!r}")
    Deadline(case_time_limit)  # it checks the number
    name, deadline = name_of(function, "the function"), Deadline(time_limit)
    options = as_integer(seed, "the seed"), as_count(examples, "examples"), case_time_limit
    measure = Measure(name, function, assuming, draws, *options)
    apart = isolated or scheduler is not None or case_time_limit is not None

    tallies = {n: Tally(measure.examples) for n in sizes}
    plan = dict(shard for n in sizes for shard in (_listed(n) if n <= exact_up_to else _sampled(n, samples)))
    with closing(Pool(jobs, scheduler, apart=apart, deadline=deadline)) as pool:
        try:
            with loading(name):
                code = pool.call(_inspect, measure) if isolated else _inspect(measure)
            store = None if folder is None else ShardFolder(folder, _job(measure, code))
            run = partial(measure.tally, deadline=deadline if pool.is_here else Deadline())
            explain = partial(_explain, measure, pool)
            for record in run_shards(run, plan, pool, store, wants_progress(progress), explain=explain):
                tallies[record["vertices"]].add_record(record)
        except OutOfTimeError:
            raise UndecidedError(
                f"{deadline.undecided()}{f'; {folder} has the finished shards' * bool(folder)}"
            ) from None
    rows = tuple(SurveyRow.of(n, n <= exact_up_to, tally) for n, tally in tallies.items())
    plural = "connected " * draws.connected + draws.family.plural
    drawn = "" if all(row.exact for row in rows) else str(draws)
    return Survey(name, plural, drawn, measure.seed, float(confidence), rows)


def _sizes(vertices: int | Iterable[int]) -> list[int]:
    sizes = set()
    for given in vertices if isinstance(vertices, Iterable) and not isinstance(vertices, str) else [vertices]:
        sizes.add(n := as_count(given, "a number of vertices"))
        require_vertices(n, MAX_SAMPLED_VERTICES, "a survey", "count over random graphs in a loop of your own")
    if not sizes:
        raise InputError("`vertices` must have at least one number")
    return sorted(sizes)


def _listed(n: int) -> Iterator[tuple[str, Record]]:
    return ((f"{n:03}v-{skeleton_name(s, n)}", {"vertices": n, "skeleton": s}) for s in all_skeletons(n))


def _sampled(n: int, samples: int) -> Iterator[tuple[str, Record]]:
    """Cut the numbers at fixed places, so that a later run can add samples. Early shards are small, for few samples."""
    start = 0
    while start < samples:
        stop = min(samples, start + min(5 + start // 20, 2000))
        yield f"{n:03}v-from-{start:09}-to-{stop:09}", {"vertices": n, "start": start, "stop": stop}
        start = stop


def _inspect(measure: Measure) -> str:
    """Check that the user's functions take a graph, and return their fingerprint."""
    for function in (measure.function, *filter(None, [measure.assuming])):
        parameters_of(function, (Kind.GRAPH,))
    return "-".join(map(fingerprint, filter(None, [measure.function, measure.assuming, measure.draws.generator])))


def _job(measure: Measure, code: str) -> Job:
    draws = measure.draws
    settings = {
        "function": measure.name,
        # Another version of Python compiles to other code, and then the name must do.
        f"the code of its functions in {sys.implementation.cache_tag}": code,
        "over": draws.family.name,
        "connected": draws.connected,
        "random graphs": "generated" if draws.generator else {"degree": draws.degrees, "directed": draws.shares},
        "seed": measure.seed,
        "examples": measure.examples,
        "case_time_limit": measure.case_time_limit,
    }
    return Job("survey", VERSION, settings)


def _explain(measure: Measure, pool: Pool, shard: Record, stop: WorkerStoppedError) -> Exception:
    """Name the graph on which a process died. Only the user's own generator is not safe to call here."""
    if not isinstance(stop, WorkerDiedError) or not stop.steps:
        return stop

    def culprit() -> ADMG | None:
        return next(islice(measure.graphs(shard), stop.steps - 1, None), None)

    pool.close()
    try:
        graph = pool.call(culprit) if measure.draws.generator else culprit()
    except WorkerDiedError as death:
        return generator_crash(shard["vertices"], death)
    return measure.crash(graph, stop) if graph else stop
