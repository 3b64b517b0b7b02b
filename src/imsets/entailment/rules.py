"""Proofs that imsets alone don't give. Studený's rules add statements to the premises, until imsets reach the goal."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations

from imsets.algebra.labels import Ground
from imsets.algebra.statement import CI, Term, sum_of
from imsets.bits import models
from imsets.bits.families import containing
from imsets.bits.sets import atoms, image, members
from imsets.cone.certificates import Implication, Model
from imsets.cone.questions import certify_model
from imsets.entailment.certificates import IngletonRule
from imsets.entailment.implications import by_imsets
from imsets.runtime.limits import MAX_CONE_VERTICES, check_time

_FEW_BLOCKS = 7
"""Up to here the rules see all that follows by imsets, and beyond it the semi-graphoid closure."""
_MOST_VARIABLES = 16
"""A rule's variable is a block, or while there is room a side of a statement."""

Step = Implication | IngletonRule


def by_rules(premises: Sequence[CI], conclusion: CI) -> list[Step] | None:
    """Return steps that lead to the conclusion, or None if these rules don't."""
    search, uses = _Search([conclusion, *premises]), list[IngletonRule]()
    while len(search.blocks) <= MAX_CONE_VERTICES:
        if not (more := search.uses([*premises, *(use.conclusion for use in uses)])):
            break
        uses += more
        if by_imsets([*premises, *(use.conclusion for use in uses)], conclusion):
            return _steps(premises, uses, conclusion)
    return None


def _steps(premises: Sequence[CI], uses: Sequence[IngletonRule], goal: CI) -> list[Step]:
    """Work back from a goal that follows by imsets from the premises and the rules' conclusions."""
    lemmas = [use.conclusion for use in uses]
    if goal in premises:
        return []
    if goal in lemmas:
        use, earlier = uses[lemmas.index(goal)], uses[: lemmas.index(goal)]
        steps = [*(step for premise in use.premises for step in _steps(premises, earlier, premise)), use]
    else:
        last = by_imsets([*premises, *lemmas], goal)
        assert last
        steps = [*(step for premise in last.premises for step in _steps(premises, uses, premise)), last]
    first: dict[CI, Step] = {}
    for step in steps:
        first.setdefault(step.conclusion, step)
    return list(first.values())


class _Search:
    """The uses of the rules, on the blocks of vertices that always occur together."""

    def __init__(self, statements: Sequence[CI]) -> None:
        self.whole = Ground({vertex for statement in statements for vertex in statement.vertices})
        sides = (side for statement in statements for side in statement.to_bits(self.whole))
        self.blocks = atoms(sides, (1 << len(self.whole)) - 1)
        self.ground = Ground([self.whole.ordered(block)[0] for block in self.blocks])
        composite = (side for statement in statements for side in self._merged(statement)[:2] if side)
        self.variables = list(dict.fromkeys([*(1 << v for v in range(len(self.blocks))), *composite]))[:_MOST_VARIABLES]

    def _merged(self, statement: CI) -> models.Triple:
        sides = statement.left, statement.right, statement.given
        a, b, c = (self.ground.mask(self.ground.position.keys() & side) for side in sides)
        return a, b, c

    def _labels(self, mask: int) -> frozenset[int | str]:
        return self.whole.labels(image(self.blocks, mask))

    def _model(self, known: Sequence[CI]) -> list[int]:
        triples = list(map(self._merged, known))
        if len(self.blocks) > _FEW_BLOCKS:
            return models.closure((link for triple in triples for link in models.chain(*triple)), len(self.blocks))
        model = certify_model(sum_of(Term(1, statement) for statement in known).margin(self.ground.vertices))
        assert isinstance(model, Model)
        return model.structural.closure_bits(self.ground)

    def uses(self, known: Sequence[CI]) -> list[IngletonRule]:
        """Return uses whose premises follow from what is known, and whose conclusions are new."""
        found: dict[CI, IngletonRule] = {}
        for rule, variables, given in self._matches(self._model(known)):
            *premises, conclusion = (CI(*map(self._labels, _instance(text, variables, given))) for text in rule)
            use = IngletonRule(premises, conclusion, map(self._labels, variables), self._labels(given))
            found.setdefault(conclusion, use)
        return list(found.values())

    def _matches(self, model: list[int]) -> Iterator[tuple[list[str], tuple[int, ...], int]]:
        """Try every further condition at once, as a family of sets."""
        from imsets.checker.entailments import RULES

        n = len(self.blocks)
        has, everything = containing(n), (1 << (1 << n)) - 1

        @cache
        def avoiding(mask: int) -> int:
            return everything & ~image(has, mask)

        @cache
        def conditions(left: int, right: int, given: int) -> int:
            """Return the sets K for which A ⊥ B | CK is in the model."""
            family = avoiding(left | right | given)
            for a, b, top in models.chain(left, right, given):
                family &= model[a * n + b] >> top
            return family

        for variables in permutations(self.variables, 4):
            one, two, three, four = variables
            if (one | two | three | four) != sum(variables):
                continue
            if not (conditions(one, two, 0) | conditions(one, two, three)):  # each rule starts with one of these
                continue
            check_time()
            for rule in RULES:
                family = avoiding(sum(variables))
                for text in rule[-2::-1]:
                    family = family and family & conditions(*_instance(text, variables, 0))
                if family:
                    for given in members(family & ~conditions(*_instance(rule[-1], variables, 0))):
                        yield rule, variables, given


def _instance(text: str, variables: Sequence[int], given: int) -> models.Triple:
    a, b, *rest = (variables[int(digit) - 1] for digit in text if digit != "|")
    return a, b, given + sum(rest)
