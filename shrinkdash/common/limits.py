"""Limits that several layers keep to. Those on files are in inputs/limits.py."""

MOST_COMPARISONS = 12  # open together, and so in one joint fit
