"""A certificate as JSON and as Lean."""
