"""The `cotton` command: parse, call, print."""

import cotton  # noqa: F401  (it answers for released module paths)
