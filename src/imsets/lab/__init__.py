"""Enumeration, conjectures and the census."""
