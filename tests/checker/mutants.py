"""Break the searches, one small change at a time, and see that the checker accepts no false claim from any.

Run: python -m tests.checker.mutants [COUNT]

Each mutant answers a list of questions in a process of its own, with the searches' quick test switched off. This
process, whose code is whole, puts each certificate through the checker and also decides its claim afresh.
"""

import ast
import json
import random
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import imsets
from imsets import checker
from imsets.export.certificates import certificate_from_json
from tests.checker.truth import is_true

PACKAGE = Path(imsets.__file__).parent
SEARCHES = [
    *(
        PACKAGE / "bits" / f"{name}.py"
        for name in ("exchanges", "families", "graph", "intervals", "models", "transforms")
    ),
    *(PACKAGE / "algebra" / f"{name}.py" for name in ("derivation", "semigraphoid")),
    *sorted(file for part in ("cone", "markov") for file in (PACKAGE / part).glob("*.py")),
]
SWAPS = {
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitOr,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Lt: ast.LtE,
    ast.Gt: ast.GtE,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.And: ast.Or,
    ast.Or: ast.And,
}

QUESTIONS = """
import contextlib, importlib.machinery, json, os, resource, signal, sys

path, source, lines = sys.argv[1], sys.stdin.read(), set()
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
loader, usual = importlib.machinery.SourceFileLoader, importlib.machinery.SourceFileLoader.get_code
loader.get_code = lambda self, name: compile(source, path, "exec") if self.path == path else usual(self, name)

from imsets import *
from imsets.algebra.certificate import certificate_to_json
from imsets.cone import confirm

confirm._is_right = confirm._refutes = lambda *_: True
Certificate.verify = lambda self: None
graphs = [ADMG.parse(text) for text in json.loads(sys.argv[2])]
a, b, c, d = map(CI.parse, ["1:2|3", "1:3|4", "1:4|2", "1:3|2"])
chain = [CI({v + 1}, range(v), {v}) for v in range(1, 9)]
questions = [
    *(lambda g=g: classify(g) for g in graphs),
    *(lambda g=g: certify_combinatorial(standard_imset(g)) for g in graphs[:4]),
    *(lambda g=g: certify_defines_model(refined_imset(g) + a.imset(), g) for g in graphs[:2]),
    *(lambda g=g: certify_defines_model(refined_imset(g), g) for g in graphs[:2]),
    lambda: certify_model(standard_imset(graphs[1])),
    lambda: certify_implies([a, b, c], d),
    lambda: certify_implies([a, b], d),
    lambda: certify_implies(chain, CI({0}, {9}, {4})),
    lambda: derive(chain[:4], CI({0}, {5}, {2})),
    lambda: derive_separation(graphs[1], CI({1}, {3})),
]
if not path:  # say which lines the questions run
    def note(frame, *_):
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return note
    sys.settrace(lambda frame, *_: note if "imsets" in frame.f_code.co_filename else None)
signal.signal(signal.SIGVTALRM, lambda *_: sys.exit())
for question in questions:
    signal.setitimer(signal.ITIMER_VIRTUAL, 1 if path else 0)
    with contextlib.suppress(Exception):
        print(json.dumps(certificate_to_json(question())), flush=True)
sys.settrace(None)
print(json.dumps([*lines]), file=sys.stderr)
"""
GRAPHS = [
    "1 -> 2 -> 4, 2 <-> 3 <-> 4",
    "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1",
    "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1",
    "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1, 1 <-> 4",
    *(str(imsets.random_mag(7, directed=0.2, seed=seed)) for seed in range(6)),
    *(str(imsets.random_mag(12, seed=seed)) for seed in range(10)),
    str(imsets.random_mag(20, seed=0)),
]


class Mutant(NamedTuple):
    file: Path
    line: int
    old: str
    new: str
    source: str


def answers(path="", source=""):
    command = [sys.executable, "-B", "-c", QUESTIONS, str(path), json.dumps(GRAPHS)]
    return subprocess.run(command, input=source, capture_output=True, text=True, encoding="utf-8", timeout=300)


def variations(node):
    """Yield what may stand in place of an expression or a statement."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (left, right)
            if type(op) in SWAPS:
                yield ast.BinOp(left, SWAPS[type(op)](), right)
        case ast.AugAssign(target, op, value) if type(op) in SWAPS:
            yield from (ast.Pass(), ast.AugAssign(target, SWAPS[type(op)](), value))
        case ast.BoolOp(op, values):
            yield from (*values, ast.BoolOp(SWAPS[type(op)](), values))
        case ast.Compare(left, [op], rights) if type(op) in SWAPS:
            yield ast.Compare(left, [SWAPS[type(op)]()], rights)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Constant(int(value)):
            yield ast.Constant(not value if isinstance(value, bool) else value + 1)


@cache
def mutants():
    """Return every small change to a line that the questions run."""
    run = {tuple(place) for place in json.loads(answers().stderr.splitlines()[-1])}
    found = []
    for file in SEARCHES:
        text = file.read_bytes()
        lines = text.splitlines(keepends=True)
        for node in ast.walk(ast.parse(text)):
            for new in map(ast.unparse, variations(node)) if (str(file), getattr(node, "lineno", 0)) in run else ():
                start = len(b"".join(lines[: node.lineno - 1])) + node.col_offset
                end = len(b"".join(lines[: node.end_lineno - 1])) + node.end_col_offset
                written = f"({new})" if isinstance(node, ast.expr) else new
                source = text[:start].decode() + written + text[end:].decode()
                found.append(Mutant(file, node.lineno, ast.unparse(node), new, source))
    return found


@cache
def judge(line):
    document = json.loads(line)
    try:
        checker.check(document)
    except checker.Malformed:
        return "malformed"
    except checker.Rejected:
        accepted = False
    else:
        accepted = True
    try:
        true = is_true(certificate_from_json(document))
    except imsets.InputError:  # such as the model of an imset that has none
        true = False
    return f"{'true' if true else 'false'} claim {'accepted' if accepted else 'rejected'}"


def outcomes(mutant):
    lines = answers(mutant.file, mutant.source).stdout.splitlines()
    return Counter(judge(line) for line in lines if line.startswith("{"))  # the solver complains of a broken program


def sample(count):
    return random.Random(0).sample(mutants(), count)


if __name__ == "__main__":
    chosen = sample(int(sys.argv[1]) if sys.argv[1:] else 500)
    certificates, misled = Counter(), 0
    for mutant in chosen:
        found = outcomes(mutant)
        certificates += found
        misled += any(outcome.startswith("false") for outcome in found)
        if found["false claim accepted"]:
            print(f"ACCEPTED from {mutant.file.name}:{mutant.line}, with {mutant.new} for {mutant.old}", flush=True)
    print(f"{len(chosen)} of {len(mutants())} mutants, of which {misled} made a false claim")
    print(*(f"{count:>7,} {outcome}" for outcome, count in certificates.most_common()), sep="\n")
    sys.exit(bool(certificates["false claim accepted"]))
