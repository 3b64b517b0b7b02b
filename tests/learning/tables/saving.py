"""A small table, and the values that a table has once it is cleaned."""

import numpy as np

from imsets.learning.treatment.choice import choose

ROWS = (np.random.default_rng(0).normal(size=(200, 3)) @ [[1, 0, 1], [0, 1, 1], [0, 0, 1]]).round(4)
COLUMNS = dict(zip("abc", ROWS.T, strict=True))
LINES = ["a,b,c", *(",".join(map(str, row)) for row in ROWS)]
CLEAN = "\n".join(LINES) + "\n"


def save(folder, text, name="data [1].csv"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return str(folder / name)


def cleaned(data, **options):
    """Return each column as a list of numbers or of levels, with None where a cell is missing."""
    return {
        v.name: [None if np.isnan(x) else v.labels[int(x)] if v.labels else x for x in v.values.tolist()]
        for v in choose(data, **options).variables
    }


def notes(data, **options):
    return " ".join(choose(data, **options).notes())
