"""A release's modules and the public names defined in each, as rows of module, name and description.

A description is `value`, `field`, or a kind with its parameters, such as `def(a, b=, *, c=)`.
Run as a script with a checkout as its argument and on the path, it prints that checkout's rows.
"""

import ast
import dataclasses
import enum
import importlib
import inspect
import sys
import tomllib
import warnings
from pathlib import Path

Parameter = inspect.Parameter
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_MISSING = object()


def parse(text):
    return [tuple(line.split("\t")) for line in text.splitlines()]


def broken(module, name, description):
    """Why a program that uses this name as it was released would fail, if it would."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            owner = found = importlib.import_module(module)
        except ImportError as error:
            return f"cannot be imported ({error})"
        for step in filter(None, name.split(".")):
            owner, found = found, getattr(found, step, _MISSING)
    if found is _MISSING:
        return None if description == "field" and step in _fields(owner) else "is gone"
    return misfit(description, found)


def misfit(description, found):
    kind, bracket, parameters = description.partition("(")
    if kind in ("class", "def", "async def") and not callable(found):
        return "cannot be called"
    if not bracket:
        return None
    if kind != "class" and (kind == "async def") != inspect.iscoroutinefunction(found):
        return f"was `{kind}`"
    # The text is a parameter list once each default has a value.
    was = inspect.signature(eval(f"lambda {parameters[:-1].replace('=', '=0')}: 0"))
    today = inspect.signature(found)
    callables = (found, found.__init__, found.__new__)
    renamed = {new: old for one in callables for old, new in getattr(one, "released_arguments", {}).items()}
    today = today.replace(
        parameters=[p.replace(name=renamed.get(p.name, p.name)) for p in today.parameters.values()]
    )
    return None if _accepts(today, was.parameters.values()) else f"was {description}, is {_spelled(today)}"


def _accepts(today, released):
    """Whether the longest and shortest calls, by position and by name, reach the same parameters."""
    kinds = {parameter.kind for parameter in today.parameters.values()}
    if any(parameter.kind in _VARIADIC and parameter.kind not in kinds for parameter in released):
        return False
    named = [parameter for parameter in released if parameter.kind not in _VARIADIC]
    for given in (named, [parameter for parameter in named if parameter.default is Parameter.empty]):
        for by_position in (_POSITIONAL, _POSITIONAL[:1]):
            arguments = [parameter.name for parameter in given if parameter.kind in by_position]
            keywords = {p.name: p.name for p in given if p.kind not in by_position}
            try:
                bound = today.bind(*arguments, **keywords).arguments
            except TypeError:
                return False
            if any(isinstance(value, str) and value != name for name, value in bound.items()):
                return False
    return True


def _spelled(signature):
    plain = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...)
        for p in signature.parameters.values()
    ]
    return str(inspect.Signature(plain)).replace("=Ellipsis", "=")


def _fields(kind):
    """Attributes that only instances have: declared ones, and those that a method assigns."""
    found = set()
    for base in getattr(kind, "__mro__", ()):
        found |= set(inspect.get_annotations(base))
        if inspect.isfunction(init := vars(base).get("__init__")):
            found |= set(inspect.unwrap(init).__code__.co_names)
    return found


def _describe(found):
    if inspect.isclass(found):
        made = dataclasses.is_dataclass(found) or hasattr(found, "_fields") or hasattr(found, "model_fields")
        written = "__init__" in vars(found) and not getattr(found, "_is_protocol", False)
        if issubclass(found, enum.Enum) or not (made or written):
            return "class"
        signature = inspect.signature(found)
        public = [p for p in signature.parameters.values() if not p.name.startswith("_")]
        return "class" + _spelled(inspect.Signature(public))
    if inspect.isfunction(found) or inspect.ismethod(found):
        return "async " * inspect.iscoroutinefunction(found) + "def" + _spelled(inspect.signature(found))
    return "value"


def _defined(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from ((n.id, node) for n in getattr(target, "elts", [target]) if hasattr(n, "id"))
        elif isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test):
            yield from _defined([*node.body, *node.orelse])


def _members(kind, node):
    for name, member in _defined(node.body):
        is_field = isinstance(member, ast.AnnAssign)
        if not name.startswith("_"):
            yield name, "field" if is_field else _describe(getattr(kind, name))
        elif name == "__init__":
            for target in ast.walk(member):
                stored = isinstance(target, ast.Attribute) and isinstance(target.ctx, ast.Store)
                if stored and ast.unparse(target.value) == "self" and not target.attr.startswith("_"):
                    yield target.attr, "field"


def _rows(path, module_name):
    module = importlib.import_module(module_name)
    yield module_name, "", "module"
    defined = dict.fromkeys(getattr(module, "__all__", ())) | dict(
        _defined(ast.parse(path.read_bytes()).body)
    )
    for name, node in defined.items():
        if name.startswith("_") or not hasattr(module, name):
            continue
        found = getattr(module, name)
        is_value = isinstance(node, ast.Assign | ast.AnnAssign)
        yield module_name, name, "value" if is_value else _describe(found)
        if isinstance(node, ast.ClassDef):
            yield from ((module_name, f"{name}.{member}", said) for member, said in _members(found, node))


def rows(checkout):
    project = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))
    for top in project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]:
        for path in [checkout / top] if top.endswith(".py") else (checkout / top).rglob("*.py"):
            parts = path.relative_to(checkout).with_suffix("").parts
            # Alembic runs these, and nobody imports them.
            if parts[:2] != ("db", "migrations") or parts[2] == "__init__":
                yield from _rows(path, ".".join(parts).removesuffix(".__init__"))


if __name__ == "__main__":
    for row in sorted(set(rows(Path(sys.argv[1])))):
        print(*row, sep="\t")
