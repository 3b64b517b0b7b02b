"""Vertices, statements, imsets, graphs, sums and witnesses as Lean text."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, Vertex, numeral, spell
from imsets.algebra.statement import CI, Term
from imsets.bits.models import Triple
from imsets.bits.sets import image, members
from imsets.cone.witnesses import AnyWitness, Witness
from imsets.export.lean import limits
from imsets.export.lean.source import Source, listed, vertex_name
from imsets.graphs.values import ADMG

# A larger set is written as its number, since Lean is slow to read long lists of names.
_SPELLED = 16


def unordered(triple: Triple) -> Triple:
    """Return one form for a statement and its mirror image."""
    left, right, given = triple
    return min(left, right), max(left, right), given


def raw(triple: Triple) -> str:
    """Write a statement that belongs to a proof's data."""
    return "(.mk {:#x} {:#x} {:#x})".format(*triple)


class LeanFile:
    """A source with numbered vertices. A label that is not plain shows only in a line comment, escaped."""

    def __init__(self, source: Source, vertices: Iterable[Vertex]) -> None:
        self.source, self.ground = source, Ground(list(dict.fromkeys(vertices)))
        self.n = len(self.ground)
        limits.require(self.n, limits.MAX_VERTICES, "vertices")
        self._work = limits.WitnessWork()
        self.names = [vertex_name(position, label) for position, label in enumerate(self.ground.vertices)]
        named = enumerate(zip(self.names, self.ground.vertices, strict=True))
        source.blocks.append("\n".join(f"def {name} : Nat := {i}  -- the vertex {spell(v)}" for i, (name, v) in named))

    def _set(self, mask: int) -> str:
        return listed(self.names[v] for v in members(mask))

    def _subset(self, mask: int) -> str:
        return f"setOf {self._set(mask)}" if mask.bit_count() <= _SPELLED else hex(mask)

    def triple(self, triple: Triple) -> str:
        if sum(triple).bit_count() > _SPELLED:
            return "(Statement.mk ({}) ({}) ({}))".format(*map(self._subset, triple))
        return "({} ⫫ {} | {})".format(*map(self._set, triple))

    def statement(self, statement: CI) -> str:
        return self.triple(statement.to_bits(self.ground))

    def premises(self, premises: Sequence[CI]) -> None:
        limits.require(len(premises), limits.MAX_TERMS, "premises")
        self.source.define_list("premises", "Statement", [self.statement(premise) for premise in premises])

    def imset(self, imset: Imset) -> None:
        limits.require(len(imset), limits.MAX_ENTRIES, "entries in an imset")
        values = sorted(imset.to_bits(self.ground).items())
        entries = [f"({numeral(c)}, {self._subset(mask)})" for mask, c in values]
        self.source.define_list("entries", "(Int × VSet)", entries)
        self.source.blocks.append("/-- The sum of c · δ_A over the entries (c, A). -/\ndef u : Imset := .of entries")

    def graph(self, graph: ADMG, name: str = "G") -> None:
        limits.require(len(graph.directed) + len(graph.bidirected), limits.MAX_EDGES, "edges")
        vertex = dict(zip(self.ground.vertices, self.names, strict=True))
        for kind, edges in (("directed", graph.directed), ("bidirected", graph.bidirected)):
            pairs = [f"({vertex[a]}, {vertex[b]})" for a, b in edges]
            self.source.define_list(f"{kind}{name}", "(Nat × Nat)", pairs)
        fields = f"n := {self.n}, directed := directed{name}, bidirected := bidirected{name}"
        self.source.define(name, "Graph", f"{{ {fields} }}")

    def counts(self, terms: Iterable[Term]) -> Counter[Triple]:
        """Collect the terms of a sum, but for those with an empty side."""
        counts = Counter[Triple]()
        for term in terms:
            if term.statement.left and term.statement.right:
                counts[term.statement.to_bits(self.ground)] += term.coefficient
        return counts

    def sum(self, multiplier: int, terms: Mapping[Triple, int]) -> None:
        limits.require(len(terms), limits.MAX_TERMS, "terms in a sum")
        self.source.define_list("terms", "Term", [f".mk {raw(t)} {numeral(count)}" for t, count in terms.items()])
        self.source.define("sum", "Decomposition", f"{{ multiplier := {numeral(multiplier)}, terms }}")

    def table(self, witness: Witness) -> None:
        """Write a witness whose vertices come first in this file. Any that the file lacks play no part."""
        seen = [1 << i for i, vertex in enumerate(witness.vertices) if vertex in self.ground.position]
        values = [witness.values[image(seen, mask)] for mask in range(1 << len(seen))]
        offset = max(0, -min(values))
        digits = len(f"{max(values) + offset:x}")
        packed = "".join(f"{value + offset:0{digits}x}" for value in reversed(values))
        fields = f"size := {len(seen)}, width := {4 * digits}, offset := {numeral(offset)}, table := 0x{packed}"
        self.source.define("witness", "Witness", f"{{ {fields} }}")

    def sparse(self, witness: AnyWitness, name: str = "witness") -> None:
        """Write a witness by its Möbius coefficients. A set with a vertex that the file lacks plays no part."""
        known = self.ground.position.keys()
        y = {self.ground.mask(subset): c for subset, c in witness.coefficients.items() if subset <= known}
        self._work.add(y)
        self.source.define_list(name, "(Int × VSet)", [f"({numeral(c)}, {mask:#x})" for mask, c in sorted(y.items())])
