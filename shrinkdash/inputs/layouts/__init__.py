"""A table's columns to roles and comparisons."""
