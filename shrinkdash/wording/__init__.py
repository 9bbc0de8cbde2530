"""Findings as sentences and readable tables, the same for the pages, the report and the command."""
