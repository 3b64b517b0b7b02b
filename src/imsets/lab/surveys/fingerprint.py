"""A fingerprint of a user's function, so that a folder is not resumed with another one by mistake.

It covers the function's code and defaults, and the constants and the functions of the same module that it uses. It
can't see further, as into other modules or files of data. Comments and layout don't count.
"""

import hashlib
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType

_CONSTANTS = type(None), int, float, str, bytes


def fingerprint(function: object) -> str:
    return hashlib.sha256(repr([*_parts(function, None, set())]).encode()).hexdigest()[:16]


def _parts(value: object, module: str | None, seen: set[object]) -> Iterator[object]:
    if callable(value):
        value = inspect.unwrap(value)
    match value:
        case tuple():
            yield [[*_parts(item, module, seen)] for item in value]
        case frozenset():
            yield sorted(repr([*_parts(item, module, seen)]) for item in value)
        case partial():
            yield from _parts((value.func, value.args, *value.keywords.items()), module, seen)
        case CodeType():
            yield value.co_code, value.co_names
            yield from _parts(value.co_consts, module, seen)
        case FunctionType() if value not in seen and module in (None, value.__module__):
            seen.add(value)
            if module is None and value.__module__.startswith("imsets."):  # ours change with each release
                yield value.__name__
            else:
                yield from _parts((value.__code__, value.__defaults__, *_used_by(value)), value.__module__, seen)
        case _ if isinstance(value, _CONSTANTS):
            yield value


def _used_by(function: FunctionType) -> Iterator[object]:
    yield from (function.__kwdefaults__ or {}).items()
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it has no value yet
            yield cell.cell_contents
    codes = [function.__code__]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        yield from (function.__globals__[name] for name in code.co_names if name in function.__globals__)
