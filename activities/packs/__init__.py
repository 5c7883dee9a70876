"""A pack's call: word it, reserve it, and settle it."""
