"""Testing a conjecture on every small case, and then on random larger ones."""
