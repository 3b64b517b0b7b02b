"""The processor time to read and check a million rows of ten columns, beside that of Polars alone.

python -m tests.benchmarks.tables
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from imsets.learning import read_table
from imsets.learning.treatment.choice import choose


def seconds(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return time.process_time() - start


def main():
    numbers = np.random.default_rng(0).normal(size=(10, 10**6))
    grades, european = np.digitize(numbers, [-0.5, 0.5]), {"separator": ";", "decimal_comma": True}
    files = {
        "17 digits": (numbers, {}),
        "3 decimals": (numbers.round(3), {}),
        "decimal commas": (numbers.round(3), european),
        "small integers": (grades, {}),
        "words": (np.array(["low", "mid", "high"])[grades], {}),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, (columns, dialect) in files.items():
            pl.DataFrame(dict(zip("abcdefghij", columns, strict=True))).write_csv(path, **dialect)
            ours, bare = seconds(lambda: choose(read_table(path))), seconds(pl.read_csv, path, **dialect)
            print(f"{name}, {path.stat().st_size / 1e6:.0f} MB: {ours:.1f} s; Polars alone {bare:.1f} s", flush=True)


if __name__ == "__main__":
    main()
