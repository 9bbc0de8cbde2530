"""Ids, symbols, annotation and search."""
