"""The theorem that an imset is not combinatorial, by a tree of cases."""

from itertools import count

from imsets.algebra.labels import natural, numeral
from imsets.bits.sets import mask_of
from imsets.cone.certificates import Cases, Contradiction, NotCombinatorial
from imsets.cone.questions import certify_combinatorial
from imsets.export.lean.file import LeanFile
from imsets.export.lean.source import Theorem, listed


def not_combinatorial(file: LeanFile, proof: NotCombinatorial) -> Theorem:
    """Write and check the cases. A file of version 1 has none, so they are found again."""
    found = proof if proof.cases else certify_combinatorial(proof.imset)
    assert isinstance(found, NotCombinatorial) and found.cases
    numbers, position = count(), dict(file.ground.position)

    def written(tree: Cases | Contradiction) -> str:
        if isinstance(tree, Contradiction):
            file.sparse(tree.witness, name := f"witness{next(numbers)}")
            return f"(.contradiction {name} {listed(map(numeral, reversed(tree.weights)))})"
        # A vertex that the imset lacks is in no term. It gets a number past the others.
        for vertex in natural(tree.statement.vertices):
            position.setdefault(vertex, len(position))
        a, b = sorted(position[vertex] for vertex in tree.statement.left | tree.statement.right)
        top = mask_of(position[vertex] for vertex in tree.statement.vertices)
        return f"(.split ⟨{a}, {b}, {top:#x}⟩ ({numeral(tree.count)})\n  {written(tree.at_most)} {written(tree.more)})"

    file.source.define("cases", "Cases", written(found.cases))
    file.source.check("Cases", "cases_checked", f"cases.check {file.n} entries []")
    return Theorem("It is not combinatorial.", f"¬Combinatorial {file.n} u", "cases.not_combinatorial cases_checked")
