"""Imsets and conditional independence statements."""
