"""Mistakes in a key or an address, which the SDK would report as a network fault on every call."""

import re

import httpx2

from cotton.errors import InputError


def require_usable(api_key: str, base_url: str) -> None:
    if not re.fullmatch(r"[!-~]+", api_key):
        raise InputError(
            "ANTHROPIC_API_KEY is empty or holds a space, a line break or a character outside ASCII",
            "Copy the key again.",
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
