"""What an error from the provider means for the work, and what may be said of it in a log."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from cotton_model.exchange import Failure, Fault
from cotton_model.rate_limits import read_limits

_BY_CODE = {
    "enforced_spend_limit_reached": Fault.QUOTA,
    "contract_spend_limit_reached": Fault.QUOTA,
    "organization_on_hold": Fault.AUTH,
    "inference_geo_required": Fault.AUTH,
    "cmek_key_disabled": Fault.AUTH,
}
# These account failures come as a 400 with no code, so only their wording tells them from a bad request.
_BY_MESSAGE = {
    re.compile(
        r"credit balance is too low|reached your (specified )?(workspace )?api usage limit", re.I
    ): Fault.QUOTA,
    re.compile(r"organization has been disabled", re.I): Fault.AUTH,
}
_BY_STATUS = {
    **dict.fromkeys((401, 403), Fault.AUTH),
    402: Fault.QUOTA,
    **dict.fromkeys((400, 413, 422), Fault.REJECTED),
    **dict.fromkeys((408, 409, 499), Fault.TRANSPORT),
    **dict.fromkeys((429, 529), Fault.BUSY),
}
_LONGEST_WAIT = 3_600.0
_LONGEST_MESSAGE = 300
# An error that shares this many characters in a row with the key or the script is quoting it.
_QUOTE = 12


def read_error(status: int, body: Any, headers: Mapping[str, str], private: Sequence[str] | None) -> Failure:
    """The failure for an error response. Its wording is withheld if it may quote any of `private`."""
    kind, message = _field(body, "error", "type"), _field(body, "error", "message")
    code = _field(body, "error", "details", "error_code")
    label = " ".join(
        ["HTTP", str(status), *(word for word in (kind, code) if re.fullmatch(r"[a-z_]{1,60}", word))]
    )
    said = "".join(filter(str.isprintable, " ".join(message[:_LONGEST_MESSAGE].split())))
    return Failure(
        _fault(status, code, message),
        f"{label}: {said}" if said and private is not None and not _quotes(said, private) else label,
        retry_after=_retry_after(headers),
        request_id=headers.get("request-id"),
        limits=read_limits(headers),
        rate_limited=status == 429,
    )


def script_texts(params: Mapping[str, Any]) -> list[str]:
    """The parts of a request that an error must not repeat."""
    asked = params["messages"][-1]["content"][-1]["text"]
    lines = json.loads(asked)["lines"]
    texts = [line[name] for line in lines for name in ("source", "translation") if name in line]
    return [params["system"][0]["text"], asked, *texts]


def _field(body: Any, *path: str) -> str:
    for name in path:
        body = body.get(name) if isinstance(body, dict) else None
    return body if isinstance(body, str) else ""


def _fault(status: int, code: str, message: str) -> Fault:
    if code in _BY_CODE:
        return _BY_CODE[code]
    if status in (400, 429):
        for pattern, fault in _BY_MESSAGE.items():
            if pattern.search(message):
                return fault
    # Any other client error, 404 above all, is a wrong model or address.
    return _BY_STATUS.get(status, Fault.TRANSPORT if status >= 500 else Fault.CONFIG)


def _quotes(message: str, private: Sequence[str]) -> bool:
    runs = {message[start : start + _QUOTE] for start in range(len(message) - _QUOTE + 1)}
    # Escapes could hide a quotation in another script.
    return "\\" in message or any(
        (len(text) > 3 and text in message) or any(run in text for run in runs) for text in private
    )


def _retry_after(headers: Mapping[str, str]) -> float | None:
    try:
        # In this order a NaN becomes 0.
        return min(max(0.0, _seconds_asked(headers)), _LONGEST_WAIT)
    except (KeyError, ValueError):
        return None


def _seconds_asked(headers: Mapping[str, str]) -> float:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1_000
    with suppress(ValueError):
        return float(headers["retry-after"])
    return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
