"""Queries of running work: batches, runs, turns, calls and workers."""
