"""One string in one locale: a single text, or texts that vary by number and by device."""

from collections.abc import Iterator, Mapping
from typing import Any

from cotton.formats.json.syntax import Node

# The members that lead from a locale to a `stringUnit`, such as ("variations", "plural", "one").
Route = tuple[str, ...]
_FRAMES = ("variations", "substitutions")


def units(node: Node, route: Route = ()) -> Iterator[tuple[Route, Node]]:
    for name, member in node.by_name().items():
        if name == "stringUnit":
            yield route, member
        elif member.bracket == "{":
            yield from units(member, (*route, str(name)))


def is_plural(route: Route) -> bool:
    return route[-3:-1] == ("variations", "plural")


def key_of(key: str, route: Route) -> str:
    """`coins[one]`, `tap[iphone]`, or `summary[items][one]` for a substitution."""
    names = (name for before, name in zip(("", *route), route, strict=False) if before != "variations")
    return key + "".join(f"[{name}]" for name in names if name not in _FRAMES)


def plain(node: Node) -> Any:
    """The value as Python has it. Scalars stay as they are spelled."""
    if node.bracket == "{":
        return {str(name): plain(member) for name, member in node.by_name().items()}
    return node.spelled


def put(tree: dict[str, Any], route: Route, unit: dict[str, str] | None, model: Mapping[str, Any]) -> None:
    """Sets or removes a unit. A substitution takes its argument's number and type from the `model`."""
    if route:
        branch, like = tree.setdefault(route[0], {}), model.get(route[0], {})
        put(branch, route[1:], unit, like)
        settings = {name: value for name, value in like.items() if isinstance(value, str)}
        if any(isinstance(value, dict) for value in branch.values()):
            tree[route[0]] = settings | branch
        else:
            del tree[route[0]]
    elif unit:
        tree["stringUnit"] = unit
    else:
        tree.pop("stringUnit", None)


def spell(value: Any, indent: str) -> str:
    """As Xcode writes it."""
    if isinstance(value, str):
        return value
    members = (f'\n{indent}  "{name}" : {spell(value[name], indent + "  ")}' for name in sorted(value))
    return "{" + ",".join(members) + f"\n{indent}}}"
