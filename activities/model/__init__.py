"""The Claude client, its prompts and its prices."""
