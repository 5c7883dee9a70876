"""The operator's commands and the worker, as real processes."""

import json
import signal
import sys
import threading
import urllib.request

import pytest

import worker
from cotton.environment import Environment
from cotton.errors import CottonError
from stack.processes import free_ports
from tests.support.processes import DUMMY_KEY, ROOT, Cotton, eventually

TRANSLATE = ("translate", "script.csv", "--to", "de", "--json")


def write_script(cotton):
    (cotton.folder / "script.csv").write_text("key,text\na,The secret gate is open.\nb,Come in.\n")


def test_a_pause_exits_4_until_a_resume_with_a_new_key_and_total(cotton, standin):
    write_script(cotton)
    standin.bad_keys.add(DUMMY_KEY)
    new_key = {"ANTHROPIC_API_KEY": "second-dummy-key"}

    paused = cotton(*TRANSLATE)
    assert (paused.exit_code, paused.json["counts"]["needs_credential"]) == (4, 2)
    assert "cotton resume" in paused.stderr and DUMMY_KEY not in paused.stderr
    assert cotton(*TRANSLATE, env=new_key).exit_code == 4
    assert len(standin.requests) == 1

    done = cotton("resume", "--budget", "1", "--json", env=new_key)
    assert (done.exit_code, done.json["counts"]["translated"], done.json["budget_usd"]) == (0, 2, 1)
    assert done.json["files"] == ["translations/script.csv"]


def test_pause_and_cancel_stop_a_command_that_is_running(cotton, standin):
    write_script(cotton)
    release = threading.Event()
    standin.intercept = lambda request: release.wait(90) and None
    running = cotton.spawn(*TRANSLATE)
    eventually(lambda: standin.requests)

    assert cotton("pause", "--json").json["state"] == "paused"
    release.set()

    assert running.wait().exit_code == 4 and len(standin.requests) == 1
    assert cotton("cancel", "--json").json["state"] == "cancelled"
    swept = cotton("sweep", "--json")
    assert (swept.exit_code, swept.json["checked"], swept.json["transitioned"], swept.json["requeued"]) == (
        0,
    ) * 4


def test_a_worker_serves_metrics_logs_no_text_and_drains_on_sigterm(cotton, standin):
    write_script(cotton)
    address = f"127.0.0.1:{free_ports([0])[0]}"
    release = threading.Event()
    standin.intercept = lambda request: (request.kind == "judge" and release.wait(90) and None) or None
    env = cotton.env | {"COTTON_METRICS_ADDRESS": address}
    with Cotton(cotton.folder, env, command=(sys.executable, str(ROOT / "worker.py"))) as launcher:
        process = launcher.spawn()
        eventually(lambda: "worker started" in process.stderr)
        assert cotton(*TRANSLATE, "--detach", env={"ANTHROPIC_API_KEY": None}).exit_code == 0
        eventually(lambda: standin.asked("judge"))
        with urllib.request.urlopen(f"http://{address}/metrics") as response:
            assert "cotton_calls" in response.read().decode()

        process.send_signal(signal.SIGTERM)
        eventually(lambda: "worker draining" in process.stderr)
        release.set()
        stopped = process.wait()

    assert stopped.exit_code == 0 and "secret" not in stopped.stderr and DUMMY_KEY not in stopped.stderr
    calls = [line for line in map(json.loads, stopped.stderr.splitlines()) if line["message"] == "call"]
    assert [(call["task"], call["outcome"]) for call in calls] == [
        ("translate", "complete"),
        ("judge", "complete"),
    ]
    resumed = cotton("resume", "--json")
    assert (resumed.exit_code, resumed.json["uncertain_usd"], len(standin.requests)) == (0, 0, 2)


async def test_wrong_server_settings_give_a_message(
    database, temporal_address, unanswered_address, monkeypatch
):
    monkeypatch.setattr(worker, "log_json_lines", lambda: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal_address)
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "missing")

    for url, remedy in [
        ("nonsense", "is not a URL"),
        (f"postgresql://{unanswered_address}/cotton", "Check COTTON_DATABASE_URL"),
        (database.url.render_as_string(hide_password=False), "Check TEMPORAL_NAMESPACE"),
    ]:
        with pytest.raises(CottonError, match=remedy):
            await worker.serve(Environment(database_url=url))
