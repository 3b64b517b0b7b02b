"""Times the symbolic algebra: `python -m tests.benchmarks.symbolic`.

Each figure is the process time to build an expression and to answer, on symbols that no earlier run has cached.
"""

import operator
import random
import time
from functools import reduce

import sympy

from imsets import Imset
from imsets.symbolic import counterexample, delta, is_identity, set_symbols, to_imset, to_sympy, union
from imsets.symbolic import semi_elementary as u


def chain_rule(blocks, last=None):
    """Return both sides, with the sets on the right spelled so that SymPy can't cancel them by their form."""
    a, *rest = blocks
    whole = union(rest)
    links = (u(a, block, whole - union(rest[i:])) for i, block in enumerate(rest[:last]))
    return u(a, whole), sympy.Add(*links)


def free_symbols(n):
    free = set_symbols(f"F{n}_:{n}")
    sides = chain_rule([free[i] - union(free[:i]) for i in range(n)])
    parity = delta(reduce(operator.xor, free)) - delta(reduce(lambda a, b: (a | b) - (a & b), free[:8]) ^ xor(free[8:]))
    assert is_identity(sides[0] + parity, sides[1])


def xor(sets):
    return reduce(operator.xor, sets, frozenset())


def disjoint_blocks(n):
    assert is_identity(*chain_rule(set_symbols(f"B{n}_:{n}", disjoint=True)))


def refutation(n):
    left, right = chain_rule(set_symbols(f"R{n}_:{n}", disjoint=True), last=-1)
    sets = counterexample(left, right)
    assert to_imset(left, sets) != to_imset(right, sets)


def concrete_vertices(n):
    a = union(set_symbols(f"V{n}_:8"))
    assert is_identity(sympy.Add(*(delta(a | {v}) + delta(a - {v}) - delta(a ^ {v}) for v in range(n))), n * delta(a))


def round_trip(terms):
    generator = random.Random(terms)
    sets = ([f"x{v}" for v in range(20) if mask >> v & 1] for mask in generator.sample(range(2**20), terms))
    imset = Imset((subset, generator.choice([-3, -1, 1, 2])) for subset in sets)
    assert to_imset(to_sympy(imset)) == imset


CASES = [
    ("an identity over {} free symbols", free_symbols, [8, 18]),
    ("the chain rule over {} disjoint blocks", disjoint_blocks, [50, 500]),
    ("a near miss over {} blocks, refuted and substituted", refutation, [50]),
    ("8 free symbols and {} concrete vertices", concrete_vertices, [10, 100]),
    ("an imset of {} terms to SymPy and back", round_trip, [1000, 10000]),
]


def main():
    for title, run, sizes in CASES:
        for size in sizes:
            start = time.process_time()
            run(size)
            print(f"{title.format(size):<55}{time.process_time() - start:7.3f} s", flush=True)


if __name__ == "__main__":
    main()
