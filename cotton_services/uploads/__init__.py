"""Uploads of one file, several or a zipped folder."""
