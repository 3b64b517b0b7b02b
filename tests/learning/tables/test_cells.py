"""From cells to numbers and levels."""

import datetime
import decimal
import unicodedata

import numpy as np
import pandas as pd
import polars as pl
import pytest

from imsets import InputError
from imsets.learning import learn, read_table
from tests.learning.tables.saving import COLUMNS, ROWS, cleaned, notes, save


@pytest.mark.parametrize(
    ("usual", "slip"),
    [
        ("yes", "Yes"),
        ("no", "NO"),
        ("m", "M"),
        ("Oslo", "Oslo."),
        ("New York", "new  york"),
        ("New York", "New\xa0York"),
        ("New York", "NewYork"),
        ("café", unicodedata.normalize("NFD", "café")),
        ("Straße", "STRASSE"),
        ("abc", "ａｂｃ"),
        ("abc", "abc\u200b"),
    ],
)
def test_spellings_of_one_level(usual, slip):
    cells = [slip, *[usual, "other"] * 20]
    for data, options in [
        ({"x": cells}, {}),
        ({"x": cells}, {"kinds": {"x": "nominal"}}),
        ({"x": cells}, {"kind": "discrete"}),
        (pd.DataFrame({"x": cells}, dtype="category"), {}),
    ]:
        assert cleaned(data, **options)["x"] == [usual, *cells[1:]]
        assert "as one level" in notes(data, **options)


def test_short_codes_that_differ_in_case_are_asked_about():
    data = {"gene": ["AA", "Aa", "aa"] * 9}
    with pytest.raises(InputError, match=r'both "AA" and "Aa".*--nominal'):
        cleaned(data)
    assert cleaned(data, kinds={"gene": "nominal"}) == data


DAYS = [datetime.date(1970, 1, 2), None, datetime.date(1971, 1, 1)]
DATES = {
    **{unit: pd.Series(DAYS, dtype=f"datetime64[{unit}]") for unit in ("s", "ms", "us", "ns")},
    **{f"{unit} long": pd.Series(pd.to_timedelta([1, None, 365], "D")).dt.as_unit(unit) for unit in ("s", "ns")},
    "zoned": pd.Series(DAYS, dtype="datetime64[ns]").dt.tz_localize("UTC").dt.tz_convert("+02:00"),
    "objects": pd.Series(DAYS),
    "NumPy": np.array(DAYS, "datetime64[D]"),
    "Polars": pl.Series(DAYS),
    "Polars times": pl.Series(DAYS).cast(pl.Datetime("ns")),
    "text": ["1970-01-02", "", "1971-01-01 00:00:00"],
    "other text": ["02.01.1970", "NA", "1971/01/01"],
}


@pytest.mark.parametrize("form", DATES)
def test_dates_are_days_in_every_unit(form):
    assert cleaned({"t": DATES[form]}) == {"t": [1, None, 365]}
    assert "dates in t as numbers" in notes({"t": DATES[form]})


def test_dates_in_a_doubtful_order_are_refused():
    with pytest.raises(InputError, match="write dates as 2024-01-31"):
        cleaned({"t": [f"{day}/{month}/2024" for day in range(1, 9) for month in range(1, 9)]})


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_data_frames(frame):
    columns = {"a": ["x", None, "y"], "b": [1, 2, None], "c": [True, None, False], "d": ["01", "1", "2"]}
    assert cleaned(frame(columns)) == columns
    assert cleaned(frame(COLUMNS | {"note": ["x"] * 200}), exclude=["note"]) == cleaned(COLUMNS)


def test_nullable_pandas_types():
    columns = {"a": ["x", None, "y"], "b": [1, 2, None], "c": [True, None, False], "d": [0.5, None, 1.5]}
    assert cleaned(pd.DataFrame(columns).convert_dtypes()) == columns


def test_categorical_types_are_respected():
    order, codes = ["low", "NA", "high"], np.digitize(ROWS[:, 2], [-1, 1])
    words = [order[code] for code in codes]
    frames = [
        pd.DataFrame({"o": pd.Categorical(words, order, ordered=True), "n": pd.Categorical(codes), "a": ROWS[:, 0]}),
        pl.DataFrame({"o": pl.Series(words, dtype=pl.Enum(order)), "n": codes.astype(str), "a": ROWS[:, 0]}).cast(
            {"n": pl.Categorical}
        ),
    ]
    for frame in frames:
        assert cleaned(frame)["o"] == words
        assert learn(frame, method="greedy").kinds == {"o": "ordinal", "n": "nominal", "a": "continuous"}
        assert cleaned(frame, kinds={"n": "continuous"})["n"] == codes.tolist()


def test_a_database_s_decimals_are_numbers():
    assert cleaned({"a": [decimal.Decimal("1.5"), None, decimal.Decimal("2.0")]}) == {"a": [1.5, None, 2]}


def test_a_masked_entry_is_missing():
    assert cleaned(np.ma.masked_equal(ROWS, ROWS[2, 1]))[1][1:3] == [ROWS[1, 1], None]


def test_true_and_false_in_a_file(tmp_path):
    assert cleaned(read_table(save(tmp_path, "a,b\n0.5,TRUE\n1.5,false\n")))["b"] == [1, 0]


@pytest.mark.parametrize("rows", [40, 200])
@pytest.mark.parametrize("name", ["P{}", "{}", "{}A"])
def test_an_identifier_is_named_with_the_option(rows, name):
    data = {"id": [name.format(i) if i % 3 else f"{i}B" for i in range(rows)], "a": ROWS[:rows, 0]}
    with pytest.raises(InputError, match=r"column id .*--exclude"):
        learn(data, method="greedy")


def test_a_running_number_is_pointed_out_unless_it_is_left_out():
    data = COLUMNS | {"id": np.arange(200)}
    assert "id only counts the rows; if it is an identifier, leave it out with --exclude" in notes(data)
    assert notes(data, exclude=["id"]) == notes(data, kinds={"id": "continuous"}) == ""
