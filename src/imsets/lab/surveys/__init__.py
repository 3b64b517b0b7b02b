"""The distribution of any function of a graph, by number of vertices."""
