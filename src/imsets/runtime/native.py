# mypy: disable-error-code="untyped-decorator, no-untyped-call, attr-defined"
"""What all compiled code needs from numba: a cache that stays fresh, a word while it compiles, and Ctrl-C."""

import hashlib
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic


def _check_signals(_: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        python, kind = context.get_python_api(builder), ir.FunctionType(ir.IntType(32), [])
        lock = python.gil_ensure()
        raised = builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals"), [])
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, raised)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return numba.none(), emit


check_signals: Any = intrinsic(_check_signals)
"""Let Python handle a pending signal, so that Ctrl-C raises KeyboardInterrupt from inside compiled code."""


def digest(files: Iterable[Path]) -> str:
    """Return a value for a kernel's closure to hold. numba's cache watches that and the kernel's own file alone."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in (Path(__file__), *sorted(files)))).hexdigest()


@cache
def _announce_once(job: str) -> None:
    print(f"imsets: compiling {job}; later runs start at once", file=sys.stderr)


class _Announcement(event.Listener):
    """Says why nothing seems to happen. numba sends no event when its cache has the code."""

    def __init__(self, job: str) -> None:
        self.job = job

    def on_start(self, _: Any) -> None:
        _announce_once(self.job)

    def on_end(self, _: Any) -> None:
        pass


def compile_cached(function: Callable[..., Any], signature: Any, job: str, **options: Any) -> Any:
    with event.install_listener("numba:compile", _Announcement(job)):
        try:
            return numba.njit(signature, cache=True, **options)(function)
        except (RuntimeError, OSError):  # there is nowhere to keep a cache
            return numba.njit(signature, **options)(function)
