"""Tests of a graph against data.

`gaussian` and `categorical` test one statement, `statements` adds those up, and `overall` reports and ranks.
"""
