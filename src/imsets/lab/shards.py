"""Long jobs in pieces. A *shard* is a piece that runs anywhere, and a folder keeps finished ones for a later run."""

import json
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from imsets.errors import InputError
from imsets.runtime.files import PathLike, read_text, write_file
from imsets.runtime.pool import Pool
from imsets.runtime.workers import WorkerStoppedError

Record = dict[str, Any]
"""What a shard found, as JSON holds it."""


class Job(NamedTuple):
    """What a folder is for. A folder is resumed only if its label has the same values."""

    kind: str
    version: int
    settings: Record


def make_folder(path: PathLike) -> Path:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"can't use {os.fspath(path)!r} as a folder: {reason}") from None
    return Path(path)


def _read(file: Path) -> Record:
    text = read_text(file)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}


def _checksum(record: Record) -> int:
    return zlib.crc32(json.dumps(record, sort_keys=True).encode())


class ShardFolder:
    """One file says which job this is, and each finished shard has a file that is there whole or not at all."""

    def __init__(self, path: PathLike, job: Job) -> None:
        self.path = make_folder(path)
        label, title = self.path / f"{job.kind}.json", f"imsets {job.kind}"
        # A hidden file may be the draft of a write that was killed.
        if not any(self.path.glob("[!.]*")):
            write_file(label, json.dumps({"format": title, "version": job.version} | job.settings) + "\n")
        found = _read(label) if os.path.exists(label) else {}
        if found.get("format") != title:
            raise InputError(f"{path} holds other files, and no {job.kind} to resume; name a new or empty folder")
        if found.get("version") != job.version:
            raise InputError(f"{path} holds a {job.kind} saved by another version of imsets; name another folder")
        for name, wanted in json.loads(json.dumps(job.settings)).items():
            if (other := found.get(name, wanted)) != wanted:
                raise InputError(f"{path} holds a {job.kind} with {name} = {other}, not {wanted}; name another folder")

    def load(self, name: str, identity: Record) -> Record | None:
        """Return a finished shard, which must have the values in `identity`, or None."""
        if not (file := self.path / f"{name}.json").exists():
            return None
        record = _read(file)
        if record.pop("checksum", None) != _checksum(record):
            raise InputError(f"{file} is damaged; delete it, and that shard will be done again")
        if not identity.items() <= record.items():
            raise InputError(f"{file} belongs to another shard; delete it, and this one will be done again")
        return record

    def save(self, name: str, record: Record) -> None:
        write_file(self.path / f"{name}.json", json.dumps(record | {"checksum": _checksum(record)}) + "\n")


def wants_progress(progress: bool | None) -> bool:
    """None stands for progress on a terminal or in a notebook."""
    if progress is None:
        return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    return progress


def progress_bar(shown: bool, name: str, **options: Any) -> Any:
    """Return a bar on standard error. It appears only after a second, so that a quick run leaves no trace."""
    from tqdm import tqdm

    # Written to a log, a bar that is redrawn five times a second would bury all else.
    options.setdefault("mininterval", 0.2 if wants_progress(None) else 10)
    return tqdm(desc=name, unit="", disable=not shown, delay=1, miniters=1, **options)


def run_shards(
    function: Callable[[Record], Record],
    shards: Mapping[str, Record],
    pool: Pool,
    folder: ShardFolder | None,
    progress: bool,
    *,
    prepare: Callable[[], object] = lambda: None,
    explain: Callable[[Record, WorkerStoppedError], Exception] = lambda _, stop: stop,
) -> Iterator[Record]:
    """Return the records of some shards, in their order. Each is given by its file's name and the values that fix it.

    A record is those values with what `function` makes of them. `prepare` is called if any shard is left to run, and
    `explain` words the error if a shard's process ends first.
    """
    done = {name: record for name in shards if folder and (record := folder.load(name, shards[name]))}
    if progress and folder and done:
        share = f"{len(done):,} of {len(shards):,} shards"
        print(f"imsets: resuming from {folder.path}, which has {share}", file=sys.stderr)
    if waiting := [(name, shard) for name, shard in shards.items() if name not in done]:
        prepare()
        answers = pool.map(lambda task: function(task[1]), waiting)
        with closing(answers), progress_bar(progress, "shards", total=len(shards), initial=len(done)) as bar:
            for (name, shard), answer in answers:
                if isinstance(answer, WorkerStoppedError):
                    raise explain(shard, answer)
                done[name] = shard | answer
                if folder:
                    folder.save(name, done[name])
                bar.update()
    return (done[name] for name in shards)
