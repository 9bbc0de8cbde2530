"""Bytes to cells of text. Nothing here knows what a column means."""
