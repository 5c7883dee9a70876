"""Side effects: what workflows, commands and routes ask to have done."""
