"""A certificate as a Lean 4 file, whose theorem `claim` the kernel checks. The library is in proofs/lean."""

from imsets.export.lean.certificates import to_lean

__all__ = ["to_lean"]
