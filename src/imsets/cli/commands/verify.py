"""`imsets verify`."""

from collections.abc import Iterator

import click

from imsets.algebra.certificate import Certificate
from imsets.cli.common import Status, json_option, print_json
from imsets.cli.outputs import output_option
from imsets.cli.reasons import in_one_line
from imsets.cli.report import latex_option, theorems, time_limit_option
from imsets.entailment.certificates import Inequality
from imsets.errors import CertificateError
from imsets.export.certificates import load_certificate, parse_certificate
from imsets.export.latex.arguments import to_page
from imsets.export.lean import to_lean
from imsets.markov.certificates import Comparison, Failure, Verdict
from imsets.runtime.files import read_standard_input, write_file
from imsets.runtime.limits import Deadline


@click.command()
@click.argument("file")
@output_option("--lean", metavar="OUT.lean", help="Also write a Lean 4 file that proves the claim.")
@click.option("--import-library", is_flag=True, help="Keep that file short: it imports the built Lean library.")
@latex_option
@time_limit_option
@json_option
def verify(
    file: str, lean: str | None, import_library: bool, latex: str | None, time_limit: float, as_json: bool
) -> Status:
    """Put a certificate through the independent checker, which uses no solver."""
    if import_library and not lean:
        raise click.UsageError("--import-library goes with --lean OUT.lean")
    claimed = None
    try:
        with Deadline(time_limit):
            proof = parse_certificate(read_standard_input()) if file == "-" else load_certificate(file)
            claimed = proof.claim
            if lean:
                write_file(lean, to_lean(proof, standalone=not import_library))  # which verifies first
            if latex:
                write_file(latex, to_page(proof))  # as this does
            if not (lean or latex):
                proof.verify()
    except CertificateError as fault:
        if as_json:
            print_json({"valid": False, "claim": claimed, "fault": str(fault)})
        else:
            click.echo(f"Rejected: {fault}." + (f"\nIt claimed: {claimed}." if claimed else ""))
        return Status.FALSE
    about = dict(_subjects(proof))
    if as_json:
        print_json({"valid": True, "claim": claimed, **about, "rests_on": proof.rests_on})
        return Status.DONE
    click.echo(f"Verified: {claimed}.")
    for name, text in about.items():
        click.echo(f"  {name.capitalize()}: {text if len(text) < 400 else text[:400] + '… (--json shows all)'}")
    for line in theorems(proof.rests_on):
        click.echo(f"  {line}")
    return Status.DONE


def _subjects(proof: Certificate) -> Iterator[tuple[str, str]]:
    """Yield what the claim is about."""
    if hasattr(proof, "graph"):
        yield "graph", str(proof.graph)
    if example := getattr(proof, "distribution", None):
        yield "distribution", in_one_line(example)
    if isinstance(proof, Inequality) and proof.given:
        yield "conditions", "; ".join(map(str, proof.given))
    if hasattr(proof, "premises"):
        yield "premises", "; ".join(map(str, proof.premises))
    elif isinstance(proof.certificate if isinstance(proof, Comparison) else proof, Verdict | Failure):
        return  # the imset is the graph's own
    elif hasattr(proof, "imset"):
        yield "imset", str(proof.imset)
