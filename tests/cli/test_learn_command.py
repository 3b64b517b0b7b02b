"""`imsets learn`."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from imsets import PAG
from imsets.cli import command
from imsets.formats.graphs import parse_graph, read_graph
from imsets.graphs.marked import MarkedGraph
from tests import shared
from tests.learning.tables.saving import CLEAN, COLUMNS, LINES, save

COLLIDER = PAG.parse("a o-> c <-o b")


def run(*arguments, name="learn", **options):
    return CliRunner().invoke(command, [name, *map(str, arguments)], **options)


def csv(columns):
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


def test_the_report_is_a_graph_and_ends_with_the_fit(tmp_path):
    result = run(save(tmp_path, "A title\n" + CLEAN), "--bootstrap", 5)
    assert PAG.parse(result.stdout) == COLLIDER and "A title" in result.stderr
    assert "treated as Gaussian" in result.stdout and "adjacent in 100%" in result.stdout
    summary = run(str(COLLIDER), save(tmp_path, CLEAN), name="fit").stdout.split("\n\n")[1]
    assert result.stdout.replace("# ", "").endswith(summary)


def test_standard_input():
    assert PAG.parse(run("-", "--encoding", "utf-16", input=CLEAN.encode("utf-16")).stdout) == COLLIDER
    assert "standard input: the file is empty" in run("-", input="").stderr


def test_the_report_says_how_each_column_was_treated_and_options_overrule_it():
    a, b, c = COLUMNS.values()
    grades = np.digitize(c, [-1.5, -0.5, 0.5, 1.5])
    text = csv({"a": ["", *a[1:]], "b": np.where(b > 0, "yes", "no"), "c": grades})
    report = run("-", input=text).stdout
    assert "200 rows" in report and "# continuous: a\n# ordinal: c\n# nominal: b\n" in report and "1 in a" in report
    for kind in ("continuous", "ordinal", "nominal"):
        assert json.loads(run("-", f"--{kind}", "c", "--json", input=text).stdout)["kinds"]["c"] == kind
    assert "can't be both" in run("-", "--ordinal", "c", "--nominal", "a,c", input=text).stderr
    assert "no column z" in run("-", "--nominal", "z", input=text).stderr


def test_covariance_files(tmp_path):
    square = ",a,b,c\na,1,0,0.5\nb,0,1,0.5\nc,0.5,0.5,1\n"
    assert PAG.parse(run("-", input="300\na b c\n1\n0 1\n.5 .5 1").stdout) == COLLIDER
    assert PAG.parse(run("-", "--rows", 300, input=square).stdout) == COLLIDER
    assert PAG.parse(run("-", "--rows", 300, "--exclude", "b", input=square).stdout) == PAG.parse("a o-o c")
    assert "--rows" in run("-", input=square).stderr


def test_only_firm_marks_are_worded_as_causes():
    def report(effect):
        """The tail of c -> d rests on the collider at c, and so on the effect of b."""
        text = f"1000\na b c d\n1\n0 1\n.5 {effect} 1\n.25 {effect / 2} .5 1"
        return run("-", input=text).stdout, json.loads(run("-", "--json", input=text).stdout)

    text, document = report(0.5)
    assert "c is a cause of d" in text and document["causes"] == [["c", "d"]]
    text, document = report(0.085)
    assert "c -> d" in text and "is a cause of" not in text and document["causes"] == []


def test_choosing_columns_keeps_knowledge_about_the_others(tmp_path):
    knowledge = save(tmp_path, "/knowledge\naddtemporal\n1 a b\n2 c", "knowledge.txt")
    for choice in (("--columns", "a,c"), ("--exclude", "b")):
        report = json.loads(run(save(tmp_path, CLEAN), *choice, "--knowledge", knowledge, "--json").stdout)
        assert (report["pag"], report["settled"], report["rows"]) == ("a o-o c", ["a o-> c"], 200)


@pytest.fixture
def with_knowledge(tmp_path):
    knowledge = save(tmp_path, "addtemporal\n1 #c\n2 a", "knowledge.txt")
    return save(tmp_path, CLEAN.replace("c", "#c")), "--exclude", "b", "--knowledge", knowledge


SETTLED = MarkedGraph.parse('"#c" o-> a')


@pytest.mark.parametrize("suffix", ["txt", "json", "dot", "tetrad", "dagitty"])
def test_saved_graphs_have_the_settled_marks(tmp_path, with_knowledge, suffix):
    assert run(*with_knowledge, "-o", tmp_path / f"found.{suffix}").exit_code == 0
    marks = read_graph(tmp_path / f"found.{suffix}", kind=MarkedGraph)
    assert marks == SETTLED
    if suffix in ("txt", "json"):
        assert marks.support["#c", "a"] == 1
    assert suffix != "dot" or "100%" in (tmp_path / "found.dot").read_text()


@pytest.mark.parametrize("options", [[], ["--json"], ["--bootstrap", 2]])
def test_a_report_is_drawn_with_its_marks_and_analysed_as_its_class(tmp_path, with_knowledge, options):
    report = run(*with_knowledge, *options).stdout
    assert parse_graph(report) == PAG.parse('a o-o "#c"') and parse_graph(report, kind=MarkedGraph) == SETTLED
    assert run("-", name="analyze", input=report).exit_code == 0
    assert run("-", "-o", tmp_path / "piped.svg", name="draw", input=report).exit_code == 0
    assert run(*with_knowledge, *options, "-o", tmp_path / "own.svg").exit_code == 0
    assert "100%" in (tmp_path / "own.svg").read_text()
    assert (tmp_path / "own.svg").read_text() == (tmp_path / "piped.svg").read_text()


def test_a_remark_does_not_overrule_an_edited_edge():
    text = "b -> a  # support 90% 80%; the knowledge makes it a -> b\nb -> c # support 10% 20%"
    marks = parse_graph(text, kind=MarkedGraph)
    assert marks == MarkedGraph.parse("a <- b -> c") and marks.support == {("c", "b"): 0.1, ("b", "c"): 0.2}


def test_no_advice_about_a_column_that_is_left_out():
    text = "\n".join(f"{i or 'id'},{line}" for i, line in enumerate(LINES))
    assert "--exclude" in run("-", input=text).stderr
    assert "--exclude" not in run("-", "--exclude", "id", input=text).stderr


def test_bad_input_exits_with_2(tmp_path):
    data, knowledge = save(tmp_path, CLEAN, "data.txt"), save(tmp_path, "addtemporal\nx", "known.txt")
    for arguments, words in [
        ([data, "--columns", "z"], "no column z"),
        ([data + ".absent"], "can't read"),
        ([data, "--penalty", "nan"], "penalty"),
        ([data, "--knowledge", knowledge], "known.txt, line 2"),
        ([data, "-o", data], "is the input"),
        ([data, "--knowledge", knowledge, "-o", knowledge], "is the input"),
        ([data, "-o", tmp_path / "found.xyz"], "implies no format"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, result.stdout) == (2, "") and words in result.stderr


SAMPLES = {"airfoil": 1503, "sachs.log": 7466, "sachs.discrete": 5400, "real/abalone": 4177, "real/auto-mpg": 392}
SAMPLES |= {"real/bridges": 108, "real/credit": 690, "real/forest-fires": 244, "real/galton": 898, "real/hitters": 322}
SAMPLES |= {"real/student": 395, "real/uscrime": 47, "real/wine": 6497, "real/yacht": 308}
SAMPLES |= {"real/cites.cov": 164, "real/goldberg.cov": 645, "real/lead.cov": 221}


@pytest.mark.parametrize("name", SAMPLES)
def test_the_samples(name):
    data = shared.path(f"samples/{name}.{'txt' if '.cov' in name else 'tsv'}")
    knowledge = data.with_suffix(".knowledge.txt")
    options = ["--effort", 0.1, *["--knowledge", knowledge] * knowledge.exists()]
    if useless := {"real/forest-fires": "year", "real/galton": "family"}.get(name):
        assert useless in run(data).stderr and "--exclude" in run(data).stderr
        options += ["--exclude", useless]
    report = json.loads(run(data, *options, "--json").stdout)
    assert report["rows"] == SAMPLES[name] and list(PAG.parse(report["pag"]).vertices) == report["vertices"]
