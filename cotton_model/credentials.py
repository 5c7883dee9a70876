"""Mistakes in a key, a workspace or an address, which the SDK would report as a network fault."""

import re

import httpx2

from cotton.errors import InputError

_HEADER_VALUE = r"[!-~]+"


def require_usable(api_key: str, base_url: str, workspace_id: str | None = None) -> None:
    if not re.fullmatch(_HEADER_VALUE, api_key):
        raise InputError(
            "ANTHROPIC_API_KEY is empty or holds a space, a line break or a character outside ASCII",
            "Copy the key again.",
        )
    if workspace_id and not re.fullmatch(_HEADER_VALUE, workspace_id):
        raise InputError(
            "ANTHROPIC_WORKSPACE_ID holds a space, a line break or a character outside ASCII",
            "Give the workspace's id, which starts with wrkspc_, or unset it.",
        )
    if not _is_address(base_url):
        raise InputError(
            "ANTHROPIC_BASE_URL is not an HTTP address",
            "Give one such as http://localhost:8000, or unset it.",
        )


def _is_address(base_url: str) -> bool:
    try:
        url = httpx2.URL(base_url)
    except httpx2.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host) and (url.port or 0) < 2**16
