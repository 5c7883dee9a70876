"""A project's files on disk: reading them, reopening them, and writing translations back."""
