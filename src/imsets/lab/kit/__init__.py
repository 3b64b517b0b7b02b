"""Ready comparisons of other people's graph code with ours."""
