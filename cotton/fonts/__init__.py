"""A game's fonts: which characters they have, and how a text is laid out in its box."""
