"""The census: every Markov equivalence class of MAGs on n vertices, up to relabelling, with its category."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from typing import Any

import attrs

from imsets.bits.skeletons import MAX_VERTICES
from imsets.errors import InputError, LimitError
from imsets.export.certificates import save_certificate
from imsets.graphs.values import ADMG
from imsets.lab.enumeration import MAX_PLAIN_VERTICES, all_skeletons, graph_of, require_size
from imsets.lab.shards import Shard, ShardFolder, make_folder, run_shard
from imsets.markov.certificates import Category, Verdict
from imsets.markov.classify import classify
from imsets.runtime.files import PathLike
from imsets.runtime.pool import count_jobs, run_tasks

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
        with closing(finished), _bar(progress, "certificates", total=count) as bar:
            for shard, verdicts in finished:
                for number, verdict in enumerate(verdicts, first[shard]):
                    name = f"{self.vertices}v-{shard.edges:02}e-{number:05}-{verdict.category.value}.json"
                    save_certificate(verdict, path / name)
                    bar.update()

    def __repr__(self) -> str:
        return f"census({self.vertices}, max_edges={self.max_edges})"


def _failures(shard: Shard) -> Iterator[tuple[ADMG, Category]]:
    for category, graphs in (Category.II, shard.ii), (Category.III, shard.iii):
        yield from ((graph_of(shard.skeleton, arrows, shard.vertices), category) for arrows in graphs)


def _verdicts(shard: Shard) -> list[Verdict]:
    return [classify(graph) for graph, _ in _failures(shard)]


def _jobs(n: int, jobs: int | None, scheduler: str | None) -> int | None:
    return 1 if jobs is None and scheduler is None and n <= MAX_QUICK_VERTICES else jobs


def _bar(shown: bool, name: str, **counts: int) -> Any:
    from tqdm import tqdm

    # Written to a log, a bar that is redrawn ten times a second would bury all else.
    pause = 0.2 if shown and sys.stderr.isatty() else 10
    return tqdm(desc=name, unit="", disable=not shown, delay=1, mininterval=pause, miniters=1, **counts)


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
    jobs = _jobs(n, jobs, scheduler)
    count_jobs(jobs)
    store = None if folder is None else ShardFolder(folder, n)
    skeletons = list(all_skeletons(n, max_edges))
    done = store.load(skeletons) if store else {}
    if progress and done:
        print(f"imsets: resuming from {folder}, which has {len(done):,} of {len(skeletons):,} shards", file=sys.stderr)
    if waiting := [skeleton for skeleton in skeletons if skeleton not in done]:
        if n > MAX_PLAIN_VERTICES and scheduler is None:
            from imsets.bits import compiled

            compiled.prepare()
        finished = run_tasks(partial(run_shard, n), waiting, jobs=jobs, scheduler=scheduler)
        with closing(finished), _bar(progress, "shards", total=len(skeletons), initial=len(done)) as bar:
            for skeleton, shard in finished:
                if store:
                    store.save(shard)
                done[skeleton] = shard
                bar.update()
    shards = tuple(done[skeleton] for skeleton in skeletons)
    return Census(n, shards[-1].edges, shards)
