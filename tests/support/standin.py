"""A scriptable loopback stand-in for the Messages API. It says nothing about translation quality.

    with StandIn() as standin:
        standin.translate = lambda line, task: "Hallo"
        standin.judge = lambda line, task: {"gates": {"meaning": False}, "scores": {"voice": 4}}
        standin.fail_next("no_credit", "max_tokens", rate_limit(0.2))
        standin.intercept = lambda request: "refusal" if "poison" in request.sources else None

A fault is a name from `standin_faults.FAULTS`, or an object built with that module.
"""

import contextlib
import itertools
import json
import select
import socket
import threading
from collections import deque
from dataclasses import dataclass, field
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import standin_draft, standin_text
from tests.support import standin_rules as rules
from tests.support.standin_batches import PATH as BATCHES
from tests.support.standin_batches import Batches
from tests.support.standin_faults import Lost, Raw, Spoiled, error, invalid, resolve

PASSING = {
    "gates": {"glossary": True, "meaning": True, "language": True},
    "scores": {"accuracy": 9, "fluency": 9, "voice": 9, "terminology": 9},
}


@dataclass
class Received:
    """One request for a message, on its own or as an item of a message batch."""

    key: str
    body: dict
    batch: str | None = None
    task: dict = field(init=False)
    fault: object = None
    # None until it is billed.
    usage: dict | None = None
    cost_usd: Decimal = Decimal(0)

    def __post_init__(self):
        try:
            self.task = json.loads(rules.blocks(self.body["messages"][-1]["content"])[-1]["text"])
        except (LookupError, ValueError):
            self.task = {}

    @property
    def kind(self):
        return self.task.get("task")

    @property
    def lines(self):
        return self.task.get("lines", [])

    @property
    def sources(self):
        return [line["source"] for line in self.lines]

    @property
    def allows_short(self):
        """Whether the reply's schema has the short verdict."""
        return '"score"' in json.dumps(self.body.get("output_config", {}))

    @property
    def system(self):
        return "\n".join(block["text"] for block in rules.blocks(self.body.get("system", [])))


