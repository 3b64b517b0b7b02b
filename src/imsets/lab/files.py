"""Functions in a Python file. Loading one runs the file, as `python FILE.py` would, but not as `__main__`."""

import hashlib
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from imsets.errors import InputError
from imsets.lab.calls import describe
from imsets.runtime.workers import WorkerDiedError


@cache
def _run(path: str, source: bytes) -> ModuleType:
    """Run a file once in each process. Its own folder comes first on the path, so it can import its neighbours."""
    module = ModuleType("_conjectures_" + hashlib.sha256(path.encode(errors="replace") + source).hexdigest()[:16])
    module.__file__ = path
    sys.modules[module.__name__] = module
    if (folder := str(Path(path).parent)) not in sys.path:
        sys.path.insert(0, folder)
    try:
        code = compile(source, path, "exec", dont_inherit=True)
        # A traceback on another machine can then quote the file.
        linecache.cache[path] = len(source), None, decode_source(source).splitlines(keepends=True), path
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError) and error.filename == path:
            line, cause = error.lineno, f"{type(error).__name__}: {error.msg}"
        else:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
            line, cause = frames[-1].lineno if frames else None, describe(error)
        raise InputError(f"can't load {path}{f', line {line}' * bool(line)}: {cause}") from None
    return module


class FileFunction:
    """A function in a file. It travels as the file's text, which is run only where the function is first needed."""

    def __init__(self, path: str, source: bytes, name: str) -> None:
        self.path, self.source, self.__name__ = path, source, name

    @cached_property
    def __wrapped__(self) -> Any:  # `inspect.signature` follows this
        path, name, module = self.path, self.__name__, _run(self.path, self.source)
        if not callable(function := vars(module).get(name)):
            own = [
                key
                for key, value in vars(module).items()
                if inspect.isfunction(value) and value.__module__ == module.__name__ and not key.startswith("_")
            ]
            fault = f"{path} has no function called {name!r}" if name else f"name a function, as in {path}:NAME"
            raise InputError(f"{fault}; it defines {', '.join(own) or 'no function'}")
        return function

    def __call__(self, *arguments: object) -> Any:
        return self.__wrapped__(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return FileFunction, (self.path, self.source, self.__name__)


def function_in_file(target: str) -> FileFunction:
    """Read `FILE.py:NAME`. The file is not run yet."""
    path, colon, name = target.rpartition(":")
    if not colon or (name and not name.isidentifier() and Path(target).exists()):
        path, name = target, ""
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}; a function is given as FILE.py:NAME") from None
    return FileFunction(str(Path(path).absolute()), source, name)


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Blame the death of a worker on the function that it was loading."""
    try:
        yield
    except WorkerDiedError as death:
        raise InputError(f"can't load {name}: its process {death.ending}") from None
