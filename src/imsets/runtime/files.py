"""Text files in and out."""

import errno
import io
import os
import shutil
import sys
from pathlib import Path

from imsets.errors import InputError

PathLike = str | os.PathLike[str]


def decode(data: bytes, source: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is not UTF-8 text (byte {error.start + 1}); save it as UTF-8") from None


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise InputError(f"expected the name of a file, not {path!r:.60}")
    return Path(path)


def read_standard_input() -> str:
    return decode(sys.stdin.buffer.read() if sys.stdin else b"", "standard input")


def print_in_utf8() -> None:
    """Make standard output and error take any text. Windows gives a pipe or a file a code page that has no δ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def read_text(path: PathLike) -> str:
    try:
        return decode(as_path(path).read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None


def write_file(path: PathLike, content: str | bytes) -> None:
    """Write the whole file or nothing: a failure leaves an existing file as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(as_path(path)))
    draft = target.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device can't be replaced
            Path(path).write_bytes(data)
            return
        if target.exists() and not os.access(target, os.W_OK):  # Windows would refuse, and others replace it
            raise PermissionError(errno.EACCES, "it is read-only")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None
