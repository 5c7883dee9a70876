"""Segments and lines, what each is made from, and how two versions of a script pair up."""
