"""Every way in which the stand-in can fail, by name."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Raw:
    """An HTTP response in place of a message."""

    status: int
    body: bytes
    headers: dict = field(default_factory=dict)
    billed: bool = False


@dataclass(frozen=True)
class Lost:
    """The work is done and billed, and the reply never arrives: "timeout", "cut" or "reset"."""

    how: str


@dataclass(frozen=True)
class Spoiled:
    """A message with something wrong in it."""

    stop_reason: str = "end_turn"
    items: Callable = list
    text: Callable = str
    billed: bool = True


def error_body(kind, message, code=None):
    details = {"details": {"error_code": code}} if code else {}
    return {"type": "error", "error": {"type": kind, "message": message, **details}}


def error(status, kind, message, *, code=None, retry_after=None):
    headers = {} if retry_after is None else {"retry-after": str(retry_after)}
    return Raw(status, json.dumps(error_body(kind, message, code)).encode(), headers)


def invalid(message, code=None):
    return error(400, "invalid_request_error", message, code=code)


def rate_limit(retry_after=None, code=None):
    message = "This request would exceed the rate limit for your organization."
    return error(429, "rate_limit_error", message, code=code, retry_after=retry_after)


def overloaded(retry_after=None):
    return error(529, "overloaded_error", "Overloaded", retry_after=retry_after)


def _html(status, billed=False):
    return Raw(status, b"<html><h1>Gateway</h1></html>", {"content-type": "text/html"}, billed)


def _spend_cap(code):
    message = "You have reached your API usage limits: you will regain access on 2027-01-01 at 00:00 UTC."
    return error(429, "rate_limit_error", message, code=code)


def _with_stranger(items):
    stranger = {**items[0], "id": str(len(items) + 1)}
    if "translation" in stranger:
        stranger["translation"] = "stranger"
    return [stranger, *items]


AUTH = {
    "bad_key": error(401, "authentication_error", "API key is invalid."),
    "forbidden": error(403, "permission_error", "This key may not use this resource."),
    "ip_not_allowed": error(403, "permission_error", "Not allowed.", code="ip_not_in_allowed_range"),
    "on_hold": invalid("This organization is on hold.", "organization_on_hold"),
    "disabled": invalid("This organization has been disabled."),
    "geo_required": invalid("This organization must set inference_geo.", "inference_geo_required"),
    "cmek_disabled": invalid("The encryption key is disabled.", "cmek_key_disabled"),
}
QUOTA = {
    "no_credit": invalid("Your credit balance is too low to access the Anthropic API."),
    "usage_limit": invalid("You have reached your specified API usage limits."),
    "workspace_limit": invalid("You have reached your specified workspace API usage limits."),
    "payment": error(402, "billing_error", "There is a problem with your payment."),
    "spend_cap": _spend_cap("enforced_spend_limit_reached"),
    "contract_cap": _spend_cap("contract_spend_limit_reached"),
}
BUSY = {
    "rate_limit": rate_limit(1),
    "rate_limit_bare": rate_limit(),
    "ramp_limit": rate_limit(1, "ramp_limit_exceeded"),
    "schema_limit": rate_limit(1, "schema_compilation_rate_limit_exceeded"),
    "overloaded": overloaded(1),
    "overloaded_bare": overloaded(),
}
CONFIG = {
    "unknown_model": error(404, "not_found_error", "model: unknown"),
}
REJECTED = {
    "bad_request": invalid("messages: the request is not valid."),
    "too_large": error(413, "request_too_large", "Request exceeds the maximum size."),
}
SERVER = {
    "request_timeout": error(408, "timeout_error", "Request timed out."),
    "conflict": error(409, "api_error", "Conflict."),
    "server_error": error(500, "api_error", "Internal server error."),
    "bad_gateway": _html(502),
    "unavailable": error(503, "api_error", "Service unavailable."),
    "gateway_timeout": error(504, "timeout_error", "Gateway timed out."),
}
UNKNOWN_OUTCOME = {
    "html": _html(200, billed=True),
    "broken_json": Raw(200, b'{"id": "msg_', billed=True),
    "empty_object": Raw(200, b"{}", billed=True),
    "timeout": Lost("timeout"),
    "cut_connection": Lost("cut"),
    "reset": Lost("reset"),
}
REPLIES = {
    "refusal": Spoiled("refusal", text=lambda text: text[: len(text) // 2]),
    "early_refusal": Spoiled("refusal", text=lambda text: "", billed=False),
    "max_tokens": Spoiled("max_tokens", text=lambda text: text[: len(text) // 2]),
    "context_exceeded": Spoiled("model_context_window_exceeded", text=lambda text: text[:10]),
    "schema_enforcement_failed": Spoiled("schema_enforcement_failed", text=lambda text: ""),
    "pause_turn": Spoiled("pause_turn"),
    "prose": Spoiled(text=lambda text: "Here is what you asked for."),
    # The last line is left out.
    "missing_id": Spoiled(items=lambda items: items[:-1]),
    "extra_id": Spoiled(items=_with_stranger),
    "reordered_ids": Spoiled(items=lambda items: items[::-1]),
    # The first line's id is answered twice, the second time with the last line's answer.
    "duplicate_id": Spoiled(items=lambda items: [*items, {**items[-1], "id": items[0]["id"]}]),
}
# Only an item of a message batch can expire.
EXPIRED = error(504, "timeout_error", "Expired.")

FAULTS = AUTH | QUOTA | BUSY | CONFIG | REJECTED | SERVER | UNKNOWN_OUTCOME | REPLIES | {"expired": EXPIRED}


def resolve(fault):
    return FAULTS[fault] if isinstance(fault, str) else fault
