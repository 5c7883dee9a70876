"""The locales that Godot spells in its own way."""

# Godot takes only two capitals for a region, so it would load es_419 as plain Spanish.
STAND_INS = {"es-419": "es-MX"}
