"""Released names of attributes and arguments, on the classes and functions that have new ones."""

import inspect
import sys
import warnings
from collections.abc import Callable, Mapping
from functools import wraps
from types import FrameType, ModuleType
from typing import Any


def warn(old: str, new: str) -> None:
    """Names the caller's line, since Python shows the warning only for a program's own code."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and (name := frame.f_globals.get("__name__", "")).startswith(("cotton.aliases", "importlib")):
        # `warnings` does not count the import system's own frames.
        level += not name.startswith("importlib._bootstrap")
        frame = frame.f_back
    warnings.warn(f"{old} is deprecated: use {new}.", DeprecationWarning, stacklevel=level)


def keep_released_names(module: ModuleType, path: str, names: Mapping[str, str]) -> None:
    owner, _, name = path.rpartition(".")
    parent = getattr(module, owner) if owner else module
    found = getattr(parent, name)
    if not isinstance(found, type):
        setattr(parent, name, _taking(names, found))
        return
    for old, new in names.items():
        setattr(found, old, _Attribute(old, new))
    constructor = "__new__" if issubclass(found, tuple) else "__init__"
    if set(names.values()) & set(inspect.signature(found).parameters):
        setattr(found, constructor, _taking(names, getattr(found, constructor)))


class _Attribute:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new

    def __get__(self, instance: object, kind: type) -> Any:
        if instance is None:
            return getattr(kind, self.new, self)
        warn(f"{kind.__name__}.{self.old}", self.new)
        return getattr(instance, self.new)

    def __set__(self, instance: object, value: object) -> None:
        warn(f"{type(instance).__name__}.{self.old}", self.new)
        setattr(instance, self.new, value)


def _taking(names: Mapping[str, str], function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        for old in kwargs.keys() & names.keys():
            warn(f"The argument `{old}` of {function.__qualname__}", f"`{names[old]}`")
            kwargs[names[old]] = kwargs.pop(old)
        return function(*args, **kwargs)

    @wraps(function)
    async def awaited(*args: Any, **kwargs: Any) -> Any:
        return await call(*args, **kwargs)

    wrapper = awaited if inspect.iscoroutinefunction(function) else call
    vars(wrapper)["released_arguments"] = names
    return wrapper
