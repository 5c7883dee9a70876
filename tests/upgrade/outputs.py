"""Comparing what commands print under --json with what the release printed."""


class Outputs(dict):
    """Runs commands, and keeps each one's document under its command line."""

    def __init__(self, cotton):
        self.cotton = cotton

    def run(self, *args, expect=0, **options):
        result = self.cotton(*args, "--json", **options)
        assert result.exit_code == expect, (args, result.stdout, result.stderr)
        self.setdefault(" ".join(args), result.json)
        return result.json

    def fields(self):
        return {row for command, document in self.items() for row in _fields(command, "$", document)}


def _fields(command, path, value):
    if value is None:
        yield command, path
        return
    yield from ((command, path), (command, f"{path} is {_KINDS[type(value)]}"))
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _fields(command, f"{path}.{name}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(command, f"{path}[]", inner)


_KINDS = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def differences(was, now, path="$"):
    """Where `now` does not hold all of `was`. An object may have gained fields."""
    if isinstance(was, dict) and isinstance(now, dict):
        lost = [f"{path}.{name} is gone" for name in was if name not in now]
        return lost + [
            d for name in was if name in now for d in differences(was[name], now[name], f"{path}.{name}")
        ]
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return [
            d for i, pair in enumerate(zip(was, now, strict=True)) for d in differences(*pair, f"{path}[{i}]")
        ]
    return [] if was == now else [f"{path} was {was!r}, is {now!r}"]
