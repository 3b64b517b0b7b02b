"""A certificate as a claim and its proof in LaTeX, which needs only `amsmath`."""
