"""Every independence model of four discrete variables is an intersection of the models of these 13 distributions.

Relabelled, they give 91 models, whose intersections number 18,478 (Matúš and Studený; Šimeček). So on four variables,
if any distribution is a counterexample to an implication, one of these is.
"""

from functools import cache
from itertools import combinations, permutations

from imsets.algebra.codes import LinearCode
from imsets.algebra.distribution import ProbabilityTable
from imsets.algebra.statement import CI
from imsets.bits.models import Elementary, Triple, chain, triple_of
from imsets.bits.sets import image, mask_of, members
from imsets.entailment.certificates import Example
from imsets.entailment.problem import Problem

STATEMENTS = [
    Elementary(a, b, top) for b, a in combinations(range(4), 2) for top in range(16) if top >> a & top >> b & 1
]
"""A model is a mask over these 24."""


def _code(forms: str, modulus: int = 2) -> LinearCode:
    return LinearCode.of(dict(enumerate(forms.split())), modulus)


def _table(outcomes: str) -> ProbabilityTable:
    """Each outcome is as likely as it is frequent in the list."""
    return ProbabilityTable.from_weights(range(4), ((map(int, digits), 1) for digits in outcomes.split()))


@cache
def binary_codes() -> list[LinearCode]:
    one_bit_each = ["x x 0 0", "x x x 0", "x x x x", "x y x+y 0", "x x y x+y", "x y z x+y+z"]
    return [*map(_code, one_bit_each), _code("x y x+y x,y"), _code("x y z x+y,y+z")]


@cache
def others() -> list[Example]:
    """Return a ternary code, and four distributions whose models no linear code has."""
    return [
        _code("x y x+y x+2y", modulus=3),
        _table("0000 0101 0110 1001"),
        _table("0001 0010 0100 0100 1001 1011"),
        _table("0000 0001 0010 0011 0011 0110 1001"),
        _table("0000 0011 0100 1000 1001 1100 1100"),
    ]


def mask_of_links(*triples: Triple) -> int:
    """Return elementary statements that together say what these do."""
    return mask_of(STATEMENTS.index(link) for triple in triples for link in chain(*triple))


@cache
def models() -> dict[int, tuple[Example, tuple[int, ...]]]:
    """Return each of the 91 models, simplest first, with a distribution and the new names of its vertices."""
    found: dict[int, tuple[Example, tuple[int, ...]]] = {}
    for example in (*binary_codes(), *others()):
        own = [t for t in map(triple_of, STATEMENTS) if example.satisfies(CI(*map(members, t)))]
        for order in permutations(range(4)):
            moved = [1 << v for v in order]
            model = mask_of_links(*((image(moved, a), image(moved, b), image(moved, c)) for a, b, c in own))
            found.setdefault(model, (example, order))
    return found


def look_up(problem: Problem) -> Example | None:
    """Return a counterexample to a problem on at most four vertices, or None if there is none."""
    premises, conclusion = mask_of_links(*problem.premises), mask_of_links(problem.conclusion)
    for model, (example, order) in models().items():
        if not premises & ~model and conclusion & ~model:
            return example.relabel(dict(enumerate(order))).margin(range(problem.n))
    return None
