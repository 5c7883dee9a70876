"""The use cases, each written once, for commands, routes and activities alike."""
