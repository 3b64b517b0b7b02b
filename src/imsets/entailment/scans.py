"""Whole families of simple distributions, tried against some requirements at once. They only propose."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations, product
from math import factorial
from typing import Any

import numpy as np

from imsets.algebra.codes import LinearCode
from imsets.algebra.vectors import primes_from
from imsets.bits.sets import members
from imsets.entailment.certificates import Example
from imsets.entailment.lifts import grouped
from imsets.entailment.problem import Requirement
from imsets.runtime.limits import check_time

_MOST_FOR_ALL_CODES = 7
_MOST_FOR_ALL_SETS = 18
_MOST_CELLS = 2**27
_AT_ONCE = 2**21
_STARTS, _SWEEPS = 100, 3
_TOLERANCE = 1e-9


def _is_huge(requirement: Requirement) -> bool:
    return max(map(abs, (requirement.least, *requirement.form.values()))) > 2**40


def _arrays(requirement: Requirement) -> tuple[Any, Any]:
    """Return the sets and their coefficients, which stay Python's integers where floating point would round them."""
    kind = object if _is_huge(requirement) else np.float64
    return np.array([*requirement.form], np.int64), np.array([*requirement.form.values()], kind)


def _modulus(k: int, size: int) -> int:
    return 2 if k in (1, size - 1, size) else next(primes_from(size - 1))


@cache
def _sets_and_dimensions(n: int, binary: bool) -> tuple[Any, Any]:
    """Return each S with each k, those with the fewest outcomes first."""
    sets, shapes = (
        np.arange(1 << n, dtype=np.uint32),
        [(k, size) for size in range(n + 1) for k in range(1, max(size, 2))],
    )
    shapes = [(k, size) for k, size in shapes if size and binary == (_modulus(k, size) == 2)]
    shapes.sort(key=lambda shape: (_modulus(*shape) ** shape[0], shape[1]))
    chosen = [sets[np.bitwise_count(sets) == size] for _, size in shapes]
    dimensions = np.repeat(np.array([k for k, _ in shapes], np.uint8), [len(each) for each in chosen])
    return np.concatenate([sets[:0], *chosen]), dimensions


def maximum_distance(n: int, requirements: Sequence[Requirement], binary: bool) -> LinearCode | None:
    """Try the codes in which any k vertices of a set S are independent and fix the rest of S: rank(A) = min(|A∩S|, k).

    The `binary` ones are a bit that S shares, and a parity check on S. The others are Reed–Solomon codes.
    """
    if len(requirements[0].form) + 1 << n > _MOST_CELLS >> (0 if binary else 2) or n > _MOST_FOR_ALL_SETS:
        return _on_mentioned_sets(n, requirements) if binary else None
    sets, dimensions = _sets_and_dimensions(n, binary)
    for requirement in requirements:
        if not len(sets):
            break
        masks, coefficients = _arrays(requirement)
        total, step = np.zeros(len(sets), coefficients.dtype), _AT_ONCE // len(sets) + 1
        for start in range(0, len(masks), step):
            check_time()
            counts = np.bitwise_count(masks[start : start + step, None].astype(np.uint32) & sets)
            total += coefficients[start : start + step] @ np.minimum(counts, dimensions)
        sets, dimensions = sets[total >= requirement.least], dimensions[total >= requirement.least]
    return _reed_solomon(int(dimensions[0]), members(int(sets[0]))).margin(range(n)) if len(sets) else None


def _on_mentioned_sets(n: int, requirements: Sequence[Requirement]) -> LinearCode | None:
    """Where there are too many sets S, try only a few: those of the first requirement, and their complements."""
    everything, mentioned = (1 << n) - 1, [0, *requirements[0].form][:_STARTS]
    for chosen in sorted({*mentioned, *(everything ^ mask for mask in mentioned)} - {0}, key=int.bit_count):
        for k in {1, max(chosen.bit_count() - 1, 1)}:
            check_time()
            if all(
                sum(c * min((s & chosen).bit_count(), k) for s, c in each.form.items()) >= each.least
                for each in requirements
            ):
                return _reed_solomon(k, members(chosen)).margin(range(n))
    return None


