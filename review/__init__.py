"""The HTTP API, and the pages on which people review translations."""
