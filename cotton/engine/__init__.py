"""The rules of a running batch: states, turns, the verdict, throttling and the window."""
