"""analyze, verify and implies."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from imsets import ADMG, CI, Structural, Term, certify_implies, classify, random_mag
from imsets.algebra.certificate import certificate_to_json
from imsets.cli import command
from tests import shared
from tests.examples import TALK, cycle

TOO_WIDE = ADMG(directed=[(v, 1) for v in range(6, 60)], bidirected=[(1, 2), (2, 3), (3, 4)])


def run(*arguments, **options):
    return CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False, **options)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_the_report_on_the_five_cycle():
    result = run("analyze", cycle(5))
    assert result.exit_code == 0
    for words in ["Heads (21)", "Missing sets (10)", "u = δ{1}", "u = u⟨1 ⊥ 3 |", "Lost independences (5)"]:
        assert words in result.stdout
    assert "Verdict: category (ii)" in result.stdout and "proposition 4" in result.stdout


def test_json():
    report = json.loads(run("analyze", "-", "--json", "--show", "refined", "--show", "pag", input=str(TALK)).stdout)
    assert ADMG(report["vertices"], report["directed"], report["bidirected"]) == TALK
    assert (report["category"], report["lost"]) == ("i", [])
    assert report["missing"] == [[1, 3], [1, 4], [1, 2, 4]]
    assert report["refined"][1] == {"left": [4], "right": [1], "given": [2]}
    assert report["pag"] == TALK.to_pag().to_matrix("pcalg")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("pag", "1 o-> 2"),
        ("separations", "1 ⊥ 4 | 2"),
        *((name, "3 ⊥ 1") for name in ("ordered", "reduced", "refined", "disjoint")),
        ("power-dag", "{3,4} -> {4}"),
        ("decomposition", "from vertex 4"),
    ],
)
def test_sections_on_request(name, words):
    plain = run("analyze", TALK).stdout
    assert run("analyze", TALK, "--show", name).stdout.count(words) > plain.count(words)
    assert json.loads(run("analyze", TALK, "--show", name, "--json").stdout)[name]


def test_an_order_is_used_and_checked():
    assert "1 ⊥ 3\n" in run("analyze", TALK, "--show", "refined", "--order", "3, 1, 2, 4").stdout
    result = run("analyze", TALK, "--order", "2, 1, 3, 4")
    assert result.exit_code == 2 and "1 -> 2" in result.stderr


def test_long_tables_are_cut():
    assert "more (--all shows them)" in run("analyze", cycle(7)).stdout
    assert "more" not in run("analyze", cycle(7), "--all").stdout


def test_a_pag_and_a_latent_vertex_are_reported():
    assert "The input is a PAG" in run("analyze", "a o-> c, b o-> c").stdout
    assert "projected out: U" in run("analyze", "dag { U [latent] U -> a U -> b }").stdout


def test_the_sachs_graph():
    assert "category (i)" in run("analyze", shared.path("samples/sachs.graph.txt")).stdout


@pytest.mark.parametrize("options", [[TOO_WIDE], [cycle(8), "--time-limit", 0]])
def test_undecided_still_shows_the_heads_and_the_imset(options, tmp_path):
    result = run("analyze", *options, "--certificate", tmp_path / "proof.json")
    assert result.exit_code == 3 and not list(tmp_path.iterdir())
    assert all(words in result.stdout for words in ("Heads", "u = ", "Verdict: undecided"))


def test_a_failure_with_no_category_is_reported_and_saved(tmp_path):
    """The margins of the 5-cycle show a loss, and the star's many parents put the whole out of reach."""
    graph = ADMG(None, [(v, 1) for v in range(6, 60)], cycle(5).bidirected)
    result = run("analyze", graph, "--certificate", tmp_path / "proof.json")
    assert result.exit_code == 3 and "Verdict: category (ii) or (iii)" in result.stdout
    assert "does not represent" in run("verify", tmp_path / "proof.json").stdout
    report = json.loads(run("analyze", graph, "--json").stdout)
    assert (report["category"], report["defines_model"]) == ("undecided", False)


