"""Status 1 means that a claim is false, so no error may leave with it."""

import click
import pytest
from click.testing import CliRunner

from imsets.cli import command
from imsets.runtime.workers import WorkerDiedError


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (RecursionError("too deep"), 70, "RecursionError: too deep"),
        (EOFError(), 70, "internal error"),
        (SystemExit("a library gave up"), 70, "a library gave up"),
        (click.ClickException("no such file"), 2, "no such file"),
        (WorkerDiedError("it died"), 3, "it died"),
        (BrokenPipeError(), 141, ""),
    ],
)
@pytest.mark.parametrize("words_typed", [["census", "3"], ["--help"]])
def test_an_error_never_gives_status_1(monkeypatch, words_typed, error, status, words):
    def fail(name):
        raise error

    monkeypatch.setattr("imsets.cli.import_module", fail)
    result = CliRunner().invoke(command, words_typed)
    assert result.exit_code == status
    assert words in result.stderr
