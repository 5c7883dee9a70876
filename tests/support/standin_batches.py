"""The stand-in's Message Batches API, as `standin.batches`.

A batch is answered and billed when it ends: at the first look at it, unless `hold` is set. Its items meet the
stand-in's own `intercept` and `fail_next`.
"""

import json
import random
import re
import threading
from collections import Counter, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from tests.support.standin_faults import EXPIRED, FAULTS, Lost, Raw, error, error_body, invalid, resolve

PATH = "/v1/messages/batches"
COUNTED = ("succeeded", "errored", "canceled", "expired")


@dataclass
class MessageBatch:
    id: str
    key: str
    # The requests by custom_id.
    items: dict
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    cancelled: bool = False
    results: dict | None = None


class Batches:
    def __init__(self, standin, received):
        self.created = []
        self.hold = False
        # How many items of a cancelled batch were answered before the cancel took hold.
        self.done_before_cancel = 0
        # The share of items that find a cached prefix, which the provider does not promise.
        self.cache_hits = 1.0
        # Faults for the next creations. A billed or lost one still creates the batch.
        self.create_faults = deque()
        # Faults for the next requests to list, retrieve, cancel or read results.
        self.read_faults = deque()
        # Runs once a batch exists and before the reply is sent, so it may block.
        self.on_create = lambda batch: None
        # A batch's items run at the same time, so none reads what another of them wrote.
        self.cache_writes = []
        self._standin, self._received = standin, received
        self._lock = threading.RLock()
        self._random = random.Random(0)

    def add(self, key, requests):
        with self._lock:
            name = f"msgbatch_{len(self.created) + 1}"
            items = {item["custom_id"]: self._received(key, item["params"], name) for item in requests}
            self.created.append(MessageBatch(name, key, items))
            return self.created[-1]

    def misses_cache(self):
        return self._random.random() >= self.cache_hits

    def answer(self, method, path, key, body):
        if not key or key in self._standin.bad_keys:
            return FAULTS["bad_key"], None
        url = urlsplit(path)
        name, _, action = url.path.removeprefix(PATH).strip("/").partition("/")
        if method == "POST" and not name:
            return self._create(key, body["requests"])
        with self._lock:
            fault = resolve(self.read_faults.popleft()) if self.read_faults else None
            mine = {batch.id: batch for batch in reversed(self.created) if batch.key == key}
            response = self._read(mine, name, action) if name else self._list(mine, parse_qs(url.query))
        return _deliver(response, fault)

    def _create(self, key, requests):
        fault = resolve(self.create_faults.popleft()) if self.create_faults else None
        if isinstance(fault, Raw) and not fault.billed:
            return fault, None
        names = {item["custom_id"] for item in requests if re.fullmatch(r"[\w-]{1,64}", item["custom_id"])}
        if not 0 < len(names) == len(requests):
            return invalid("requests: each custom_id must be valid and unique"), None
        batch = self.add(key, requests)
        response = _json(self._describe(batch))
        self.on_create(batch)
        return _deliver(response, fault)

    def _list(self, mine, query):
        names = list(mine)
        start = names.index(query["after_id"][0]) + 1 if "after_id" in query else 0
        end = start + int(query.get("limit", [20])[0])
        page = [self._describe(self._advance(mine[name])) for name in names[start:end]]
        first, last = (page[0]["id"], page[-1]["id"]) if page else (None, None)
        return _json({"data": page, "has_more": end < len(names), "first_id": first, "last_id": last})

    def _read(self, mine, name, action):
        if name not in mine:
            return error(404, "not_found_error", "No such message batch.")
        batch = mine[name]
        if action == "cancel":
            batch.cancelled = batch.results is None
            return _json(self._describe(batch))
        if action == "results":
            rows = [{"custom_id": item, "result": result} for item, result in batch.results.items()]
            return Raw(200, "".join(json.dumps(row) + "\n" for row in reversed(rows)).encode())
        return _json(self._describe(self._advance(batch)))

    def _advance(self, batch):
        if batch.results is None and (batch.cancelled or not self.hold):
            done = self.done_before_cancel if batch.cancelled else len(batch.items)
            batch.results = {
                name: self._result(request) if place < done else {"type": "canceled"}
                for place, (name, request) in enumerate(batch.items.items())
            }
            while self.cache_writes:
                self.cache_writes.pop()()
        return batch

    def _result(self, request):
        response, _ = self._standin.answer(request)
        if response is EXPIRED:
            return {"type": "expired"}
        try:
            body = json.loads(response.body)
        except ValueError:
            body = error_body("api_error", "Internal server error.")
        if response.status == 200:
            return {"type": "succeeded", "message": body}
        return {"type": "errored", "error": body}

    def _describe(self, batch):
        ended = batch.results is not None
        counts = Counter(result["type"] for result in (batch.results or {}).values())
        return {
            "id": batch.id,
            "type": "message_batch",
            "processing_status": "ended" if ended else "canceling" if batch.cancelled else "in_progress",
            "request_counts": {"processing": 0 if ended else len(batch.items)}
            | {n: counts[n] for n in COUNTED},
            "created_at": batch.created_at.isoformat(),
            "expires_at": (batch.created_at + timedelta(days=1)).isoformat(),
            "results_url": f"{self._standin.url}{PATH}/{batch.id}/results" if ended else None,
        }


def _json(value):
    return Raw(200, json.dumps(value).encode())


def _deliver(response, fault):
    return (response, fault) if isinstance(fault, Lost) else (fault or response, None)
