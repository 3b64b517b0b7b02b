"""The text of an exported file: the modules of the library that it needs, its data, and its theorem."""

import re
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from imsets.algebra.labels import Vertex
from imsets.errors import InputError

KERNEL = "(by decide +kernel)"
_IMPORT = re.compile(r"(?m)^import Imsets\.(.*)\n")
_HEADER = """\
/- A certificate from the Python package imsets, format 2. Check it with `lean -DwarningAsError=true FILE`.
The library comes first, with its definitions and the proofs that they need. The theorem `claim` is at the end. -/
set_option Elab.async false  -- threads would add a third to the processor time

"""
_SHORT_HEADER = """\
/- A certificate from the Python package imsets, format 2. It needs the Lean library of the same release.
The theorem `claim` is at the end. -/
"""
# Lean forgets the type of the items in a literal of over 32, and is then ten times slower to read them.
_CHUNK = 30


def library(modules: Iterable[str]) -> str:
    """Return modules of the library as one text, each after those that it imports.

    A wheel has a copy of the library, and a clone has it in proofs/lean.
    """
    packaged = files("imsets.export") / "Imsets"
    folder = packaged if packaged.is_dir() else Path(__file__).parents[4] / "proofs" / "lean" / "Imsets"
    texts: dict[str, str] = {}

    def include(module: str) -> None:
        if module not in texts:
            source = (folder / f"{module.replace('.', '/')}.lean").read_text(encoding="utf-8")
            for needed in _IMPORT.findall(source):
                include(needed)
            texts[module] = _IMPORT.sub("", source)

    for module in modules:
        include(module)
    return "\n".join(texts.values())


def vertex_name(position: int, label: Vertex) -> str:
    """Name a vertex after a plain label, and otherwise after its position. The three forms can't meet."""
    if not re.fullmatch("[A-Za-z0-9_]{1,40}", str(label)):
        return f"w{position}"
    return f"v{label}" if isinstance(label, int) else f"v_{label}"


def listed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def literal(items: Sequence[str], separator: str = ", ") -> str:
    """Write a list of any length. A long one is made of parts."""
    if len(items) <= _CHUNK:
        return f"[{separator.join(items)}]"
    parts = [literal(items[start : start + _CHUNK], separator) for start in range(0, len(items), _CHUNK)]
    return f"(List.flatten {literal(parts)})"


class Theorem(NamedTuple):
    """A claim: in words, in Lean, and its proof."""

    words: str
    statement: str
    proof: str

    def also(self, words: str, statement: str, proof: str) -> "Theorem":
        return Theorem(f"{self.words} {words}", f"{self.statement} ∧\n    {statement}", f"⟨{self.proof},\n   {proof}⟩")


class Source:
    """A file in the making."""

    def __init__(self, *, standalone: bool, namespace: str) -> None:
        part = r"(?!(Type|Prop|Sort|Imsets)\b)[A-Z][A-Za-z0-9_]*"
        if not (isinstance(namespace, str) and re.fullmatch(rf"{part}(\.{part})*", namespace)):
            raise InputError(f"a Lean namespace is like FiveCycle or Paper.Figure2, not {namespace!r}")
        self.standalone, self.namespace = standalone, namespace
        self.modules: set[str] = set()
        self.blocks: list[str] = []

    def define(self, name: str, kind: str, value: str) -> None:
        self.blocks.append(f"noncomputable def {name} : {kind} := {value}")

    def define_list(self, name: str, kind: str, items: Sequence[str]) -> None:
        self.define(name, f"List {kind}", literal([f"\n  {item}" for item in items], ","))

    def check(self, module: str, name: str, *facts: str) -> None:
        """Have the kernel evaluate some facts. It remembers what it has computed only within one such theorem."""
        self.modules.add(module)
        self.blocks.append(f"theorem {name} : {' ∧ '.join(facts)} := by decide +kernel")

    def text(self, claim: Theorem) -> str:
        modules = sorted(self.modules)
        imports = "".join(f"import Imsets.{module}\n" for module in modules)
        options = "set_option maxRecDepth 1000000\nset_option maxHeartbeats 0"
        return "\n\n".join(
            [
                _HEADER + library(modules) if self.standalone else imports + _SHORT_HEADER,
                f"namespace {self.namespace}\nopen Imsets\n{options}\nnoncomputable section",
                *filter(None, self.blocks),
                f"/-- {claim.words} -/\ntheorem claim :\n    {claim.statement} :=\n  {claim.proof}",
                f"#print axioms claim\n\nend\nend {self.namespace}\n",
            ]
        )
