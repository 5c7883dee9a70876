"""A game's folder: cotton.toml, its sources, where translations go, the record, and people's edits."""
