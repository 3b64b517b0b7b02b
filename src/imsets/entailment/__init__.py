"""What holds for all discrete distributions: independences and inequalities, with a proof or a counterexample."""
