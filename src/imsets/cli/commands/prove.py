"""`imsets prove`."""

import re

import click

from imsets.algebra.certificate import certificate_to_json
from imsets.cli import reasons
from imsets.cli.common import Status, json_option, print_json
from imsets.cli.report import Printer, all_option, certificate_option, latex_option, time_limit_option
from imsets.entailment.inequalities import certify_relation
from imsets.errors import UndecidedError
from imsets.export.certificates import save_certificate
from imsets.export.latex.arguments import to_page
from imsets.runtime.files import write_file

_ANSWERS = {True: ("Yes", Status.DONE), False: ("No", Status.FALSE), None: ("Open", Status.NO_ANSWER)}


class _MayStartWithMinus(click.Command):
    """A relation such as -H(a) <= 0 is no option. A space before it says so, and changes nothing else."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {word}" if re.match(r"-[^-].*\(", word) else word for word in args])


@click.command(cls=_MayStartWithMinus)
@click.argument("relation")
@click.option(
    "--given",
    multiple=True,
    metavar="CONDITION",
    help="An independence, a Markov chain or a linear constraint. May be repeated.",
)
@certificate_option
@latex_option
@time_limit_option
@all_option
@json_option
def prove(
    relation: str,
    given: tuple[str, ...],
    certificate: str | None,
    latex: str | None,
    time_limit: float,
    everything: bool,
    as_json: bool,
) -> Status:
    """Decide a linear inequality or identity between entropies and mutual informations.

    The exit status is 0 with a proof, 1 with a counterexample, and 3 if it is not of Shannon type and none is found.

    \b
    imsets prove "I(a;b|c) <= H(a)" --given "a _||_ b"
    imsets prove "I(x;z) <= I(x;y)" --given "x -> y -> z"
    """
    report = Printer(everything)
    try:
        answer = certify_relation(relation, given, time_limit=time_limit)
    except UndecidedError as error:
        reasons.no_answer(report, "holds", error, as_json, certificate or latex)
        return Status.NO_ANSWER
    word, status = _ANSWERS[answer.holds]
    if certificate:
        save_certificate(answer, certificate)
    if latex:
        write_file(latex, to_page(answer))
    if as_json:
        print_json({"holds": answer.holds, "claim": answer.claim, "certificate": certificate_to_json(answer)})
    else:
        report.section(f"{word}: {answer.claim}.", reasons.inequality(report, answer))
    return status
