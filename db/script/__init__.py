"""Queries that keep a project's script, its translations and people's decisions."""
