"""Tables, knowledge files and the command."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from imsets import PAG, InputError
from imsets.cli import command
from imsets.learning import Knowledge, learn, read_table
from imsets.learning.table import prepare
from tests import shared

ROWS = (np.random.default_rng(0).normal(size=(200, 3)) @ [[1, 0, 1], [0, 1, 1], [0, 0, 1]]).round(4)
LINES = ["a,b,c", *(",".join(map(str, row)) for row in ROWS)]
CLEAN = "\n".join(LINES) + "\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data [1].csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return str(tmp_path / name)

    return save


def edited(line, text):
    return "\n".join([*LINES[:line], text, *LINES[line + 1 :]])


FORMS = {
    "clean": (CLEAN, {}),
    "tabs": (CLEAN.replace(",", "\t"), {}),
    "semicolons": (CLEAN.replace(",", ";"), {}),
    "spaces": (CLEAN.replace(",", " "), {"delimiter": " "}),
    "decimal commas": (SEMICOLONS, {"decimal": ","}),
    "decimal commas under a title": ("Results\n" + SEMICOLONS, {"delimiter": ";"}),
    "quoted decimal commas": ("\n".join('"' + line.replace(";", '","') + '"' for line in SEMICOLONS.split()), {}),
    "windows": ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
    "mixed line ends": (CLEAN.replace("\n", "\r\n", 7), {}),
    "utf-16": (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    "blank rows": ("\n\n" + edited(5, f"\n,,\n  \n{LINES[5]}") + "\n\n", {}),
    "title": ("My results\n\n" + CLEAN, {}),
    "title with a comma": ("Results, May\n" + CLEAN, {}),
    "padded title": ("My results,,\n,,\n" + CLEAN, {}),
    "row names": ("\n".join(f'"{i or ""}",{line}' for i, line in enumerate(LINES)), {}),
    "R's write.table": ("\n".join([LINES[0], *(f"r{i},{line}" for i, line in enumerate(LINES[1:]))]), {}),
    "trailing delimiters": (CLEAN.replace("\n", ",\n"), {}),
    "NumPy's header": ("# " + CLEAN, {}),
    "padded cells": (CLEAN.replace(",", " , "), {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_files_as_people_save_them(saved, form):
    text, options = FORMS[form]
    assert prepare(read_table(saved(text), **options)).data == prepare(dict(zip("abc", ROWS.T, strict=True))).data


def test_a_file_with_no_header_keeps_its_first_row(saved):
    assert prepare(read_table(saved("\n".join(LINES[1:])))).data == prepare(ROWS).data


FAULTS = {
    "missing": (edited(7, "1,,2"), "column b has 1 missing value, the first in data row 7"),
    "NA": (edited(7, "1,NA,2"), "column b has 1 missing value"),
    "comment-like": (edited(7, "#N/A,1,2"), "column a has 1 missing value"),
    "short row": (edited(200, "1,2"), "column c has 1 missing value, the first in data row 200"),
    "long row": (edited(200, "1,2,3,4"), "data row 200 has a value in a column with no name"),
    "text": (edited(3, "1,two,3"), 'column b has the text "two" in data row 3'),
    "repeated name": (edited(0, "a,b,a"), "2 columns are called a"),
    "constant": ("a,b\n" + "".join(f"{x},0.1\n" for x in ROWS[:, 0]), "column b is constant"),
    "constant category": ("a,b\n" + "x,u\ny,u\n" * 9, "column b is constant"),
    "collinear": ("a,b,c\n" + "".join(f"{x},{y},{3 * x}\n" for x, y, _ in ROWS), "columns a, c are collinear"),
    "collinear categories": ("a,b\n" + "x,u\ny,v\n" * 9, "columns a, b are collinear"),
    "mixed": ("a,b\n" + "".join(f"{x},{'uv'[i % 2]}\n" for i, x in enumerate(ROWS[:, 0])), "can't be mixed"),
    "few rows": ("\n".join(LINES[:4]), "too few rows"),
    "decimal commas": (SEMICOLONS, "--decimal ','"),
    "thousands": ('a,b\n"1,200",3\n"2,100",4\n', "decimals or thousands"),
    "numbers on top": ("1,2\n2,1\n1,1\n", "--no-header"),
    "spaces": (CLEAN.replace(",", " "), "--delimiter"),
    "latin-1": (edited(0, "größe,b,c").encode("latin-1"), "--encoding"),
    "no header, first cell missing": ("\n".join([",1.5,2.5", *LINES[1:]]), "--no-header"),
    "no header, a slip in the first row": ("\n".join(["1.2x,1.5,2.5", *LINES[1:]]), "--no-header"),
    "no header, a sparse first row": ("\n".join([",0.5,", *LINES[1:]]), "title or data"),
    "a name too few": (edited(0, "a,b") + "\n", "column with no name"),
    "a first column with no name": (edited(0, ",b,c") + "\n" + LINES[1], "column with no name"),
    "text with no header": ("red,small\nblue,big\nred,big\nblue,small\n", "--no-header"),
    "a repeated header": ("a,b\nx,u\ny,v\na,b\nx,v\n", "data row 3"),
    "units": (edited(1, "cm,kg,s"), "holds units"),
    "a covariance matrix": ("a,b\n1.0,0.5\n0.5,2.0\n", "Covariance"),
    "empty": ("", "empty"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_faults_are_named(saved, fault):
    text, message = FAULTS[fault]
    with pytest.raises(InputError, match=message):
        learn(read_table(saved(text)), method="greedy")


def test_a_row_of_data_is_no_title_when_there_is_no_header(saved):
    with pytest.raises(InputError, match="column 0 has 1 missing value"):
        learn(read_table(saved("\n".join([",0.5,", *LINES[1:]])), header=False))


def test_category_labels_stay_apart(saved):
    data = prepare(read_table(saved("a,b\n1_1,1.1\n11,1.10\n11,V2\n")), kind="discrete").data
    assert data == prepare({"a": ["1_1", "11", "11"], "b": ["1.1", "1.10", "V2"]}, kind="discrete").data


def test_a_masked_entry_is_missing():
    with pytest.raises(InputError, match="column 1 has 1 missing value, the first in data row 3"):
        learn(np.ma.masked_equal(ROWS, ROWS[2, 1]))


def test_units_do_not_change_the_kind():
    assert learn(ROWS.round().clip(-2, 2) / 10, method="greedy").kind == "discrete"


def test_true_and_false_beside_measurements(saved):
    text = "a,b\n" + "".join(f"{x},{y > 0}\n" for x, y, _ in ROWS)
    assert prepare(read_table(saved(text))).data == prepare({"a": ROWS[:, 0], "b": ROWS[:, 1] > 0}).data


def test_a_running_index_is_pointed_out(saved):
    text = "\n".join(f"{i or 'id'},{line}" for i, line in enumerate(LINES))
    assert "id only counts the rows" in read_table(saved(text)).notes[0]


def test_a_thousands_point_is_not_read_as_a_decimal(saved):
    with pytest.raises(InputError, match=r"1\.200 has a point"):
        read_table(saved(SEMICOLONS + "1.200;1;1\n"), decimal=",")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frames(library):
    frame = pytest.importorskip(library).DataFrame
    columns = dict(zip("abc", ROWS.T, strict=True))
    assert str(learn(frame(columns | {"note": ["x"] * 200}), columns=["a", "b", "c"]).pag) == "a o-> c, b o-> c"
    assert learn(frame({"a": ["x", "y"] * 20, "b": [True] * 20 + [False] * 20})).kind == "discrete"
    with pytest.raises(InputError, match="column a has 1 missing value"):
        learn(frame({"a": ["x", None, "y"], "b": [1, 2, 3]}))


def test_tetrads_knowledge_file():
    text = (
        '\ufeff/knowledge\r\n// a note\r\naddtemporal\r\n\r\n2 c\r\n1*  a "b 2"\r\nforbiddirect\r\na c\r\nrequiredirect'
    )
    assert Knowledge.parse(text) == Knowledge([{"a", "b 2"}, {"c"}], forbidden=[("a", "c")], edgeless=[0])
    assert Knowledge.parse("/knowledge\naddtemporal\n1- a\n2 b\n3 c").forbidden == {("a", "c")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("addtemporal\n1 a\n2 a", "a in two tiers"),
        ("addtemporal\n1 a\n2 *", "a in two tiers"),
        ("forbiddirect\na b\nrequiredirect\na b", "a -> b is both required and forbidden"),
        ("addtemporal\n1* a b\nrequiredirect\na b", "a -> b is both required and forbidden"),
        ("addtemporal\n1 a\n2 c\nrequiredirect\nc b\nb a", "c -> b -> a is required, but c is in a later tier"),
        ("requiredirect\na b\nb a", "cycle"),
        ("requiredirect\na z", "names z"),
        ("requiredirect\na b c", "line 3, column 1: expected two different names"),
        ("addtemporal\na b", "line 3, column 1: expected a tier"),
    ],
)
def test_bad_knowledge(text, message):
    with pytest.raises(InputError, match=message):
        learn(dict(zip("abc", ROWS.T, strict=True)), knowledge=Knowledge.parse("/knowledge\n" + text))


def run(*arguments):
    return CliRunner().invoke(command, ["learn", *map(str, arguments)])


def test_the_report_is_a_graph(saved):
    result = run(saved("A title\n" + CLEAN), "--bootstrap", 5)
    assert PAG.parse(result.stdout) == PAG.parse("a o-> c <-o b")
    assert "treated as Gaussian" in result.stdout and "adjacent in 100%" in result.stdout
    assert "A title" in result.stderr


def test_choosing_columns_keeps_knowledge_about_the_others(saved):
    knowledge = saved("/knowledge\naddtemporal\n1 a b\n2 c", "knowledge.txt")
    for choice in (("--columns", "a,c"), ("--exclude", "b")):
        report = json.loads(run(saved(CLEAN), *choice, "--knowledge", knowledge, "--json").stdout)
        assert (report["pag"], report["settled"], report["rows"]) == ("a o-o c", ["a o-> c"], 200)


def test_bad_input_exits_with_2(saved):
    for arguments in ([saved(CLEAN), "--columns", "z"], [saved(CLEAN) + ".absent"], [saved(CLEAN), "--penalty", "nan"]):
        result = run(*arguments)
        assert (result.exit_code, result.stdout) == (2, "") and result.stderr.startswith("imsets: ")


@pytest.mark.parametrize(
    ("name", "kind", "rows"),
    [("airfoil.tsv", "gaussian", 1503), ("sachs.log.tsv", "gaussian", 7466), ("sachs.discrete.tsv", "discrete", 5400)],
)
def test_the_samples(name, kind, rows):
    known = ["--knowledge", shared.path("samples/airfoil.knowledge.txt")] if "airfoil" in name else []
    report = json.loads(run(shared.path(f"samples/{name}"), *known, "--json").stdout)
    assert (report["kind"], report["rows"]) == (kind, rows) and list(PAG.parse(report["pag"]).vertices) == report[
        "vertices"
    ]