def _reed_solomon(k: int, vertices: list[int]) -> LinearCode:
    """The vertices show a random polynomial of degree below k: the first its top coefficient, and the others values."""
    if k == len(vertices) - 1:
        forms = [[int(i in (j, k)) for j in range(k)] for i in range(k + 1)]
    else:
        forms = [[0] * (k - 1) + [1], *([x**j for j in range(k)] for x in range(len(vertices) - 1))]
    return LinearCode(vertices, ([form] for form in forms), _modulus(k, len(vertices)))


@cache
def _one_bit_codes(n: int, k: int) -> tuple[Any, Any]:
    """Return the forms of each code in k bits, in echelon form and with the fewest terms first, and its ranks."""
    choices = (
        [[1 << pivots.index(v)] if v in pivots else range(1 << sum(p < v for p in pivots)) for v in range(n)]
        for pivots in combinations(range(n), k)
    )
    forms = np.array([code for choice in choices for code in product(*choice)], np.uint8)
    forms = forms[np.argsort(np.bitwise_count(forms).sum(axis=1), kind="stable")]
    showing = sum((np.bitwise_count(forms[:, v, None] & np.arange(1 << k, dtype=np.uint8)) & 1) << v for v in range(n))
    words, sets = np.zeros((len(forms), 1 << n), np.float32), np.arange(1 << n)
    words[np.arange(len(forms))[:, None], showing] = 1
    # The rank of S is k less the dimension of the words that are 0 on S.
    return forms, (k - np.log2((sets[:, None] & sets == 0).astype(np.float32) @ words.T).round()).astype(np.int8)


def one_bit_each(n: int, requirements: Sequence[Requirement]) -> LinearCode | None:
    """On few vertices, try every binary code in which each shows one bit, those with the fewest outcomes first."""
    for k in range(1, n) if n <= _MOST_FOR_ALL_CODES else ():
        forms, ranks = _one_bit_codes(n, k)
        kept: Any = slice(None)
        for requirement in requirements:
            masks, coefficients = _arrays(requirement)
            rows = ranks[masks] if isinstance(kept, slice) else ranks[masks[:, None], kept]
            kept = np.arange(len(forms))[kept][coefficients @ rows >= requirement.least]
        if len(kept):
            return LinearCode(range(n), ([[x >> i & 1 for i in range(k)]] for x in forms[kept[0]].tolist()))
    return None


def lifted(n: int, requirements: Sequence[Requirement], template: Example) -> Iterator[Example]:
    """Let each vertex show some variables of a template. From many random starts, improve one vertex at a time."""
    options = np.arange(1 << len(template.vertices), dtype=np.uint8)
    entropy = np.array([template.entropy(members(option)) for option in options.tolist()])
    sets = sorted({mask for requirement in requirements for mask in requirement.form})
    if len(sets) * len(options) * _STARTS > _AT_ONCE * 4 or any(map(_is_huge, requirements)):
        return
    holds = np.array([[mask >> v & 1 for mask in sets] for v in range(n)], np.uint8)
    forms = np.array([[requirement.form.get(mask, 0) for requirement in requirements] for mask in sets], np.float64)
    # Entropies are no longer whole numbers, so the strict requirement, which is the first, asks for little.
    least = np.array([requirements[0].least - 1 + 1e-3, *(each.least for each in requirements[1:])])
    random = np.random.default_rng(0)
    shown = random.choice(options, (n, _STARTS))
    if n == len(template.vertices):  # its relabellings are among the starts
        shown[:, : factorial(n)] = np.array([*permutations(1 << v for v in range(n))]).T
    for v in [*range(n)] * _SWEEPS:
        check_time()
        shown[v] = 0
        others = np.bitwise_or.reduce(shown[:, :, None] * holds[:, None, :])
        slack = entropy[others[:, None, :] | options[:, None] * holds[v]] @ forms - least
        merit = np.minimum(slack, 0).sum(axis=2) - (slack[:, :, 0] < 0) / 20
        shown[v] = (merit + _TOLERANCE * random.random(merit.shape)).argmax(axis=1)
        solved = shown.T[merit.max(axis=1) > -_TOLERANCE].tolist()
        if solved:
            yield grouped(template, [*map(members, min(solved, key=lambda each: sum(map(int.bit_count, each))))])
