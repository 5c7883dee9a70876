"""From a game's files and the database's rows to a plan: what changed, and which lines are due."""
