"""The census against the linear-programming baseline: `python -m tests.benchmarks.census [--eight E]`.

With `--eight E` it only estimates, from a sample, the cost of eight vertices with more than E edges.
"""

import contextlib
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from math import comb

import click
import psutil

from imsets import standard_imset
from imsets.bits import compiled
from imsets.bits.skeletons import skeletons
from imsets.lab import mag_classes
from imsets.lab.categories import failures_among
from imsets.lab.enumeration import all_skeletons, classes_on, graph_of
from tests.benchmarks import baseline


def run_census(n, **environment):
    """Return the report, the wall time, the processor time of all processes, and their peak memory together."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "imsets", "census", str(n), "--json", "--folder", folder]
        before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), 0
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=os.environ | environment)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.1)
        after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic() - start
        output.seek(0)
        return json.load(output), wall, sum(after[:2]) - sum(before[:2]), peak


def timed(job, *arguments):
    start = time.process_time()
    return job(*arguments), time.process_time() - start


def baseline_seconds(chance, count=300):
    """Return the baseline's mean time on a uniform sample of the seven-vertex classes."""
    classes = [(skeleton, arrows) for skeleton in all_skeletons(7) for _, arrows in classes_on(skeleton, 7)]
    sample = [list(standard_imset(graph_of(*chosen, 7)).to_dense()) for chosen in chance.sample(classes, count)]
    baseline.represented(sample[0])  # it builds its matrix once
    return statistics.mean(timed(baseline.represented, dense)[1] for dense in sample)


def estimate_eight(done, chance, count=8):
    """Enumerate a few skeletons for each number of edges, and classify some of their classes."""
    compiled.prepare()
    total_classes = total_seconds = variance = 0
    for edges in range(done + 1, comb(8, 2) + 1):
        level, costs, sizes = skeletons(8, edges), [], []
        for skeleton in chance.sample(level, min(count, len(level))):
            found, listing = timed(classes_on, skeleton, 8)
            # Neighbours in the list share subgraphs, as they do in a whole shard.
            start = chance.randrange(len(found))
            sample = [arrows for _, arrows in (found * 2)[start : start + min(len(found), 2000)]]
            costs.append(listing + timed(failures_among, sample, skeleton, 8)[1] * len(found) / len(sample))
            sizes.append(len(found))
        classes, seconds = len(level) * statistics.mean(sizes), len(level) * statistics.mean(costs)
        total_classes, total_seconds = total_classes + classes, total_seconds + seconds
        variance += len(level) ** 2 * statistics.variance(costs) / count if len(level) > count else 0
        print(f"8 vertices, {edges} edges: about {classes:,.0f} classes and {seconds:,.0f} s", flush=True)
    hours = f"{total_seconds / 3600:.0f} hours (standard error {variance**0.5 / 3600:.0f})"
    print(f"8 vertices, more than {done} edges: about {total_classes:,.0f} classes and {hours}")


@click.command()
@click.option("--eight", type=int, metavar="E")
def main(eight):
    chance = random.Random(0)
    if eight is not None:
        return estimate_eight(eight, chance)
    print(f"listing the classes on 5 vertices: {timed(list, mag_classes(5))[1]:.2f} s")
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (run_census(6, NUMBA_CACHE_DIR=cache)[1] for _ in range(2))
    print(f"6 vertices: {warm:.1f} s with a warm cache, {cold:.1f} s with none")
    compiled.prepare()
    report, wall, seconds, peak = run_census(7)
    assert [report[key] for key in ("classes", "ii", "iii")] == [1_774_611, 15_283, 399]
    each = baseline_seconds(chance)
    print(f"7 vertices: {report['classes']:,} classes in {wall:.0f} s")
    print(f"  processor time: {seconds:.0f} s, against {1000 * each:.1f} ms a class for the baseline")
    print(f"  that is 1/{each * report['classes'] / seconds:.0f} of the baseline's time")
    print(f"  peak memory: {peak / 2**30:.2f} GiB")
    return None


if __name__ == "__main__":
    main()
