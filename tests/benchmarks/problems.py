"""Seeded implication problems, in three families, and a clock."""

import random
import time

from imsets import CI, random_mag, refined_markov_property


def timed(job, but=None):
    """Return a job's result and its processor time, with that of all child processes `but` one."""
    import psutil

    def workers():
        return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(True) if child.pid != but)

    before, start = workers(), time.process_time()
    result = job()
    return result, time.process_time() - start + max(workers() - before, 0)


def statement(generator, n, widest=1):
    order = generator.sample(range(1, n + 1), n)
    a, b = generator.randint(1, widest), generator.randint(1, widest)
    return CI(order[:a], order[a : a + b], order[a + b : generator.randint(a + b, n)])


def markov(generator, n):
    """A graph's Markov property, and any statement."""
    return list(refined_markov_property(random_mag(n, seed=generator))), statement(generator, n)


def scattered(generator, n):
    """Random statements, so many that a fair share of all conclusions follow."""
    count = {5: 4, 6: 7, 7: 12, 8: 20, 9: 32, 10: 50, 11: 80, 12: 120}[n]
    return [statement(generator, n, widest=2) for _ in range(count)], statement(generator, n)


def cycle(generator, n):
    """a ⊥ b₁ | b₂, …, a ⊥ bₖ | b₁ give a ⊥ b₂ | b₁. Half the time a link is missing. Some noise is added."""
    a, *ring = generator.sample(range(1, n + 1), n)
    links = [CI({a}, {b}, {c}) for b, c in zip(ring, ring[1:] + ring[:1], strict=True)]
    if generator.random() < 0.5:
        links.pop(generator.randrange(len(links)))
    return links + [statement(generator, n) for _ in range(n // 2)], CI({a}, {ring[1]}, {ring[0]})


FAMILIES = {"Markov properties": markov, "random statements": scattered, "cycles": cycle}


def problem(family, n, seed):
    return FAMILIES[family](random.Random(f"{family} {n} {seed}"), n)
