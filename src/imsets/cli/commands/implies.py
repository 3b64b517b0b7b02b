"""`imsets implies`."""

import click

from imsets.algebra.certificate import certificate_to_json
from imsets.algebra.statement import CI, read_statements
from imsets.cli import reasons
from imsets.cli.common import Status, json_option, print_json
from imsets.cli.report import Printer, all_option, certificate_option, flow, latex_option, theorems, time_limit_option
from imsets.cone.certificates import Implication
from imsets.cone.questions import certify_implies
from imsets.entailment.questions import certify_entails
from imsets.errors import UndecidedError
from imsets.export.certificates import save_certificate
from imsets.export.latex.arguments import to_page
from imsets.runtime.files import write_file


@click.command()
@click.argument("premises", nargs=-1)
@click.option("--then", "conclusion", required=True, metavar="STATEMENT", help="The statement to prove.")
@click.option("--by-imsets", is_flag=True, help="Ask only whether imsets prove it. A no is then no counterexample.")
@certificate_option
@latex_option
@time_limit_option
@all_option
@json_option
def implies(
    premises: tuple[str, ...],
    conclusion: str,
    by_imsets: bool,
    certificate: str | None,
    latex: str | None,
    time_limit: float,
    everything: bool,
    as_json: bool,
) -> Status:
    """Decide whether statements imply another, in every discrete distribution.

    The exit status is 0 with a proof, 1 with a counterexample, and 3 if the question stays open.

    \b
    imsets implies "a _||_ b | c" "a _||_ d | b, c" --then "a _||_ b, d | c"
    """
    statements, goal = [each for text in premises for each in read_statements(text)], CI.parse(conclusion)
    report = Printer(everything)
    try:
        answer = (certify_implies if by_imsets else certify_entails)(statements, goal, time_limit=time_limit)
    except UndecidedError as error:
        if by_imsets:
            raise
        reasons.no_answer(report, "implies", error, as_json, certificate or latex)
        return Status.NO_ANSWER
    if certificate:
        save_certificate(answer, certificate)
    if latex:
        write_file(latex, to_page(answer))
    if as_json:
        summary = {"implies": answer.holds, "claim": answer.claim, "rests_on": answer.rests_on}
        print_json({**summary, "certificate": certificate_to_json(answer)})
    elif not isinstance(answer, Implication):
        lines = [*reasons.entailment(report, answer), *theorems(answer.rests_on)]
        report.section(f"{'Yes' if answer.holds else 'No'}: {answer.claim}.", lines)
    elif answer.holds:
        report.section(f"Yes: {answer.claim}.", reasons.identity(report, answer))
    else:
        why = "A supermodular function vanishes on every premise, and is positive on the conclusion."
        report.section("No, not by imsets.", flow(f"{why} So {answer.claim}."))
    return Status.DONE if answer.holds else Status.FALSE