def test_a_graph_with_too_long_an_imset_gets_a_report():
    result = run("analyze", ADMG(bidirected=[(v, v // 2) for v in range(2, 41)]), "--time-limit", 8)
    assert result.exit_code == 0 and "Verdict: category (iii)" in result.stdout


def test_a_report_on_a_long_tree_builds_only_what_it_shows(monkeypatch):
    monkeypatch.setattr("imsets.AbridgedSum.terms", None)
    result = run("analyze", ADMG(directed=[(v // 2, v) for v in range(2, 1001)]))
    assert result.exit_code == 0 and "… and 958 more" in result.stdout and "category (i)" in result.stdout


def test_verify_goes_by_the_report_as_well_as_its_certificate(tmp_path):
    answer = certify_implies([CI({1}, {2}, {3})], CI({1}, {2}))
    report = {"implies": False, "claim": answer.claim, "certificate": certificate_to_json(answer)}
    for change, status in ({}, 0), ({"implies": True}, 1), ({"claim": "the premises imply 1 ⊥ 2"}, 1):
        assert run("verify", "-", input=json.dumps(report | change)).exit_code == status


def test_a_huge_multiplier_goes_into_lean(tmp_path):
    t, k = CI({1}, {2}), 16**5000
    text = json.dumps(certificate_to_json(Structural(t.imset(), k, [Term(k, t)])))
    assert run("verify", "-", "--lean", tmp_path / "Claim.lean", input=text).exit_code == 0
    assert hex(k) in (tmp_path / "Claim.lean").read_text(encoding="utf-8")


def test_verify_accepts_rejects_and_refuses(tmp_path):
    file = tmp_path / "proof.json"
    run("analyze", cycle(5), "--certificate", file)
    good = file.read_text()
    assert json.loads(run("verify", file, "--json").stdout)["valid"] is True
    assert run("verify", file, "--lean", tmp_path / "Proof.lean").exit_code == 0
    assert "theorem claim" in (tmp_path / "Proof.lean").read_text()
    assert run("verify", file, "--lean", tmp_path / "Short.lean", "--import-library").exit_code == 0
    assert (tmp_path / "Short.lean").read_text().startswith("import Imsets.")
    assert run("verify", file, "--import-library").exit_code == 2
    for text, status in [("\ufeff" + good, 0), (good.replace('"ii"', '"i"'), 1), (good[:-30], 2)]:
        file.write_text(text)
        assert run("verify", file).exit_code == status


def test_verify_loads_no_solver(tmp_path):
    file = str(tmp_path / "proof.json")
    run("analyze", cycle(7), "--certificate", file)
    code = (
        f"import sys; sys.modules['mip'] = None; sys.argv[1:] = ['verify', {file!r}]; import imsets.cli as c; c.main()"
    )
    assert "Verified: category (iii)" in python(code)


def test_implies(tmp_path):
    premises = ["a _||_ b | c", "a _||_ d | b, c"]
    yes = run("implies", *premises, "--then", "a _||_ b, d | c", "--certificate", tmp_path / "yes.json")
    no = run("implies", *premises, "--then", "a _||_ b", "--by-imsets", "--certificate", tmp_path / "no.json")
    assert (yes.exit_code, no.exit_code) == (0, 1)
    assert "u = u⟨a ⊥ b, d | c⟩\n" in yes.stdout and "not by imsets" in no.stdout
    assert [run("verify", tmp_path / name).exit_code for name in ("yes.json", "no.json")] == [0, 0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["analyze", "a->b->c->a"], "a -> b -> c -> a"),
        (["analyze", "a -> b c"], "line 1, column 8"),
        (["analyze", "no-such-file.txt"], "no file"),
        (["analyze", "a->b", "--certificate", "no/such/folder.json"], "can't write"),
        (["analyze", "a->b", "--certificate", "-"], "name a file"),
        (["analyze", "a->b, c", "--order", "c->a->b"], "a list of vertices"),
        (["analyze", "a->b, c", "--order", "c, a, b, a"], "listed twice"),
        (["implies", "IL-6 _||_ CRP", "--then", "a _||_ b"], "needs quotes"),
        (["implies", "blood pressure _||_ age", "--then", "a _||_ b"], "comma between"),
        (["verify", "no-such-file.json"], "can't read"),
        (["implies", "a _||_ a", "--then", "a _||_ b"], "overlap"),
    ],
)
def test_bad_input(arguments, words):
    result = run(*arguments)
    assert result.exit_code == 2 and words in result.stderr


def test_a_failed_write_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "proof.json"
    file.write_text("precious")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in run("analyze", TALK, "--certificate", file).stderr
    assert file.read_text() == "precious" and list(tmp_path.iterdir()) == [file]


def test_the_input_is_not_overwritten(tmp_path):
    file = tmp_path / "graph.txt"
    file.write_text("a -> b")
    assert run("analyze", file, "--certificate", file).exit_code == 2 and file.read_text() == "a -> b"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_no_false_claim():
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [sys.executable, "-m", "imsets", "analyze", "a->b"], stdout=full, stderr=subprocess.PIPE
        )
    assert result.returncode == 2 and b"No space" in result.stderr and b"Traceback" not in result.stderr


def test_labels_stay_text():
    graph = ADMG(directed=[("\x1b[2J", "<script>$x$")])
    assert "\x1b" not in run("analyze", graph, color=True).stdout.replace("\x1b[1m", "").replace("\x1b[0m", "")
    assert "<script>" not in classify(graph)._repr_html_()


def test_importing_loads_nothing_heavy():
    heavy = {"numpy", "numba", "sympy", "networkx", "hypothesis", "mip", "polars", "lark", "scipy", "pysat"}
    assert not heavy & set(python("import sys, imsets; print(*sys.modules)").split())


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_reaches_into_the_solver():
    # With no windows, this graph needs the solver. The wrapper says when it starts, and has it solve for ever.
    code = f"""
import sys, imsets.cli
from imsets.cone import search
from imsets.runtime import workers
search.Search.solvers = lambda *_: ()
call = workers.call_apart
def endless_call(solve, *arguments, **_):
    print("solving", flush=True)
    return call(lambda: all(solve(*arguments) or True for _ in iter(int, 1)))
workers.call_apart = endless_call
sys.argv[1:] = ["analyze", {str(random_mag(12, seed=24))!r}, "--json"]
imsets.cli.main()
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"solving\n"
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        try:
            assert process.communicate(timeout=30) == (b"", b"imsets: interrupted\n")
        finally:
            process.kill()
    assert process.returncode == 130
