"""`imsets verify`."""

import click

from imsets.cli.common import Status, json_option, print_json
from imsets.cli.report import output_file, require_different, theorems, time_limit_option
from imsets.cone.certificates import Implication, NotCombinatorial
from imsets.errors import CertificateError
from imsets.export.certificates import load_certificate, parse_certificate
from imsets.export.lean import to_lean
from imsets.markov.certificates import Comparison, RefinedSum, Verdict
from imsets.runtime.files import read_standard_input, write_file


@click.command()
@click.argument("file")
@click.option("--lean", metavar="OUT.lean", type=output_file, help="Also write a Lean 4 file that proves the claim.")
@time_limit_option
@json_option
def verify(file: str, lean: str | None, time_limit: float, as_json: bool) -> Status:
    """Recheck a certificate in integer arithmetic, with no solver."""
    require_different(file, lean)
    proof = parse_certificate(read_standard_input()) if file == "-" else load_certificate(file)
    try:
        if isinstance(proof, NotCombinatorial):
            proof.verify(time_limit=time_limit)
        else:
            proof.verify()
    except CertificateError as fault:
        if as_json:
            print_json({"valid": False, "claim": proof.claim, "fault": str(fault)})
        else:
            click.echo(f"Rejected: {fault}.\nIt claimed: {proof.claim}.")
        return Status.FALSE
    if lean:
        write_file(lean, to_lean(proof))
    about: dict[str, str] = {}
    if isinstance(proof, Verdict | Comparison | RefinedSum):
        about["graph"] = str(proof.graph)
    if isinstance(proof, Implication):
        about["premises"] = "; ".join(map(str, proof.premises))
    elif not isinstance(proof, Verdict):
        about["imset"] = str(proof.imset)
    if as_json:
        print_json({"valid": True, "claim": proof.claim, **about, "rests_on": proof.rests_on})
        return Status.DONE
    click.echo(f"Verified: {proof.claim}.")
    for name, text in about.items():
        click.echo(f"  {name.capitalize()}: {text if len(text) < 400 else text[:400] + '… (--json shows all)'}")
    for line in theorems(proof.rests_on):
        click.echo(f"  {line}")
    return Status.DONE
