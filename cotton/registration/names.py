"""What a new project or file may be called. A stored name is never judged again, so it still opens."""

import re

from cotton.errors import InputError

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_DRIVE = re.compile(r"[A-Za-z]:(/|$)")


def check_project_name(name: str) -> None:
    """The name is a step in the review app's addresses, and people type it."""
    if fault := _fault(name) or ("/" in name and "it has a slash"):
        remedy = "Choose a name such as lantern; commands take it from --project or cotton.toml."
        raise InputError(f"{name!r} cannot name a new project: {fault}", remedy)


def check_file_name(path: str, *, exported: bool) -> None:
    """For a name that a request gives. Exports are written under it, so it must stay inside their folder."""
    fault = next(filter(None, map(_fault, path.split("/"))), None)
    if "\\" in path:
        fault = "it has a backslash"
    elif _DRIVE.match(path) or (exported and ":" in path):
        fault = "it has a colon"
    if fault:
        remedy = "Use a relative path with forward slashes, such as text/script.csv."
        raise InputError(f"{path!r} cannot name a new file: {fault}", remedy)


def _fault(step: str) -> str | None:
    if not step:
        return "a part of it is empty"
    if step in (".", ".."):
        return f"{step} stands for a folder"
    if step != step.strip():
        return f"{step!r} starts or ends with a space"
    return "it has a control character" if _CONTROL.search(step) else None
