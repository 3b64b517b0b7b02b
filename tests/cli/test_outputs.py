"""No command overwrites one of its inputs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from imsets.cli import COMMANDS, command
from imsets.cli.outputs import OutputOption, output_option

MODEL = "digraph { a -> b }"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.dot").write_text(MODEL)
    Path("sub").mkdir()
    Path("soft.dot").symlink_to("m.dot")
    Path("here").symlink_to(".")
    os.link("m.dot", "hard.dot")


@click.command()
@click.argument("inputs", nargs=-1)
@click.option("--knowledge")
@click.option("--style", type=click.Choice(["m.dot"]))
@output_option("--first", help="")
@output_option("--second", help="")
def future(**options):
    """A command that declares its outputs, and nothing about its inputs."""


@pytest.mark.parametrize("name", ["convert", "draw"])
@pytest.mark.parametrize("spelling", ["m.dot", "./m.dot", "sub/../m.dot", "soft.dot", "hard.dot", "here/m.dot"])
def test_any_name_of_the_input_is_refused(name, spelling):
    for source, target in [("m.dot", spelling), (spelling, os.path.abspath("m.dot"))]:
        result = CliRunner().invoke(command, [name, "-o", target, source])
        assert result.exit_code == 2 and "is the input" in result.stderr
    assert Path("m.dot").read_text() == Path("hard.dot").read_text() == MODEL


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_that_writes_a_file_is_an_output_option(name):
    for option in command.get_command(None, name).params:
        takes_a_name = option.type.name in ("text", "path", "filename") and option.metavar != "DIR"
        if takes_a_name and re.search(r"(?i)\b(write|save)\b", getattr(option, "help", None) or ""):
            assert isinstance(option, OutputOption), option.name


def test_a_read_only_file_is_kept(monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # permissions don't bind root
    result = CliRunner().invoke(command, ["convert", "x -> y", "-o", "m.dot"])
    assert result.exit_code == 2 and "read-only" in result.stderr and Path("m.dot").read_text() == MODEL


def test_redirected_standard_input_is_an_input():
    with open("m.dot") as model:
        done = subprocess.run(
            [sys.executable, "-m", "imsets", "convert", "-", "-o", "m.dot"], stdin=model, capture_output=True
        )
    assert done.returncode == 2 and b"is the input" in done.stderr and Path("m.dot").read_text() == MODEL


def test_redirected_standard_output_is_an_output(monkeypatch):
    with open("report.txt", "w") as report, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", report)
        with pytest.raises(click.BadParameter, match="where standard output goes"):
            future.main(["--first", "report.txt"], standalone_mode=False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("a.txt soft.dot --first m.dot", "is the input"),
        ("--second m.dot --knowledge m.dot", "is the input"),
        ("m.dot:claim --first m.dot", "is the input"),
        ("--first new.json --second here/new.json", "also given to --second"),
        ("--second m.dot --first hard.dot", "also given to --first"),
        ("--first -", "standard output is taken"),
        ("--first sub", "folder that exists"),
        ("--first absent/new.json", "folder that exists"),
    ],
)
def test_the_rule_needs_no_inputs_declared(arguments, words):
    result = CliRunner().invoke(future, arguments.split())
    assert result.exit_code == 2 and words in result.stderr


@pytest.mark.parametrize(
    "arguments",
    ["--first m.dot --second new.json", "--style m.dot --first m.dot", f"--first {os.devnull} --second {os.devnull}"],
)
def test_other_files_may_be_written(arguments):
    assert CliRunner().invoke(future, arguments.split()).exit_code == 0


def test_an_earlier_output_is_replaced_and_a_dash_is_standard_output():
    assert CliRunner().invoke(command, ["convert", "x -> y", "-o", "m.dot"]).exit_code == 0
    assert CliRunner().invoke(command, ["convert", "m.dot", "-o", "-"]).stdout == "x -> y\n"
