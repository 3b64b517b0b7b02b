"""A graph's imsets and Markov properties, and the verdict on its standard imset."""
