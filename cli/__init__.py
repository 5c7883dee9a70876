"""The `cotton` command: parse, call, print."""
