"""`imsets census`: count the Markov equivalence classes on N vertices, by category."""

from typing import TYPE_CHECKING

import attrs
import click

from imsets.cli.common import Status, json_option, print_json
from imsets.cli.lab_options import pool_options

if TYPE_CHECKING:
    from imsets.lab.census import Census


@click.command()
@click.argument("n", type=click.IntRange(min=0))
@click.option("--max-edges", type=click.IntRange(min=0), metavar="E", help="Take the graphs with at most E edges.")
@click.option(
    "--folder",
    metavar="DIR",
    help="Save finished shards here, and resume from those already here. [default: census-N, from 7 vertices up]",
)
@click.option(
    "--resume",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="As --folder, but the folder must exist.",
)
@click.option("--certificates", metavar="DIR", help="Write each class outside category (i) here, with its certificate.")
@click.option(
    "--verify",
    type=click.IntRange(min=1),
    metavar="K",
    help="Put K random classes of each category through the independent checker.",
)
@click.option("--seed", type=int, default=0, help="Fixes those classes. [default: 0]")
@pool_options
@json_option
def census(
    n: int,
    max_edges: int | None,
    folder: str | None,
    resume: str | None,
    certificates: str | None,
    verify: int | None,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> Status:
    """Classify every class of MAGs on N vertices.

    Markov equivalence classes are counted up to relabelling, with those that hold a simple MAG, those that hold a
    DAG, and those in each category. N is at most 8, and 8 needs --max-edges. After an interruption, the same command
    goes on from the shards that were finished.
    """
    from imsets.lab.census import MAX_QUICK_VERTICES, census, census_folder, require_scope
    from imsets.lab.shards import make_folder

    require_scope(n, max_edges)
    if resume is not None:
        if folder is not None:
            raise click.UsageError("give either --folder or --resume, not both")
        folder = resume
    if folder is None and n > MAX_QUICK_VERTICES:
        folder = f"census-{n}"
        click.echo(f"imsets: finished shards are kept in {folder}; --folder names another place", err=True)
    if certificates is not None:  # fail before the long run, and leave a folder from another run untouched
        if folder is not None:
            census_folder(folder, n)
        make_folder(certificates)
    found = census(n, max_edges=max_edges, folder=folder, jobs=jobs, scheduler=scheduler, progress=True)
    if certificates is not None:
        found.save_certificates(certificates, jobs=jobs, scheduler=scheduler, progress=True)
    report, text = _report(found), str(found)
    if verify:
        confirmed = found.verify(verify, seed=seed, jobs=jobs, scheduler=scheduler, progress=True)
        report["verified"] = {category.value: count for category, count in confirmed.items()}
        counts = ", ".join(f"{count:,} in ({category.value})" for category, count in confirmed.items())
        text += f"\n\nThe independent checker confirmed a random sample of the classes: {counts}."
    if as_json:
        print_json(report)
    else:
        click.echo(text)
    return Status.DONE


def _report(found: "Census") -> dict[str, object]:
    return {
        "vertices": found.vertices,
        "max_edges": found.max_edges,
        **attrs.asdict(found.total),
        "connected": attrs.asdict(found.connected),
        "by_edges": dict(enumerate(map(attrs.asdict, found.by_edges))),
        "connected_by_edges": dict(enumerate(map(attrs.asdict, found.connected_by_edges))),
    }
