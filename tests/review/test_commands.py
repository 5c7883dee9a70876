"""`cotton serve` and `cotton token`, as real processes."""

import re
import signal
import socket

import httpx
import psycopg
import pytest

from review.server import listen
from tests.support.processes import eventually


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_serve_needs_no_key_logs_no_secret_and_stops_cleanly(cotton, stop):
    server = cotton.spawn("serve", "--port", 0, env={"ANTHROPIC_API_KEY": None})
    eventually(lambda: "Temporal UI" in server.stdout or server.process.poll() is not None)
    address, token = re.search(r"(http://127\.0\.0\.1:\d+)/sign-in#token=(\S+)", server.stdout).groups()
    with httpx.Client(base_url=f"{address}/api/v1", headers={"Authorization": f"Bearer {token}"}) as api:
        [project] = api.get("/projects").json()
        assert len(api.get(f"/projects/{project}/lines", params={"q": "Leuchtfeuer"}).json()["lines"]) == 1

    server.send_signal(stop)
    result = server.wait()
    assert result.exit_code == 0, result.stderr
    assert not any(word in result.stderr for word in (token, "Leuchtfeuer", "Traceback"))
    with psycopg.connect(cotton.env["COTTON_DATABASE_URL"]) as conn:
        assert conn.execute("SELECT id FROM workers").fetchall() == []


def test_answers_are_sent_without_waiting_for_an_acknowledgement():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_port_in_use_is_bad_usage(cotton):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cotton("serve", "--port", taken.getsockname()[1])

    assert result.exit_code == 2 and "--port" in result.stderr


async def test_a_token_is_created_for_the_checkouts_project_and_revoked(cotton, site):
    (cotton.folder / "cotton.toml").write_text(f'project = "{site.project}"')
    created = cotton("token", "create", "rita", "--role", "reviewer", "--locale", "pt_br", "--json").json
    assert (created["project"], created["locales"]) == (site.project, ["pt-BR"])
    assert cotton("token", "create", "rita", "--role", "viewer").exit_code == 2

    async with site.client(created["token"]) as rita:
        assert (await rita.get("/api/v1/projects")).json() == [site.project]
        assert cotton("token", "revoke", "rita").exit_code == 0
        assert (await rita.get("/api/v1/projects")).status_code == 401
