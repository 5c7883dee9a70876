"""The short digest by which texts are compared and remembered."""

import hashlib


def digest(*parts: object) -> str:
    # Git on Windows also converts the line breaks inside a table's cells.
    text = "\x1f".join(map(str, parts)).replace("\r\n", "\n")
    return hashlib.blake2b(text.encode(), digest_size=4).hexdigest()