class StandIn:
    def __init__(self):
        self.translate = standin_text.translate
        self.judge = lambda line, task: {}
        self.draft = lambda line, task: {}
        # Runs on the request's own thread, so it may block to hold the call.
        self.intercept = lambda request: None
        self.latency = 0.0
        self.thinking_tokens = 0
        # A `standin_limits.Limiter`, for direct calls.
        self.limiter = None
        self.bad_keys = set()
        self.requests = []
        self.in_flight = 0
        self.peak_concurrency = 0
        self.billed_usd = Decimal(0)
        self.batches = Batches(self, Received)
        self.closed = threading.Event()
        self._lock = threading.Lock()
        self._faults = deque()
        self._cache = rules.PromptCache()
        self._serial = itertools.count(1)
        self._errors = []

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.standin = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, kind, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()
        # A broken script would otherwise pass for a network fault.
        if self._errors and kind is None:
            raise self._errors[0]

    def fail_next(self, *faults):
        """Each of the next requests meets one of these. None lets one through."""
        for fault in faults:
            resolve(fault)
        self._faults.extend(faults)

    def asked(self, kind):
        """The requests so far to "translate" or to "judge"."""
        return [request for request in self.requests if request.kind == kind]

    def answer(self, request):
        """The response to a request, and how it is lost on the way, if it is."""
        with self._lock:
            self.requests.append(request)
        request.fault = self._choose_fault(request)
        fault = resolve(request.fault)
        if isinstance(fault, Raw) and not fault.billed:
            return fault, None
        cold = bool(request.batch) and self.batches.misses_cache()
        usage, begin_response = self._cache.look_up(request.key, request.body, cold)
        limiter, model = None if request.batch else self.limiter, request.body["model"]
        uncached = usage["input_tokens"] + usage["cache_creation_input_tokens"]
        if limiter and (refusal := limiter.admit(model, uncached)):
            request.fault = refusal
            return refusal, None
        if self.latency and not request.batch:
            self.closed.wait(self.latency)
        message = self._message(request, usage, fault if isinstance(fault, Spoiled) else Spoiled())
        if request.batch:
            self.batches.cache_writes.append(begin_response)
        else:
            begin_response()
        if isinstance(fault, Raw):
            return fault, None
        headers = limiter.produced(model, usage["output_tokens"]) if limiter else {}
        return Raw(200, json.dumps(message).encode(), headers), fault if isinstance(fault, Lost) else None

    def _choose_fault(self, request):
        if not request.key or request.key in self.bad_keys:
            return "bad_key"
        if objection := rules.objection(request.body):
            return invalid(objection)
        with self._lock:
            if self._faults:
                return self._faults.popleft()
        return self.intercept(request)

    def _item(self, line, task, short=False):
        if task["task"] == "translate":
            return {"translation": self.translate(line, task), "id": line["id"]}
        if task["task"] in standin_draft.ANSWERS:
            said = standin_draft.ANSWERS[task["task"]](line) | (self.draft(line, task) or {})
            return said | {"id": line["id"]}
        said = self.judge(line, task) or {}
        if short and not said:
            return {"findings": [], "score": 9, "id": line["id"]}
        # An override of None leaves that gate or score out.
        parts = {
            part: {name: v for name, v in (passing | said.get(part, {})).items() if v is not None}
            for part, passing in PASSING.items()
        }
        return {"findings": said.get("findings", []), **parts, "id": line["id"]}

    def _message(self, request, usage, spoiled):
        items = spoiled.items(
            [self._item(line, request.task, request.allows_short) for line in request.lines]
        )
        text = spoiled.text(json.dumps({"lines": items}, ensure_ascii=False, separators=(",", ":")))
        stop, limit = spoiled.stop_reason, request.body["max_tokens"]
        output = self.thinking_tokens + rules.tokens(text)
        if output > limit:
            room = 4 * max(limit - self.thinking_tokens, 0)
            stop, output, text = "max_tokens", limit, text.encode()[:room].decode(errors="ignore")
        usage |= {"output_tokens": output, "service_tier": "batch" if request.batch else "standard"}
        if spoiled.billed:
            request.usage, request.cost_usd = usage, rules.cost(request.body["model"], usage)
            with self._lock:
                self.billed_usd += request.cost_usd
        content = (
            [{"type": "thinking", "thinking": "", "signature": "opaque"}] if self.thinking_tokens else []
        )
        refusal = {"type": "refusal", "category": "general_harms", "explanation": None}
        return {
            "id": f"msg_{next(self._serial)}",
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": content + ([{"type": "text", "text": text}] if text else []),
            "stop_reason": stop,
            "stop_sequence": None,
            "stop_details": refusal if stop == "refusal" else None,
            "usage": usage,
        }

    @contextlib.contextmanager
    def _serving(self):
        with self._lock:
            self.in_flight += 1
            self.peak_concurrency = max(self.peak_concurrency, self.in_flight)
        try:
            yield
        except Exception as mistake:
            self._errors.append(mistake)
            raise
        finally:
            with self._lock:
                self.in_flight -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, request, client_address):
        """Clients are killed on purpose, and a script's error is raised when the stand-in closes."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        standin = self.server.standin
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        key = self.headers.get("authorization", "").removeprefix("Bearer").strip()
        if standin.closed.is_set():
            return self._respond(None, Lost("reset"))
        with standin._serving():
            if self.path.startswith(BATCHES):
                response, lost = standin.batches.answer(self.command, self.path, key, body)
            elif self.path == "/v1/messages":
                response, lost = standin.answer(Received(key, body))
            else:
                response, lost = error(404, "not_found_error", "Not found."), None
        return self._respond(response, lost)

    do_GET = do_POST

    def _respond(self, response, lost):
        standin = self.server.standin
        self.close_connection = lost is not None
        if lost and lost.how == "timeout":
            while not standin.closed.is_set() and not select.select([self.connection], [], [], 0.1)[0]:
                pass
        if lost and lost.how != "cut":
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        headers = {
            "content-type": "application/json",
            "content-length": len(response.body),
            "request-id": f"req_{next(standin._serial)}",
            **response.headers,
        }
        head = f"HTTP/1.1 {response.status} -\r\n" + "".join(f"{k}: {v}\r\n" for k, v in headers.items())
        body = response.body[: len(response.body) // 2] if lost else response.body
        self.wfile.write(head.encode() + b"\r\n" + body)
