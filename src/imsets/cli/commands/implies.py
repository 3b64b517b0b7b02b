"""`imsets implies`."""

import click

from imsets.algebra.certificate import certificate_to_json
from imsets.algebra.statement import CI, Term
from imsets.cli.common import Status, json_option, print_json
from imsets.cli.report import Printer, all_option, certificate_option, flow, multiple, time_limit_option
from imsets.cone.certificates import Represents
from imsets.cone.questions import certify_implies
from imsets.export.certificates import save_certificate


@click.command()
@click.argument("premises", nargs=-1)
@click.option("--then", "conclusion", required=True, metavar="STATEMENT", help="The statement to prove.")
@certificate_option
@time_limit_option
@all_option
@json_option
def implies(
    premises: tuple[str, ...],
    conclusion: str,
    certificate: str | None,
    time_limit: float,
    everything: bool,
    as_json: bool,
) -> Status:
    """Decide by imsets whether statements imply another.

    \b
    imsets implies "a _||_ b | c" "a _||_ d | b, c" --then "a _||_ b, d | c"
    """
    answer = certify_implies([CI.parse(text) for text in premises], CI.parse(conclusion), time_limit=time_limit)
    proof, report = answer.certificate, Printer(everything)
    if certificate:
        save_certificate(answer, certificate)
    if as_json:
        print_json({"implies": answer.holds, "claim": answer.claim, "certificate": certificate_to_json(answer)})
    elif isinstance(proof, Represents):
        identity = report.terms([Term(1, proof.statement), *proof.terms], multiple(proof.multiplier))
        report.section(f"Yes: {answer.claim}.", ["With u the sum of the premises' imsets,", *identity])
    else:
        why = "A supermodular function vanishes on every premise, and is positive on the conclusion."
        report.section("No, not by imsets.", flow(f"{why} So {answer.claim}."))
    return Status.DONE if answer.holds else Status.FALSE
