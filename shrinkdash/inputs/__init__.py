"""Bytes to tests: reading, column roles, conversion to z, and checks."""
