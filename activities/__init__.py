"""The steps of the workflows, a file for each. `queues.py` lists them."""

import cotton  # noqa: F401  (it answers for released module paths)
