"""What import-linter can't see of the tree's rules."""

import ast
from collections import defaultdict
from pathlib import Path

import imsets

SOURCE = Path(imsets.__file__).parent


def is_private(name):
    return name.startswith("_") and not name.endswith("_")


def test_no_package_uses_an_underscore_name_of_another():
    defined, used = defaultdict(set), defaultdict(set)
    for file in SOURCE.rglob("*.py"):
        package = file.relative_to(SOURCE).parts[0]
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case (
                    ast.FunctionDef(name)
                    | ast.ClassDef(name)
                    | ast.Name(name, ast.Store())
                    | ast.Attribute(_, name, ast.Store())
                ):
                    defined[name].add(package)
                case ast.Attribute(_, name) | ast.alias(name):
                    used[name].add(package)
    # SymPy's printers and the standard library have such names too.
    ours = {name for name in defined if is_private(name)} - {"_print", "_replace", "_fields"}
    assert {name: used[name] - defined[name] for name in ours if used[name] - defined[name]} == {}


def test_there_are_no_symbolic_links():
    root = Path(__file__).parents[1]
    files = [file for part in ("src", "tests", "docs", "proofs/lean/Imsets") for file in (root / part).rglob("*")]
    assert files and not [file for file in files if file.is_symlink()]
