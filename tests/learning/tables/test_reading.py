"""Files as people save them. Each is read both as a short file is and as a long one is."""

import tempfile

import pytest

from imsets import InputError
from imsets.learning import learn, read_table
from imsets.learning.tables import reading, splitting
from tests.learning.tables.saving import CLEAN, COLUMNS, LINES, ROWS, cleaned, save

SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(params=["short", "long"])
def read(request, tmp_path, monkeypatch):
    if request.param == "long":
        monkeypatch.setattr(reading, "LONG_TEXT", 0)
    return lambda text, **options: read_table(save(tmp_path, text), **options)


def edited(line, text):
    return "\n".join([*LINES[:line], text, *LINES[line + 1 :]])


def with_notes(notes):
    return "\n".join(f"{line},{notes.get(i, 'ok') if i else 'note'}" for i, line in enumerate(LINES))


FORMS = {
    "clean": (CLEAN, {}),
    "tabs": (CLEAN.replace(",", "\t"), {}),
    "semicolons": (CLEAN.replace(",", ";"), {}),
    "bars": (CLEAN.replace(",", "|"), {}),
    "spaces": (CLEAN.replace(",", " "), {"delimiter": " "}),
    "aligned": (" " + CLEAN.replace(",", "   ").replace("\n", " \n "), {"delimiter": " "}),
    "decimal commas": (SEMICOLONS, {}),
    "named decimal commas": (SEMICOLONS, {"decimal": ",", "delimiter": ";"}),
    "decimal commas and tabs": (SEMICOLONS.replace(";", "\t"), {}),
    "decimal commas under a title": ("Results, May;;\n" + SEMICOLONS, {}),
    "Excel's line about the delimiter": ("sep=;\n" + SEMICOLONS, {}),
    "quoted decimal commas": ("\n".join('"' + line.replace(";", '","') + '"' for line in SEMICOLONS.split()), {}),
    "windows": ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
    "old Mac": (CLEAN.replace("\n", "\r"), {}),
    "mixed line ends": (CLEAN.replace("\n", "\r\n", 7), {}),
    "utf-16": (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    "blank rows": ("\n\n" + edited(5, f"\n,,\n  \n{LINES[5]}") + "\n\n", {}),
    "empty rows": (edited(5, f"\n,,\n{LINES[5]}") + "\n\n", {}),
    "rows of spaces": (edited(5, f", , \n{LINES[5]}"), {}),
    "title": ("My results\n\n" + CLEAN, {}),
    "title with a comma": ("Results, May\n" + CLEAN, {}),
    "padded title": ("My results,,\n,,\n" + CLEAN, {}),
    "wide title": ("x,y,z\n" + CLEAN, {"skip": 1}),
    "comments": ('// a "note\n# one, two, three\n' + edited(9, f"// 1,2,3\n#\n#later\n{LINES[9]}"), {}),
    "row names": ("\n".join(f'"{i or ""}",{line}' for i, line in enumerate(LINES)), {}),
    "R's write.table": ("\n".join([LINES[0], *(f"r{i},{line}" for i, line in enumerate(LINES[1:]))]), {}),
    "trailing delimiters": (CLEAN.replace("\n", ",\n"), {}),
    "trailing delimiters below the header": (CLEAN.replace("\n", ",\n").replace("c,", "c"), {}),
    "an empty column": ("\n".join(line.replace(",", ",,", 1) for line in LINES), {}),
    "NumPy's header": ("# " + CLEAN, {}),
    "padded cells": (CLEAN.replace(",", " , "), {}),
    "minus signs": (CLEAN.replace("-", "−"), {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_files_as_people_save_them(read, form):
    text, options = FORMS[form]
    assert cleaned(read(text, **options)) == cleaned(COLUMNS)


def test_a_file_with_no_header_keeps_its_first_row(read):
    assert cleaned(read("\n".join(LINES[1:]))) == cleaned(ROWS) == cleaned(read(edited(0, "0,1,2")))
    assert cleaned(read("\n".join([",0.5,", *LINES[2:]]), header=False))[1][:2] == [0.5, ROWS[1, 1]]


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "#N/A", "NaN", "?", "*", ".", '""', "NULL", "-"])
def test_a_missing_cell_keeps_its_row(read, gap):
    found = cleaned(read(edited(7, f"{gap},1,{gap}")))
    assert [found[name][6] for name in "abc"] == [None, 1, None] and len(found["a"]) == 200


FAULTS = {
    "short row": (edited(200, "1,2"), "line 201 has 2 of the 3 cells"),
    "short row, far down": (CLEAN + "\n".join([*LINES[1:], "", "1,2", "1,,"]), "line 403 has 2 of the 3 cells"),
    "long row": (edited(200, "1,2,3,4"), "line 201 has a value in column 4, a column with no name"),
    "a name too few": (edited(0, "a,b"), "column with no name"),
    "a name left out": (edited(0, "a,,c"), "line 2 has a value in column 2"),
    "text": (edited(3, "1,two,3"), 'column b has the text "two" in data row 3'),
    "infinity": (edited(3, "1,inf,3"), "column b has infinite values"),
    "repeated name": (edited(0, "a,b,a"), "2 columns are called a"),
    "constant": ("a,b\n" + "".join(f"{x},0.1\n" for x in ROWS[:, 0]), "column b is constant.*--exclude"),
    "constant category": ("a,b\n" + "x,u\ny,u\n" * 9, "column b is constant.*--exclude"),
    "collinear": ("a,b,c\n" + "".join(f"{x},{y},{3 * x}\n" for x, y, _ in ROWS), "columns a, c are collinear"),
    "few rows": ("\n".join(LINES[:4]), "too few rows"),
    "no rows": ("a,b\n", "too few rows"),
    "comma in doubt": ('a,b\n"1,200",3\n"2,100",4\n', "1,200 may have decimals or thousands"),
    "point in doubt": ("a;b\n1.200;3\n987;4\n", "1.200 may have decimals or thousands"),
    "a point among commas": (SEMICOLONS + "1.200;1;1\n", 'text "1.200" in data row 201.*one decimal mark'),
    "numbers on top": ("1,2\n2,1\n1,1\n", "--no-header"),
    "spaces": (CLEAN.replace(",", " "), "--delimiter"),
    "latin-1": (edited(0, "größe,b,c").encode("latin-1"), "--encoding"),
    "utf-16 with no mark": (CLEAN.encode("utf-16-le"), "--encoding"),
    "no header, first cell missing": ("\n".join([",1.5,2.5", *LINES[1:]]), "--no-header"),
    "no header, a slip in the first row": ("\n".join(["1.2x,1.5,2.5", *LINES[1:]]), "--no-header"),
    "no header, a sparse first row": ("\n".join([",0.5,", *LINES[1:]]), "title or data"),
    "text with no header": ("red,small\nblue,big\nred,big\nblue,small\n", "--no-header"),
    "a repeated header": ("a,b\nx,u\ny,v\na,b\nx,v\n", "repeated header"),
    "a row that is commented out": ("a,b\n" + "x,u\ny,v\n" * 9 + "#x,v\n", "if it is a comment"),
    "units": (edited(1, "cm,kg,s"), "holds units"),
    "two stray quotes": (with_notes({10: '"see', 90: 'above"'}), "line 11 has a quote that is not closed"),
    "one stray quote": (with_notes({199: '"see'}), "line 200 has a quote that is not closed"),
    "a covariance matrix": ("a,b\n1.0,0.5\n0.5,2.0\n", "--rows"),
    "empty": ("", "empty"),
    "only delimiters": (",,\n,,\n", "empty"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_faults_are_named(read, fault):
    text, message = FAULTS[fault]
    with pytest.raises(InputError, match=message):
        learn(read(text), method="greedy")


def test_quotes_that_are_meant(read):
    texts = {3: '"two\n# lines"', 4: '"x, ""y"""', 5: '5" tall', 6: '6" tall', 7: ' "ok"'}
    expected = ["two\n# lines", 'x, "y"', '5" tall', '6" tall', "ok"]
    for (row, text), cell in zip(texts.items(), expected, strict=True):
        assert cleaned(read(with_notes({row: text})))["note"] == ["ok"] * (row - 1) + [cell] + ["ok"] * (200 - row)
    assert cleaned(read(with_notes(texts)))["note"][2:7] == expected


def test_a_comment_is_no_row_and_a_hash_may_start_a_name_or_a_level(read):
    table = read("#kids\tpet\n#1\tcat\n// from\there\n#2\tdog\n# and\there\n")
    assert cleaned(table) == {"#kids": ["#1", "#2"], "pet": ["cat", "dog"]}
    assert table.notes == ("left out 2 comment lines",)


def test_a_european_export(read):
    text = "Größe;Lohn;Umsatz;Anteil;Tag\r\n1,75;45.000;1.234,50 €;12,5 %;02.01.1970\r\n1,8;987;99,00 €;7 %;01.02.1970"
    assert cleaned(read(text.encode("cp1252"), encoding="cp1252")) == {
        "Größe": [1.75, 1.8],
        "Lohn": [45000, 987],
        "Umsatz": [1234.5, 99],
        "Anteil": [12.5, 7],
        "Tag": [1, 31],
    }


def test_the_decimal_option_settles_a_doubt(read):
    assert cleaned(read("a;b\n1.200;3\n987;4\n", decimal=","))["a"] == [1200, 987]
    assert cleaned(read("a;b\n1.200;3\n987;4\n", decimal="."))["a"] == [1.2, 987]


def test_quoted_codes_stay_text(read):
    assert cleaned(read("a,b\n" + ",1\n" * 300 + "1,2\n2,2\n"))["a"][-2:] == [1, 2]
    assert cleaned(read("a,b\n" + '"01",1\n"02",2\n' * 9)) == {"a": ["01", "02"] * 9, "b": [1, 2] * 9}
    assert cleaned(read("a,b\n" + '"0,5",1\n"1,5",2\n' * 9))["a"] == [0.5, 1.5] * 9
    assert cleaned(read('"a","b"\n' + '"01","1"\n"02","2"\n' * 9))["a"] == [1, 2] * 9
    assert cleaned(read("a,b\n" + "7.1,x\n7.10,y\n" * 9), kind="discrete")["a"] == ["7.1", "7.10"] * 9
    assert cleaned(read("a,b\n1_1,1\n11,2\n11,2\n"), kind="discrete")["a"] == ["1_1", "11", "11"]


@pytest.mark.parametrize("text", [CLEAN, SEMICOLONS, with_notes({3: '"x, y"', 4: ""}), edited(7, "#N/A, 1 ,\n\n,,")])
def test_a_plain_long_file_is_not_split_line_by_line(tmp_path, monkeypatch, text):
    expected = cleaned(read_table(save(tmp_path, text)))
    monkeypatch.setattr(reading, "LONG_TEXT", 0)
    monkeypatch.delattr(splitting.Text, "columns")
    assert cleaned(read_table(save(tmp_path, text))) == expected


def test_folders_play_no_part(read, tmp_path, monkeypatch):
    (folder := tmp_path / "run=x").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "absent"))
    assert cleaned(read_table(save(folder, CLEAN))) == cleaned(COLUMNS)
