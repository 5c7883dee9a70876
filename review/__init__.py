"""The HTTP API, and the pages on which people review translations."""

# Installs the aliases of this package's released paths.
import cotton  # noqa: F401
