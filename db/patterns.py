"""A user's text as a pattern that holds no wildcard of theirs."""

import re


def like_pattern(text: str) -> str:
    """For LIKE, to find the text anywhere."""
    return "%" + re.sub(r"[\\%_]", r"\\\g<0>", text) + "%"
