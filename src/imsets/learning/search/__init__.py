"""The searches for a MAG. They know the data only as `Margins`.

`annealing` is the default, and drives the compiled `kernel` through a `chain`. `hubs` looks for hidden variables with
many children, in `linear` models. `greedy` is the search of Hu and Evans.
"""
