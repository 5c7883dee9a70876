"""The import hook that answers for the table's rows."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from cotton.aliases.renames import keep_released_names, warn
from cotton.aliases.table import MOVED, RENAMED

_CONCERNED = frozenset(row.partition(":")[0] for row in (*MOVED, *RENAMED))
_REPLACED: dict[tuple[ModuleType, str], Any] = {}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _CONCERNED:
            return None
        spec = PathFinder.find_spec(name, path)
        # A folder with no origin is what a checkout keeps of a moved package: its caches.
        if spec and spec.origin:
            spec.loader = _SourceLoader(name, spec.origin)
            return spec
        if name not in MOVED:
            return None
        is_package = any(row.startswith(f"{name}.") for row in MOVED)
        return ModuleSpec(name, _ForwardingLoader(name, ""), is_package=is_package)


class _SourceLoader(SourceFileLoader):
    """Loads a module that exists, and then lets it answer for the names that it has lost."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).setdefault("__getattr__", partial(_look_up, self.name))
        for row, names in RENAMED.items():
            home, _, owner = row.partition(":")
            if home == self.name:
                keep_released_names(module, owner, names)


class _ForwardingLoader(SourceFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Forwarding(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        warn(self.name, MOVED[self.name])


class _Forwarding(ModuleType):
    """Stands for a module that has moved. Setting a value, as a test's patch does, reaches the real one."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [one for one in self.__dir__() if not one.startswith("_")]
        if f"{self.__name__}.{name}" in MOVED:
            return import_module(f"{self.__name__}.{name}")
        return _look_up(self.__name__, name, warned=True)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or isinstance(value, _Forwarding):
            super().__setattr__(name, value)
        else:
            home = _home(self.__name__, name)
            if hasattr(*home):
                _REPLACED.setdefault(home, getattr(*home))
            setattr(*home, value)

    def __delattr__(self, name: str) -> None:
        # A patch finds no such name in this module's own dictionary, so it undoes itself by deleting.
        home = _home(self.__name__, name)
        if home in _REPLACED:
            setattr(*home, _REPLACED.pop(home))
        else:
            delattr(*home)

    def __dir__(self) -> list[str]:
        renamed = [row.partition(":")[2] for row in MOVED if row.startswith(f"{self.__name__}:")]
        return [*dir(import_module(MOVED[self.__name__])), *renamed]


def _home(module: str, name: str) -> tuple[ModuleType, str]:
    home, _, new_name = (MOVED.get(f"{module}:{name}") or MOVED[module]).partition(":")
    return import_module(home), new_name or name


def _look_up(module: str, name: str, *, warned: bool = False) -> Any:
    has_row = f"{module}:{name}" in MOVED
    # A module that became a package is asked for its own parts before they are imported.
    follows = module in MOVED and not name.startswith("__") and (warned or not _is_part(module, name))
    if not (has_row or follows):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    home, new_name = _home(module, name)
    found = getattr(home, new_name)
    if has_row or not warned:
        warn(f"{module}.{name}", f"{home.__name__}.{new_name}")
    return found


def _is_part(package: str, name: str) -> bool:
    path = vars(sys.modules[package]).get("__path__", ())
    return PathFinder.find_spec(f"{package}.{name}", list(path)) is not None
