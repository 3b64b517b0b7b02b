"""Work past a limit is refused, within a small cap on memory."""

import subprocess
import sys

import pytest

SETUP = """
import resource
from itertools import combinations, pairwise
from imsets import *

resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
empty, path = ADMG(range(40)), ADMG(bidirected=pairwise(range(60)))
star = ADMG(bidirected=[(0, v) for v in range(1, 40)])
collider = ADMG(directed=[(v, 0) for v in range(1, 31)])
wide = standard_imset(ADMG(range(60)))
chain = [CI({v}, range(v - 1), {v - 1}) for v in range(2, 20)]
"""

JOBS = [
    "star.heads()",
    "refined_markov_property(star)",
    "power_dag(star)",
    "standard_imset(path)",
    "decompose(path)",
    "collider.parametrizing_sets()",
    "characteristic_imset(collider)",
    "empty.missing_sets()",
    "empty.m_separations()",
    "ADMG(range(20)).m_separations()",
    "ordered_markov_property(empty)",
    "wide.to_dense()",
    "to_characteristic(0 * wide)",
    "from_characteristic(delta(range(40)))",
    "is_structural(wide)",
    "is_combinatorial(wide)",
    "independence_model(wide)",
    "defines_model(2 * standard_imset(empty), empty)",
    "implies([CI({v}, range(v - 1), {v - 1}) for v in range(2, 60)], CI({0}, {59}))",
    "derive(chain, CI({0}, {19}))",
    "semigraphoid_closure(chain)",
    "CI(range(20), range(20, 40)).constrained_sets()",
    "random_admg(10**9)",
]


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_refusals_fit_in_a_gibibyte():
    attempts = "".join(f"try: {job}\nexcept LimitError: print({job!r})\n" for job in JOBS)
    result = subprocess.run([sys.executable, "-c", SETUP + attempts], capture_output=True, text=True, timeout=300)
    assert (result.stdout.splitlines(), result.stderr) == (JOBS, "")
