"""An identity for all sets as a Lean 4 file. `Imsets/Identities.lean` says how the kernel checks it."""

from imsets.symbolic.lean.theorem import to_lean

__all__ = ["to_lean"]
