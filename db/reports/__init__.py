"""Queries that only read, for commands and pages."""
