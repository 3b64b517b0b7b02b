"""Times `prove` beside PSITIP: `python -m tests.benchmarks.inequalities PYTHON [PROBLEMS]`.

PYTHON is an interpreter that has PSITIP and OR-Tools, in an environment of its own. Each figure is process time, from
the problem as each tool takes it to the answer, after a first call has loaded all libraries. Ours includes the check of
the certificate by the independent checker.
"""

import json
import random
import subprocess
import sys
from collections import Counter
from statistics import median

from imsets import CI, random_dag, refined_markov_property
from imsets.symbolic import prove
from tests.benchmarks.problems import statement, timed

ZHANG_YEUNG = "2 I(c;d) <= I(a;b) + I(a;c,d) + 3 I(c;d|a) + I(c;d|b)"
PEER = """
import json, sys, time
from psitip import Comp, Expr, H, I, Region, rv

def answer(claim, independences, constraints):
    def variables(names):
        return sum((rv(f"x{name}") for name in names), Comp.empty())
    def total(terms):
        found = Expr.zero()
        for c, a, b, given in terms:
            x, y, z = map(variables, (a, b, given))
            found += c * (H(x | z) if a == b else I(x & y | z))
        return found
    region = Region.universe()
    for a, b, given in independences:
        region &= total([[1, a, b, given]]) == 0
    for terms in constraints:
        region &= total(terms) >= 0
    return bool(region.implies(total(claim) >= 0))

for line in sys.stdin:
    problem, start = json.loads(line), time.process_time()
    print(json.dumps([answer(*problem), time.process_time() - start]), flush=True)
"""


def information(coefficient, t):
    return [coefficient, sorted(t.left), sorted(t.right), sorted(t.given)]


def entropy(coefficient, subset, given=()):
    return [coefficient, sorted(subset), sorted(subset), sorted(given)]


def hidden_sum(generator, n, terms=None):
    """A sum of mutual informations, written out in entropies."""
    form = Counter()
    for _ in range(terms or generator.randint(n // 2, n)):
        weight = generator.randint(1, 3)
        form.subtract({subset: weight * sign for subset, sign in statement(generator, n, 2).imset().items()})
    return [entropy(c, subset) for subset, c in form.items() if c and subset], [], []


def long_sum(generator, n):
    """The same with 3n terms, among which many entropies cancel."""
    return hidden_sum(generator, n, 3 * n)


def near_miss(generator, n):
    """A hidden sum, less one more mutual information."""
    return [*hidden_sum(generator, n)[0], information(-1, statement(generator, n))], [], []


def shearer(generator, n):
    """Shearer's inequality for a random cover, of which Han's is a case."""
    cover = [generator.sample(range(1, n + 1), generator.randint(n // 2, n - 1)) for _ in range(n)]
    least = min(sum(v in subset for subset in cover) for v in range(1, n + 1))
    return [*(entropy(1, subset) for subset in cover), entropy(-least, range(1, n + 1))], [], []


def data_processing(generator, n):
    """Along a Markov chain, an inner pair shares at least as much as an outer one. Half are turned round."""
    order, sign = generator.sample(range(1, n + 1), n), generator.choice([1, -1])
    b, c = sorted(generator.sample(range(1, n - 1), 2))
    claim = [information(sign, CI({order[b]}, {order[c]})), information(-sign, CI({order[0]}, {order[-1]}))]
    return claim, [[order[:i], [order[i + 1]], [order[i]]] for i in range(1, n - 1)], []


def under_a_dag(generator, n):
    """Compare two random mutual informations, under the Markov property of a random DAG."""
    given = refined_markov_property(random_dag(n, seed=generator))
    claim = [information(sign, statement(generator, n, 2)) for sign in (1, -1)]
    return claim, [information(1, t)[1:] for t in given], []


def under_constraints(generator, n):
    """Each of three constraints compares two informations. The claim is a hidden sum plus two of them."""
    constraints = [[information(sign, statement(generator, n, 2)) for sign in (1, -1)] for _ in range(3)]
    return [*hidden_sum(generator, n, 3)[0], *constraints[0], *constraints[1]], [], constraints


def network(generator, n):
    """Three sources, and functions of two earlier variables each. Compare the entropies of two sets."""
    functions = [[entropy(-1, [v], generator.sample(range(1, v), 2))] for v in range(4, n + 1)]
    claim = [entropy(1, generator.sample(range(1, n), 3)), entropy(-1, [n - 1, n])]
    return claim, [[[1], [2], []], [[1, 2], [3], []]], functions


FAMILIES = [hidden_sum, long_sum, near_miss, shearer, data_processing, under_a_dag, under_constraints, network]


def as_text(claim, independences, constraints):
    def term(c, *sets):
        a, b, given = (",".join(f"x{v}" for v in each) for each in sets)
        return f"{c:+} " + (f"H({a}" if a == b else f"I({a};{b}") + (f"|{given})" if given else ")")

    relations = [" ".join(term(*each) for each in terms) + " >= 0" for terms in (claim, *constraints)]
    return relations[0], [*(f"{term(1, *t)} = 0" for t in independences), *relations[1:]]


def main(python, count=20):
    with subprocess.Popen([python, "-c", PEER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def both(problem):
            print(json.dumps(problem), file=peer.stdin, flush=True)
            provable, theirs = json.loads(peer.stdout.readline())
            texts = as_text(*problem)
            holds, ours = timed(lambda: prove(*texts).holds, but=peer.pid)
            assert provable == bool(holds), texts
            return holds, ours, theirs

        for family in FAMILIES:
            both(family(random.Random(0), 8))
        for n in 8, 10:  # these reach the local search, and the solver's own process
            prove(f"{ZHANG_YEUNG} + {' + '.join(f'H(x{v})' for v in range(4, n))}")
        print(f"{'':<22}{'yes':>4}{'no':>4}{'open':>5}{'ours, ms':>10}{'PSITIP':>9}{'ratio':>7}{'median ratio':>14}")
        for n in 8, 10:
            everything = []
            for family in (*FAMILIES, None):
                runs = family and [both(family(random.Random(f"{n} {seed}"), n)) for seed in range(int(count))]
                everything += runs or []
                answers, ours, theirs = zip(*runs or everything, strict=True)
                counts = "{:>4}{:>4}{:>5}".format(*map(answers.count, (True, False, None)))
                means = f"{1000 * sum(ours) / len(ours):>10.1f}{1000 * sum(theirs) / len(ours):>9.0f}"
                ratios = (
                    f"{sum(theirs) / sum(ours):>7.1f}{median(b / a for a, b in zip(ours, theirs, strict=True)):>14.1f}"
                )
                print(
                    f"{n:>2} {family.__name__.replace('_', ' ') if family else 'all':<19}{counts}{means}{ratios}",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
