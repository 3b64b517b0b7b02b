"""The compiled part of the default search. Each function works in place on one record, and allocates nothing.

`state` lays the record out, `entropy` and `district` score, `order` finds a first DAG, `graph` edits a MAG and
rescores what changed, and `moves` anneals.
"""
