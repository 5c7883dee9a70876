"""What the real API rejects, and how it bills. Written apart from Cotton's own pricing, to check it."""

import json
import math
import threading
import time
from decimal import Decimal

PARAMETERS = {
    *("model", "max_tokens", "messages", "system", "output_config", "thinking", "cache_control"),
    *("metadata", "stop_sequences", "service_tier", "inference_geo"),
}
KEYWORDS = {
    *("type", "properties", "required", "additionalProperties", "items", "enum", "const", "anyOf"),
    *("allOf", "$ref", "$defs", "default", "description", "title", "pattern", "format", "minItems"),
}
# USD per million tokens: in, out, written for five minutes, written for an hour, read.
SONNET = ("2", "10", "2.5", "4", "0.1")
PRICES = {
    "claude-haiku-4-5": ("1", "5", "1.25", "2", "0.1"),
    "claude-haiku-5-5": ("0.1", "0.5", "0.125", "0.2", "0.01"),
    "claude-opus-5-5": ("4", "20", "5", "8", "0.2"),
}
CACHE_MINIMUM = {"claude-haiku-4-5": 4096, "claude-sonnet-5": 1024}
TTL_SECONDS = {"5m": 300, "1h": 3600}


def objection(body):
    """Why the real API would answer 400, if it would."""
    if unknown := body.keys() - PARAMETERS:
        return f"{min(unknown)}: Extra inputs are not permitted"
    if not body.get("model") or not body.get("messages") or not 0 < body.get("max_tokens", 0) <= 128_000:
        return "model, messages and a max_tokens from 1 to 128000 are required"
    if body["messages"][-1]["role"] != "user":
        return "This model does not support assistant message prefill."
    if body.get("thinking", {}).get("type") == "enabled" and "4-5" not in body["model"]:
        return "thinking.type: enabled is not supported for this model."
    config = body.get("output_config", {})
    if "effort" in config and body["model"].startswith("claude-haiku-4-5"):
        return "This model does not support the effort parameter."
    return _schema_objection(config["format"]["schema"]) if "format" in config else None


def _schema_objection(schema):
    if unknown := schema.keys() - KEYWORDS:
        return f"output_config.format.schema: {min(unknown)} is not supported"
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        return "output_config.format.schema: additionalProperties must be false"
    if schema.get("minItems", 0) > 1 or {"anyOf", "type"} <= schema.keys():
        return "output_config.format.schema: unsupported constraint"
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    inner += [*schema.get("anyOf", ()), *schema.get("allOf", ()), *filter(None, [schema.get("items")])]
    return next(filter(None, map(_schema_objection, inner)), None)


def tokens(text):
    return -(-len(text.encode(errors="replace")) // 4)


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def cost(model, usage):
    written = usage["cache_creation"]
    counts = (
        *(usage["input_tokens"], usage["output_tokens"]),
        *(written["ephemeral_5m_input_tokens"], written["ephemeral_1h_input_tokens"]),
        usage["cache_read_input_tokens"],
    )
    full = sum(n * Decimal(price) for n, price in zip(counts, PRICES.get(model, SONNET), strict=True))
    return full / (2_000_000 if usage["service_tier"] == "batch" else 1_000_000)


class PromptCache:
    def __init__(self):
        self._expiry = {}
        self._lock = threading.Lock()

    def look_up(self, key, body, cold=False):
        """A request's input usage as it arrives, and a function to call when its response begins."""
        config = body.get("output_config", {})
        schema = json.dumps(config["format"]["schema"], separators=(",", ":")) if "format" in config else ""
        parts = [{"text": schema}, *blocks(body.get("system", []))]
        parts += [block for message in body["messages"] for block in blocks(message["content"])]
        seen, total, marks = (key, body["model"], config.get("effort")), 0, []
        for part in parts:
            seen, total = hash((seen, part["text"])), total + tokens(part["text"])
            if "cache_control" in part and total >= CACHE_MINIMUM.get(body["model"], 512):
                marks.append((seen, total, part["cache_control"].get("ttl", "5m")))
        with self._lock:
            now = math.inf if cold else time.monotonic()
            read = max((size for entry, size, _ in marks if self._expiry.get(entry, 0) > now), default=0)
        cached, written = read, {"5m": 0, "1h": 0}
        for _, size, ttl in marks:
            written[ttl] += max(size - cached, 0)
            cached = max(size, cached)
        usage = {
            "input_tokens": total - cached,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": cached - read,
            "cache_creation": {f"ephemeral_{ttl}_input_tokens": n for ttl, n in written.items()},
        }
        return usage, lambda: self._keep(marks)

    def _keep(self, marks):
        with self._lock:
            self._expiry.update({entry: time.monotonic() + TTL_SECONDS[ttl] for entry, _, ttl in marks})
