"""Reference answers and tools that live beside the checkout, in ../shared. Tests skip when they are absent."""

import gzip
import importlib.util
import json
from functools import cache
from pathlib import Path

import pytest

from imsets import ADMG

FOLDER = Path(__file__).resolve().parents[2] / "shared"
ABSENT = "is not in a folder `shared` beside the checkout"


def path(name):
    if not (FOLDER / name).exists():
        pytest.skip(f"{name} {ABSENT}")
    return FOLDER / name


@cache
def reference(name):
    file = path(f"reference/{name}")
    if name.endswith(".jsonl.gz"):
        return [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]
    return json.loads(file.read_text())


def tool(name):
    spec = importlib.util.spec_from_file_location(name, path(f"tools/{name}.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def graph_of(case):
    return ADMG(range(case["n"]), case["directed"], case["bidirected"])
