"""`python -S -m checker FILE` exits with 0 for a proof that holds, 1 for one that fails, and 2 for anything else."""

import sys
from pathlib import Path

from . import Rejected, check, parse


def main(arguments: list[str]) -> int:
    if len(arguments) != 1:
        print("usage: python -S -m checker FILE", file=sys.stderr)
        return 2
    try:
        claim = check(parse(Path(arguments[0]).read_text(encoding="utf-8-sig")))
    except Rejected as fault:
        print(f"Rejected: {fault}.")
        return 1
    except Exception as error:  # only a failed proof may exit with 1
        print(f"{arguments[0]}: {error or type(error).__name__}", file=sys.stderr)
        return 2
    print(f"Verified: {claim}.", *(f"Rests on a theorem: {theorem}." for theorem in claim.rests_on()), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
