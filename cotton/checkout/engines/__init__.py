"""Recognising a game's engine from its folder: a module for each engine, with a `detect` function."""
