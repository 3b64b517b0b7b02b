# mypy: disable-error-code="untyped-decorator, no-untyped-call, attr-defined"
"""What all compiled code needs from numba: a cache that stays fresh, a word while it compiles, and Ctrl-C."""

import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event, serialize
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.compiler_lock import global_compiler_lock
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


class _Checksummed(CompileResultCacheImpl):
    """Machine code with a checksum. Loading damaged code would abort the process, or give wrong answers."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        data = serialize.dumps(super().reduce(compiled))
        return zlib.crc32(data), data

    def rebuild(self, target_context: Any, payload: tuple[int, bytes]) -> Any:
        checksum, data = payload
        if zlib.crc32(data) != checksum:
            raise ValueError("the cached code is damaged")
        return super().rebuild(target_context, pickle.loads(data))


class _Cache(FunctionCache):
    """A cache that can only save time: what can't be read is compiled again, and what can't be written is not kept."""

    _impl_class = _Checksummed

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


@contextmanager
def _compiler_on() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for debugging one's own code. Our kernels use types that plain Python lacks."""
    with global_compiler_lock:
        disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = disabled


def jit(function: Callable[..., Any], **options: Any) -> Any:
    """Mark a function that kernels call, as `numba.njit` does, whatever NUMBA_DISABLE_JIT says."""
    with _compiler_on():
        return numba.njit(**options)(function)


def compile_cached(function: Callable[..., Any], signature: Any, job: str, **options: Any) -> Any:
    """Compile a kernel for a signature or a list of them, or take it from the cache. `job` names it to the user."""
    kernel = jit(function, **options)
    with suppress(RuntimeError, OSError):  # there is nowhere to keep a cache
        kernel._cache = _Cache(function)
    with _compiler_on(), event.install_listener("numba:compile", _Announcement(job)):
        for types in signature if isinstance(signature, list) else [signature]:
            kernel.compile(types)
    kernel.disable_compile()
    return kernel
