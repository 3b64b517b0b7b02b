"""What the commands share: exit statuses and JSON."""

import json
from enum import IntEnum

import click


class Status(IntEnum):
    """A command returns one of these, or None for DONE."""

    DONE = 0
    FALSE = 1
    BAD_INPUT = 2
    NO_ANSWER = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")


def print_json(report: object) -> None:
    click.echo(json.dumps(report))
