"""Where each released name has gone. A move or a rename adds a row here, and nothing else."""

# A released `module` or `module:name`, and what it is today. A name with no row follows its module.
MOVED: dict[str, str] = {}

# Today's `module:Class`, `module:Class.method` or `module:function`, and its released attributes or
# arguments with today's names.
RENAMED: dict[str, dict[str, str]] = {}
