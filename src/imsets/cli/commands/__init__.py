"""One module for each command, which defines a click command of its own name."""
