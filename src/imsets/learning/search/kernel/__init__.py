"""The compiled part of the default search. All that it knows of the data is a cost for each set of variables.

`costs` remembers those, `order` finds a first DAG, `mag` edits a MAG, `district` and `rules` judge it, `state` keeps
its score up to date, `moves` changes it, and `jobs` is what Python calls.
"""
