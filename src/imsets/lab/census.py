"""The census: every Markov equivalence class of MAGs on n vertices, up to relabelling, with its category."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from math import comb
from typing import Any

import attrs

from imsets.algebra.imset import as_integer
from imsets.bits.skeletons import MAX_VERTICES
from imsets.errors import InputError, LimitError
from imsets.export.certificates import save_certificate
from imsets.graphs.sampling import as_count
from imsets.graphs.values import ADMG
from imsets.lab.audit import confirm, sample_classes
from imsets.lab.categories import Shard, shard_on
from imsets.lab.enumeration import MAX_PLAIN_VERTICES, all_skeletons, graph_of, require_size, skeleton_name
from imsets.lab.shards import Job, Record, ShardFolder, make_folder, progress_bar, run_shards
from imsets.markov.certificates import Category, Verdict
from imsets.markov.classify import classify
from imsets.runtime.files import PathLike
from imsets.runtime.pool import Pool, run_tasks
from imsets.runtime.text import table

VERSION = 1

# Up to here, one process has finished before others could start.
MAX_QUICK_VERTICES = 6


@attrs.frozen
class Counts:
    """Numbers of classes: in all, holding a simple MAG, holding a DAG, and in each category."""

    classes: int
    simple: int
    dag: int
    i: int
    ii: int
    iii: int

    @classmethod
    def _of(cls, shards: Iterable[Shard]) -> "Counts":
        rows = [(shard.classes, shard.simple, shard.dag, len(shard.ii), len(shard.iii)) for shard in shards]
        classes, simple, dag, ii, iii = (sum(row[column] for row in rows) for column in range(5))
        return cls(classes, simple, dag, classes - ii - iii, ii, iii)


@attrs.frozen(repr=False)
class Census:
    """The classes on `vertices` vertices with at most `max_edges` edges."""

    vertices: int
    max_edges: int
    _shards: tuple[Shard, ...]

    @property
    def total(self) -> Counts:
        """The counts over all graphs."""
        return Counts._of(self._shards)

    @property
    def connected(self) -> Counts:
        """The counts over connected graphs."""
        return Counts._of(shard for shard in self._shards if shard.connected)

    @property
    def by_edges(self) -> tuple[Counts, ...]:
        """The counts over all graphs with no edge, with one edge, and so on."""
        return tuple(Counts._of(shards) for _, shards in groupby(self._shards, lambda shard: shard.edges))

    @property
    def connected_by_edges(self) -> tuple[Counts, ...]:
        """The same, over connected graphs."""
        levels = groupby(self._shards, lambda shard: shard.edges)
        return tuple(Counts._of(shard for shard in shards if shard.connected) for _, shards in levels)

    def failures(self) -> Iterator[tuple[ADMG, Category]]:
        """Yield one MAG of each class outside category (i), with its category, fewest edges first."""
        return (failure for shard in self._shards for failure in _failures(shard))

    def save_certificates(
        self, folder: PathLike, *, jobs: int | None = None, scheduler: str | None = None, progress: bool = False
    ) -> None:
        """Write the verdict on each of `failures()`, with its graph and certificate, to a file in a folder."""
        path, first, count = make_folder(folder), {}, 0
        for shard in self._shards:
            if shard.ii or shard.iii:
                first[shard] = count + 1
                count += len(shard.ii) + len(shard.iii)
        finished = run_tasks(_verdicts, first, jobs=_jobs(self.vertices, jobs, scheduler), scheduler=scheduler)
        with closing(finished), progress_bar(progress, "certificates", total=count) as bar:
            for shard, verdicts in finished:
                for number, verdict in enumerate(verdicts, first[shard]):
                    name = f"{self.vertices}v-{shard.edges:02}e-{number:05}-{verdict.category.value}.json"
                    save_certificate(verdict, path / name)
                    bar.update()

    def verify(
        self,
        samples: int = 100,
        *,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> dict[Category, int]:
        """Put `samples` random classes of each category through the independent checker, or all if there are fewer.

        Return how many were confirmed. Raise `CertificateError` if it rejects a verdict, or if a verified category
        is not the one that the census recorded.

        >>> {category.value: count for category, count in census(5).verify(20).items()}
        {'i': 20, 'ii': 1, 'iii': 0}
        """
        picks = sample_classes(self._shards, as_count(samples, "samples"), as_integer(seed, "the seed"))
        confirmed: Counter[Category] = Counter()
        finished = run_tasks(confirm, picks.items(), jobs=_jobs(self.vertices, jobs, scheduler), scheduler=scheduler)
        with closing(finished), progress_bar(progress, "verifying", total=sum(map(len, picks.values()))) as bar:
            for (_, some), _ in finished:
                confirmed.update(category for category, _ in some)
                bar.update(len(some))
        return {category: confirmed[category] for category in Category}

    def __str__(self) -> str:
        bound = f" with at most {self.max_edges} edges" if self.max_edges < comb(self.vertices, 2) else ""
        rows = [*enumerate(self.by_edges), ("all", self.total), ("connected", self.connected)]
        cells = [[name, *(f"{count:,}" for count in attrs.astuple(counts))] for name, counts in rows]
        heading = ["edges", "classes", "simple", "DAG", "(i)", "(ii)", "(iii)"]
        title = f"Markov equivalence classes of MAGs on {self.vertices} vertices{bound}, up to relabelling"
        return "\n".join([title, "", *table([heading, *cells], ">" * len(heading))])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def __repr__(self) -> str:
        return f"census({self.vertices}, max_edges={self.max_edges})"


def _failures(shard: Shard) -> Iterator[tuple[ADMG, Category]]:
    for category, graphs in (Category.II, shard.ii), (Category.III, shard.iii):
        yield from ((graph_of(shard.skeleton, arrows, shard.vertices), category) for arrows in graphs)


def _verdicts(shard: Shard) -> list[Verdict]:
    return [classify(graph) for graph, _ in _failures(shard)]


def _jobs(n: int, jobs: int | None, scheduler: str | None) -> int | None:
    return 1 if jobs is None and scheduler is None and n <= MAX_QUICK_VERTICES else jobs


def _compile_for_workers(n: int, scheduler: str | None) -> None:
    if n > MAX_PLAIN_VERTICES and scheduler is None:
        from imsets.bits import compiled

        compiled.prepare()


def _classify_shard(shard: Record) -> Record:
    return attrs.asdict(shard_on(**shard))


def census_folder(path: PathLike, n: int) -> ShardFolder:
    """Make or open the folder of the census on n vertices."""
    return ShardFolder(path, Job("census", VERSION, {"vertices": n}))


def require_scope(n: int, max_edges: int | None) -> None:
    require_size(n, "the census")
    if max_edges is not None and (type(max_edges) is not int or max_edges < 0):
        raise InputError(f"max_edges must be an integer, 0 or more, not {max_edges!r}")
    if n == MAX_VERTICES and max_edges is None:
        raise LimitError(
            "the census on 8 vertices takes many hours, so it needs --max-edges (max_edges in Python):"
            " 9 takes about a minute, and 28 is all of it"
        )


def census(
    n: int,
    *,
    max_edges: int | None = None,
    folder: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Census:
    """Classify every Markov equivalence class of MAGs on n vertices, up to relabelling. Every verdict is exact.

    The work comes in shards, one for each skeleton, with the fewest edges first. A `folder` keeps each shard as it
    finishes, and a later run takes those from there. The shards run in `jobs` processes, by default one for each
    core, or on the Dask cluster whose `scheduler` has the given address. n is at most 8, and 8 needs `max_edges`.

    >>> found = census(5)
    >>> found.connected
    Counts(classes=285, simple=207, dag=119, i=284, ii=1, iii=0)
    >>> [(len(graph.bidirected), category.value) for graph, category in found.failures()]
    [(5, 'ii')]
    """
    require_scope(n, max_edges)
    pool = Pool(_jobs(n, jobs, scheduler), scheduler)
    store = None if folder is None else census_folder(folder, n)
    plan = {skeleton_name(s, n): {"vertices": n, "skeleton": s} for s in all_skeletons(n, max_edges)}
    with closing(pool):
        prepare = partial(_compile_for_workers, n, scheduler)
        records = run_shards(_classify_shard, plan, pool, store, progress, prepare=prepare)
    shards = tuple(Shard(**record) for record in records)
    return Census(n, shards[-1].edges, shards)
