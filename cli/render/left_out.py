"""The text that a command will not see: files left out, and exports that an engine has yet to make."""

from collections.abc import Iterable, Iterator, Sequence

from cotton.checkout.engines.detection import ExportNeeded, LeftOut

_NAMED = 5


def files(found: Sequence[LeftOut]) -> Iterator[str]:
    if found:
        yield "Left out:"
        yield from (f"  {_some(one.paths)}: {one.reason.rstrip('.')}." for one in found)


def exports_needed(found: Iterable[ExportNeeded]) -> Iterator[str]:
    for one in found:
        unnamed = any(script not in one.problem for script in one.scripts)
        scripts = f" Scripts: {_some(one.scripts)}." if unnamed else ""
        yield f"{one.problem}{scripts} {one.remedy}"


def _some(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _NAMED:,} more" if len(paths) > _NAMED else ""
    return ", ".join(paths[:_NAMED]) + more
