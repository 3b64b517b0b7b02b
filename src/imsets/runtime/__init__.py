"""What the program needs from the machine: limits, deadlines, numba, processes and files. No mathematics."""
