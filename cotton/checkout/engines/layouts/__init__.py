"""Recognising string tables by how they are laid out, where no engine's project says what is text."""
