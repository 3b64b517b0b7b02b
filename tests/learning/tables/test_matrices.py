"""Covariance and correlation matrices in files."""

import pytest

from imsets import InputError
from imsets.learning import Covariance, read_data, read_table
from tests.learning.tables.saving import CLEAN, save

EXPECTED = Covariance([[2, 0.5, -0.25], [0.5, 1, 0], [-0.25, 0, 3]], 50, ["p", "q", "r"])
TETRAD = "50\np q r\n2\n.5 1\n-.25 0 3\n"
SQUARE = "p,q,r\n2,0.5,-0.25\n0.5,1,0\n-0.25,0,3\n"
NAMED = ",p,q,r\np,2,0.5,-0.25\nq,0.5,1,0\nr,-0.25,0,3\n"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (TETRAD, None),
        ("/Covariance\n// a note\n" + TETRAD + "\n/knowledge\naddtemporal\n\nforbiddirect\n", None),
        ("\ufeff" + TETRAD.replace(" ", "\t").replace("\n", "\t\r\n"), None),
        (TETRAD.replace(" ", ","), None),
        (TETRAD.replace(" ", ";").replace(".", "0,"), None),
        (TETRAD.replace(" ", "\t").replace(".", "0,"), None),
        (TETRAD.replace("50", "99"), 50),
        ("50\n" + SQUARE, None),
        (SQUARE, 50),
        (SQUARE.replace(",", ";").replace(".", ","), 50),
        (NAMED, 50),
        ("name" + NAMED, 50),
        (NAMED[1:], 50),
        (",p,q,r\np,2\nq,0.5,1\nr,-0.25,0,3\n", 50),
        ("p,q,r\n2\n0.5,1\n-0.25,0,3\n", 50),
        (",p,q,r\np,2,0.5,-0.25\nq,,1,0\nr,,,3\n", 50),
    ],
)
def test_forms(tmp_path, text, rows):
    assert read_data(save(tmp_path, text), rows=rows) == EXPECTED


@pytest.mark.parametrize(
    ("text", "rows", "message"),
    [
        (TETRAD.replace(".5 1", ".5"), None, "line 4 should have 2 numbers"),
        (TETRAD.replace(".5 1", "* 1"), None, 'line 4 .* the text "\\*"'),
        (TETRAD[:-9], None, "3 names and 2 lines"),
        (TETRAD + "/knowledge\naddtemporal\n1 p\n", None, "line 8 .* a file of its own"),
        (SQUARE.replace("2,0.5", "2,0.4"), 50, "not symmetric"),
        (SQUARE.replace("0.5", "5"), 50, "no covariance matrix"),
        (CLEAN, 50, "no square: it has 200 rows and 3 columns"),
        (SQUARE.replace(",3", ",#DIV/0!"), 50, 'column r has the text "#DIV/0!"'),
    ],
)
def test_faults(tmp_path, text, rows, message):
    with pytest.raises(InputError, match=message):
        read_data(save(tmp_path, text), rows=rows)


def test_names_between_tabs_may_have_spaces(tmp_path):
    assert read_data(save(tmp_path, "9\nmy age\tpay\n1\n.5\t1")).vertices == ("my age", "pay")


def test_read_table_points_to_read_data(tmp_path):
    with pytest.raises(InputError, match="read_data"):
        read_table(save(tmp_path, TETRAD))


def test_a_year_above_a_table_is_no_number_of_rows(tmp_path):
    assert read_data(save(tmp_path, "2024\n" + CLEAN), skip=1).vertices == ("a", "b", "c")
