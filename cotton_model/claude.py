"""The Claude client. Only this module imports the SDK, which is slow to load."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

import anthropic
import httpx2

from cotton_model.credentials import require_usable
from cotton_model.exchange import Failure, Fault, Reply, Request
from cotton_model.failures import read_error, script_texts
from cotton_model.message_batches import Item, MessageBatch, read_batch, read_page, read_results
from cotton_model.rate_limits import read_limits
from cotton_model.replies import read_message

T = TypeVar("T")

_CONNECT_SECONDS = 10.0
_PAGE = 100
_TICKS = 100
_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


class Claude:
    """Sends each request once. What the provider or the network does is returned, never raised."""

    def __init__(self, api_key: str, base_url: str, workspace_id: str | None = None) -> None:
        require_usable(api_key, base_url, workspace_id)
        # Its debug log holds whole requests, and its warnings are about credentials that are not used.
        logging.getLogger("anthropic").setLevel(logging.ERROR)
        self._key = api_key
        self._sdk = anthropic.AsyncAnthropic(
            api_key=api_key,
            base_url=base_url,
            default_headers={"anthropic-workspace-id": workspace_id} if workspace_id else None,
            max_retries=0,
            open_telemetry=False,
        )

    @property
    def secrets(self) -> list[str]:
        """What no error may repeat."""
        return [self._key]

    async def close(self) -> None:
        await self._sdk.close()

    async def send(self, request: Request, timeout: float) -> Reply | Failure:
        """Asks for one message, and gives up after `timeout` seconds in all."""
        call = self._sdk.messages.with_raw_response.create(**request.params, timeout=_phases(timeout))
        began = time.monotonic()
        response = await self._attempt(call, timeout, [request])
        if isinstance(response, Failure):
            return response
        message = _decoded(response.http_response)
        answer = read_message(message, request.task, request.lines, response.headers.get("request-id"))
        if isinstance(answer, Failure):
            return answer
        seconds = min(time.monotonic() - began, timeout)
        return replace(answer, limits=read_limits(response.headers), seconds=seconds)

    async def submit(self, requests: Mapping[str, Request], timeout: float) -> str | Failure:
        """Creates a message batch and returns its id. After a failure that may be billed, it may exist."""
        items: Any = [{"custom_id": name, "params": request.params} for name, request in requests.items()]
        call = self._sdk.messages.batches.with_raw_response.create(requests=items, timeout=_phases(timeout))
        response = await self._attempt(call, timeout, requests.values(), creates=True)
        if isinstance(response, Failure):
            return response
        batch = read_batch(_decoded(response.http_response))
        return batch if isinstance(batch, Failure) else batch.id

    async def look_up(self, batch_id: str, timeout: float) -> MessageBatch | Failure:
        response = await self._attempt(
            self._sdk.messages.batches.with_raw_response.retrieve(batch_id), timeout
        )
        return response if isinstance(response, Failure) else read_batch(_decoded(response.http_response))

    async def cancel(self, batch_id: str, timeout: float) -> MessageBatch | Failure:
        response = await self._attempt(self._sdk.messages.batches.with_raw_response.cancel(batch_id), timeout)
        return response if isinstance(response, Failure) else read_batch(_decoded(response.http_response))

    async def created_since(self, moment: datetime, timeout: float) -> list[MessageBatch] | Failure:
        """The account's message batches from that moment on, all of them or none."""
        batches: list[MessageBatch] = []
        while True:
            after = batches[-1].id if batches else anthropic.omit
            call = self._sdk.messages.batches.with_raw_response.list(limit=_PAGE, after_id=after)
            response = await self._attempt(call, timeout)
            page = response if isinstance(response, Failure) else read_page(_decoded(response.http_response))
            if isinstance(page, Failure):
                return page
            batches += page.data
            # The newest come first.
            if not (page.has_more and page.data) or batches[-1].created_at < moment:
                return [batch for batch in batches if batch.created_at >= moment]

    async def results(self, batch: MessageBatch, timeout: float) -> dict[str, Item] | Failure:
        """An ended message batch's results by custom_id, all of them or none."""
        accept = {"Accept": "application/binary"}
        call = self._sdk.get(batch.results_url or "", cast_to=httpx2.Response, options={"headers": accept})
        response = await self._attempt(call, timeout)
        return response if isinstance(response, Failure) else read_results(response.content, batch)

    async def _attempt(
        self, call: Awaitable[T], timeout: float, sent: Iterable[Request] = (), *, creates: bool = False
    ) -> T | Failure:
        try:
            return await _within(call, timeout)
        except anthropic.APIStatusError as error:
            private = [*self.secrets, *(text for request in sent for text in script_texts(request.params))]
            failure = read_error(error.status_code, error.body, error.response.headers, private)
            # A gateway's error says nothing of what happened behind it.
            return replace(failure, maybe_billed=creates and failure.fault is Fault.TRANSPORT)
        except (anthropic.APIError, httpx2.HTTPError, OSError) as error:
            return _no_answer(error, timeout)


async def _within(call: Awaitable[T], seconds: float) -> T:
    """Counts the time in ticks, so that a stall uses up only one and a reply that came in it is read."""
    task = asyncio.ensure_future(call)
    try:
        for _ in range(_TICKS):
            await asyncio.wait([task], timeout=seconds / _TICKS)
            if task.done():
                return task.result()
        raise TimeoutError
    finally:
        task.cancel()


def _phases(timeout: float) -> httpx2.Timeout:
    """Connecting gives up before the deadline, so that a call that was never sent is known to be free."""
    return httpx2.Timeout(None, connect=min(_CONNECT_SECONDS, timeout / 2))


def _decoded(response: httpx2.Response) -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        return None


def _no_answer(error: Exception, timeout: float) -> Failure:
    cause = error.__cause__ or error
    if isinstance(cause, _NEVER_SENT):
        return Failure(Fault.TRANSPORT, f"could not connect to the model's server ({type(cause).__name__})")
    if isinstance(error, TimeoutError | anthropic.APITimeoutError):
        return Failure(Fault.TRANSPORT, f"no reply within {timeout:g} s", maybe_billed=True)
    return Failure(Fault.TRANSPORT, f"the connection was lost ({type(cause).__name__})", maybe_billed=True)
