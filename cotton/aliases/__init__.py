"""Keeps released module paths and names working, with a `DeprecationWarning`."""
