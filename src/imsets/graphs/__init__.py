"""Mixed graphs: ADMGs, their heads, separation, projections and equivalence classes."""
