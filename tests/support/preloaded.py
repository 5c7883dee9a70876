"""What a fork of `tests.support.forks` finds imported."""

import gc
import pkgutil
from importlib import import_module

import cli.commands

for module in pkgutil.iter_modules(cli.commands.__path__, "cli.commands."):
    import_module(module.name)
for name in ("cli.main", "worker", "cotton_model.claude", "db.migrations", "stack.embedded"):
    import_module(name)

# A collection in a fork would otherwise copy every page that holds these objects.
gc.freeze()
