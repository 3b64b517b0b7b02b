"""Rows of data as they come. `reading` and `matrices` read files, `table` takes frames and arrays, `cells` cleans."""
