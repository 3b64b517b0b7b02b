"""Tests of a graph against data. `gaussian` and `categorical` test its statements, and `overall` adds those up."""
