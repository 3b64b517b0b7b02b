"""Vertices, imsets, graphs, sums and witnesses as Lean text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, Vertex, numeral, spell
from imsets.algebra.statement import CI
from imsets.bits.models import Triple
from imsets.bits.sets import image, members
from imsets.cone.witnesses import AnyWitness
from imsets.graphs.values import ADMG

_MODULES = ("Separation",)
_IMPORT = re.compile(r"(?m)^import Imsets\.(.*)\n")
_HEADER = """\
/- A certificate from the Python package imsets, format 1. Check it with `lean -DwarningAsError=true FILE`.
The definitions come first, then the proofs that the checkers are sound. The theorem `claim` is at the end. -/
"""
_CHUNK = 200
# A larger set is written as its number, since Lean is slow to read long lists of names.
_SPELLED = 16


def library(modules: Iterable[str] = _MODULES) -> str:
    """Return modules of the library as one text, each after those that it imports.

    A wheel has a copy of the library, and a clone has it in proofs/lean.
    """
    packaged = files("imsets.export") / "Imsets"
    folder = packaged if packaged.is_dir() else Path(__file__).parents[3] / "proofs" / "lean" / "Imsets"
    texts: dict[str, str] = {}

    def include(module: str) -> None:
        if module not in texts:
            source = (folder / f"{module.replace('.', '/')}.lean").read_text(encoding="utf-8")
            for needed in _IMPORT.findall(source):
                include(needed)
            texts[module] = _IMPORT.sub("", source)

    for module in modules:
        include(module)
    return _HEADER + "\n".join(texts.values())


def _identifier(position: int, label: Vertex) -> str:
    """Name a vertex after a plain label, and otherwise after its position. The three forms can't meet."""
    if not re.fullmatch("[A-Za-z0-9_]{1,40}", str(label)):
        return f"w{position}"
    return f"v{label}" if isinstance(label, int) else f"v_{label}"


class LeanFile:
    """The declarations that follow the library. A label that is not plain shows only in a line comment, escaped."""

    def __init__(self, vertices: Iterable[Vertex]) -> None:
        self.ground = Ground(vertices)
        self.n = len(self.ground)
        self.names = [_identifier(position, label) for position, label in enumerate(self.ground.vertices)]
        named = enumerate(zip(self.names, self.ground.vertices, strict=True))
        self.blocks = ["\n".join(f"def {name} : Nat := {i}  -- the vertex {spell(v)}" for i, (name, v) in named)]

    def text(self) -> str:
        opening = "namespace Certificate\nopen Imsets\nset_option maxRecDepth 1000000\nset_option maxHeartbeats 0"
        closing = "#print axioms claim\n\nend\nend Certificate\n"
        return "\n\n".join([library(), opening + "\nnoncomputable section", *self.blocks, closing])

    def _set(self, mask: int) -> str:
        return f"[{', '.join(self.names[v] for v in members(mask))}]"

    def _subset(self, mask: int) -> str:
        return f"setOf {self._set(mask)}" if mask.bit_count() <= _SPELLED else hex(mask)

    def triple(self, triple: Triple) -> str:
        if sum(triple).bit_count() > _SPELLED:
            return "(Statement.mk ({}) ({}) ({}))".format(*map(self._subset, triple))
        return "({} ⫫ {} | {})".format(*map(self._set, triple))

    def statement(self, statement: CI) -> str:
        return self.triple(statement.to_bits(self.ground))

    def define_list(self, name: str, kind: str, items: Sequence[str]) -> None:
        """Lean is slow on one long literal, so a long list is made of parts."""
        if len(items) <= _CHUNK:
            self.blocks.append(f"def {name} : List {kind} := [" + ",".join(f"\n  {item}" for item in items) + "]")
            return
        starts = range(0, len(items), _CHUNK)
        for start in starts:
            self.define_list(f"{name}{start}", kind, items[start : start + _CHUNK])
        parts = ", ".join(f"{name}{start}" for start in starts)
        self.blocks.append(f"def {name} : List {kind} := List.flatten [{parts}]")

    def imset(self, imset: Imset) -> None:
        values = sorted(imset.to_bits(self.ground).items())
        self.define_list("entries", "(Int × VSet)", [f"({numeral(c)}, {self._subset(mask)})" for mask, c in values])
        self.blocks.append("/-- The sum of c · δ_A over the entries (c, A). -/\ndef u : Imset := .of entries")

    def graph(self, graph: ADMG) -> None:
        name = dict(zip(self.ground.vertices, self.names, strict=True))
        for kind, edges in (("directed", graph.directed), ("bidirected", graph.bidirected)):
            self.define_list(kind, "(Nat × Nat)", [f"({name[a]}, {name[b]})" for a, b in edges])
        self.blocks.append(f"def G : Graph := {{ n := {self.n}, directed, bidirected }}")

    def decomposition(self, multiplier: int, terms: Mapping[Triple, int], entries: str = "entries") -> None:
        items = [f".mk (.mk {a:#x} {b:#x} {c:#x}) {numeral(count)}" for (a, b, c), count in terms.items()]
        self.define_list("terms", "Term", items)
        self.blocks.append(f"def sum : Decomposition := {{ multiplier := {numeral(multiplier)}, terms }}")
        self.blocks.append(f"theorem sum_checked : sum.check {self.n} ({entries}) := by decide +kernel")

    def witness(self, witness: AnyWitness) -> None:
        """Write a witness whose vertices come first in this file. Any that the file lacks play no part."""
        seen = [1 << i for i, vertex in enumerate(witness.vertices) if vertex in self.ground.position]
        table = witness.values
        values = [table[image(seen, mask)] for mask in range(1 << len(seen))]
        offset = max(0, -min(values))
        digits = len(f"{max(values) + offset:x}")
        packed = "".join(f"{value + offset:0{digits}x}" for value in reversed(values))
        fields = f"size := {len(seen)}, width := {4 * digits}, offset := {numeral(offset)}, table := 0x{packed}"
        self.blocks.append(f"def witness : Witness := {{ {fields} }}")
        self.blocks.append("theorem witness_checked : witness.check := by decide +kernel")

    def claim(self, words: str, statement: str, proof: str) -> None:
        self.blocks.append(f"/-- {words} -/\ntheorem claim :\n    {statement} :=\n  {proof}")
