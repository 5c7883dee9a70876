"""The real SDK against every failure that the stand-in has."""

import json
import logging
import socket
import time
from email.utils import formatdate

import pytest

from cotton.errors import InputError
from cotton_model.claude import Claude
from cotton_model.exchange import Failure, Fault, Reply
from tests.cotton_model.packs import TEXTS, request
from tests.support import standin_faults as faults

KEY = "sk-dummy-0123456789abcdef"
MEANINGS = [
    (faults.AUTH, Fault.AUTH),
    (faults.QUOTA, Fault.QUOTA),
    (faults.BUSY, Fault.BUSY),
    (faults.CONFIG, Fault.CONFIG),
    (faults.REJECTED, Fault.REJECTED),
    (faults.SERVER, Fault.TRANSPORT),
]


async def test_each_error_has_its_meaning_and_is_sent_once_for_nothing(standin, claude):
    expected = {name: meaning for group, meaning in MEANINGS for name in group}
    standin.fail_next(*expected)
    failures = {name: await claude.send(request(), 10) for name in expected}
    assert {name: failure.fault for name, failure in failures.items()} == expected
    assert all(failure.request_id and not failure.maybe_billed for failure in failures.values())
    assert (len(standin.requests), standin.billed_usd) == (len(expected), 0)
    assert "credit balance is too low" in failures["no_credit"].message


async def test_an_unknown_outcome_may_be_billed(standin, claude):
    for name in faults.UNKNOWN_OUTCOME:
        standin.fail_next(name)
        failure = await claude.send(request(), 0.5 if name == "timeout" else 10)
        assert (name, failure.fault, failure.maybe_billed) == (name, Fault.TRANSPORT, True)


async def test_a_refused_connection_is_not_billed():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        client = Claude(KEY, f"http://127.0.0.1:{unheard.getsockname()[1]}")
        failure = await client.send(request(), 10)
        await client.close()
    assert (failure.fault, failure.maybe_billed) == (Fault.TRANSPORT, False)


async def test_retry_after_is_read_in_each_form(standin, claude):
    async def wait(headers):
        standin.fail_next(faults.Raw(429, b"{}", headers))
        return (await claude.send(request(), 10)).retry_after

    assert await wait({"retry-after": "7"}) == 7
    assert await wait({"retry-after": "7", "retry-after-ms": "250"}) == 0.25
    assert 60 < await wait({"retry-after": formatdate(time.time() + 120, usegmt=True)}) <= 120
    assert await wait({"retry-after": "inf"}) == 3600
    assert await wait({"retry-after": "nan"}) == 0
    assert await wait({"retry-after": "soon"}) is None
    assert await wait({}) is None


async def test_an_error_repeats_neither_key_nor_script(standin, claude, caplog):
    caplog.set_level(logging.DEBUG)
    for quoted in (KEY, KEY[:16] + "...", TEXTS[0], TEXTS[1][3:20], json.dumps("夜明け")):
        standin.fail_next(faults.invalid(f"could not handle {quoted}"))
        assert (await claude.send(request(), 10)).message == "HTTP 400 invalid_request_error"
    assert KEY not in caplog.text and TEXTS[0] not in caplog.text


async def test_an_error_can_be_stored_whatever_it_holds(standin, claude):
    standin.fail_next(faults.invalid("a\0b\ud800\n" + "z" * 9_000), faults.Raw(500, b'{"error": [1]}'))
    assert (await claude.send(request(), 10)).message.startswith("HTTP 400 invalid_request_error: ab zz")
    assert (await claude.send(request(), 10)) == Failure(Fault.TRANSPORT, "HTTP 500", request_id="req_2")


async def test_the_environment_chooses_neither_key_nor_address(standin, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "another-dummy")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", standin.url + "/elsewhere")
    client = Claude(KEY, standin.url)
    assert isinstance(await client.send(request(), 10), Reply)
    await client.close()
    assert standin.requests[0].key == KEY


@pytest.mark.parametrize("key", ["", "sk-one\nsk-two", "sk-one\n", "sk one", "sk-’x"])
def test_a_key_that_cannot_be_sent_is_bad_input(key):
    with pytest.raises(InputError, match="ANTHROPIC_API_KEY") as caught:
        Claude(key, "http://127.0.0.1")
    assert "sk" not in str(caught.value)


@pytest.mark.parametrize("address", ["", "127.0.0.1:80", "ftp://127.0.0.1", "http://127.0.0.1:port"])
def test_an_address_that_is_not_http_is_bad_input(address):
    with pytest.raises(InputError, match="ANTHROPIC_BASE_URL"):
        Claude(KEY, address)


async def test_spoiled_replies_keep_their_cost_and_land_nothing_on_a_wrong_line(standin, claude):
    expected = {
        "refusal": ("refused", []),
        "early_refusal": ("refused", []),
        "max_tokens": ("cut", []),
        "context_exceeded": ("cut", []),
        "schema_enforcement_failed": ("unusable", []),
        "pause_turn": ("unusable", []),
        "prose": ("unusable", []),
        "missing_id": ("complete", [0, 1]),
        "extra_id": ("complete", [0, 1, 2]),
        "reordered_ids": ("complete", [0, 1, 2]),
        "duplicate_id": ("complete", [1, 2]),
    }
    assert expected.keys() == faults.REPLIES.keys()
    standin.translate = lambda line, task: line["source"].upper()
    standin.judge = lambda line, task: {"scores": {"voice": TEXTS.index(line["source"])}}
    standin.thinking_tokens = 100
    for name, (stop, landed) in expected.items():
        standin.fail_next(name, name)
        translated, judged = await claude.send(request(), 10), await claude.send(request("judge"), 10)
        assert (name, translated.stop, judged.stop) == (name, stop, stop)
        assert translated.translations == {index: TEXTS[index].upper() for index in landed}
        assert {index: r.scores["voice"] for index, r in judged.reports.items()} == {i: i for i in landed}
        assert translated.usage.output_tokens >= 100
