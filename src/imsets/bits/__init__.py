"""Algorithms on plain integers.

A set of vertices is a bitmask. A *family* of sets is one integer of 2^n bits, whose bit S says whether it holds S.
"""
