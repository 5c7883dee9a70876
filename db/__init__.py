"""Tables, migrations and every query."""

import cotton  # noqa: F401  (it answers for released module paths)
