"""Side effects: what workflows, commands and routes ask to have done."""

import cotton  # noqa: F401  (it answers for released module paths)
