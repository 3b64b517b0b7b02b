"""A shard of the census, which is all the classes on one skeleton, and the folder that keeps finished shards."""

import json
import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs

from imsets.bits import orientations
from imsets.bits.sets import components
from imsets.bits.skeletons import unpack
from imsets.errors import InputError
from imsets.lab.categories import failures_among
from imsets.lab.enumeration import classes_on
from imsets.markov.certificates import Category
from imsets.runtime.files import PathLike, read_text, write_file

FORMAT, VERSION = "imsets census", 1


@attrs.frozen
class Shard:
    """`ii` and `iii` have the packed directed edges of one MAG for each class in those categories."""

    vertices: int
    skeleton: int
    classes: int
    simple: int
    dag: int
    ii: tuple[int, ...] = attrs.field(converter=tuple[int, ...])
    iii: tuple[int, ...] = attrs.field(converter=tuple[int, ...])

    @property
    def edges(self) -> int:
        return self.skeleton.bit_count() // 2

    @property
    def connected(self) -> bool:
        return len(components(unpack(self.skeleton, self.vertices), (1 << self.vertices) - 1)) == 1


def run_shard(n: int, skeleton: int) -> Shard:
    ranks, graphs = zip(*classes_on(skeleton, n), strict=True)
    found = failures_among(graphs, skeleton, n)
    ii, iii = (sorted(g for g in found if found[g] is category) for category in (Category.II, Category.III))
    simple = sum(rank < orientations.NOT_SIMPLE for rank in ranks)
    return Shard(n, skeleton, len(ranks), simple, ranks.count(0), ii, iii)


def make_folder(path: PathLike) -> Path:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"can't use {os.fspath(path)!r} as a folder: {reason}") from None
    return Path(path)


class ShardFolder:
    """One file says which census this is, and each finished shard has a file that is there whole or not at all."""

    def __init__(self, path: PathLike, n: int) -> None:
        self.path, self.n = make_folder(path), n
        label = self.path / "census.json"
        # A hidden file may be the draft of a write that was killed.
        if not any(self.path.glob("[!.]*")):
            write_file(label, json.dumps({"format": FORMAT, "version": VERSION, "vertices": n}) + "\n")
        found = self._read(label) if os.path.exists(label) else {}
        if found.get("format") != FORMAT:
            raise InputError(f"{path} holds other files, and no census to resume; name a new or empty folder")
        if found.get("version") != VERSION:
            raise InputError(f"{path} holds a census saved by another version of imsets; name another folder")
        if (other := found.get("vertices")) != n:
            raise InputError(f"{path} holds the census on {other!r} vertices, not on {n}; name another folder")

    def _file(self, skeleton: int) -> Path:
        return self.path / f"{skeleton.bit_count() // 2:02}-{skeleton:0{2 * self.n}x}.json"

    @staticmethod
    def _read(file: Path) -> dict[str, Any]:
        text = read_text(file)
        try:
            content = json.loads(text)
        except (ValueError, RecursionError):
            return {}
        return content if isinstance(content, dict) else {}

    def load(self, skeletons: Iterable[int]) -> dict[int, Shard]:
        """Return the finished shards among those of some skeletons."""
        return {skeleton: self._load(skeleton) for skeleton in skeletons if self._file(skeleton).exists()}

    def _load(self, skeleton: int) -> Shard:
        file = self._file(skeleton)
        content = self._read(file)
        if content.pop("checksum", None) != _checksum(content):
            raise InputError(f"{file} is damaged; delete it, and that shard will be done again")
        if (content["vertices"], content["skeleton"]) != (self.n, skeleton):
            raise InputError(f"{file} belongs to another shard; delete it, and this one will be done again")
        return Shard(**content)

    def save(self, shard: Shard) -> None:
        content = attrs.asdict(shard)
        write_file(self._file(shard.skeleton), json.dumps(content | {"checksum": _checksum(content)}) + "\n")


def _checksum(content: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())
