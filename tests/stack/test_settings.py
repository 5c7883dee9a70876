"""How the embedded servers are set up, and which servers a command gets."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import timedelta

import httpx
import psycopg
import pytest
from temporalio.api.operatorservice.v1 import ListSearchAttributesRequest

from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from cotton.temporal import SEARCH_ATTRIBUTES, connect
from stack import Servers, servers
from tests.stack.support import query
from tests.support.processes import eventually_async
from tests.support.servers import THROWAWAY, running_stack


async def test_search_attributes_are_registered(temporal):
    request = ListSearchAttributesRequest(namespace="default")
    found = await temporal.operator_service.list_search_attributes(request)
    assert set(found.custom_attributes) >= set(SEARCH_ATTRIBUTES)


def test_the_temporal_ui_is_served(temporal_server):
    assert "<html" in httpx.get(temporal_server.ui_url).text


def test_case_is_folded_beyond_ascii(database_url):
    statement = """SELECT lower('ÄРЫЦАРЬ'), 'Épée' ILIKE 'éPÉE',
                          to_tsvector('simple', '«МЕЧ»') @@ to_tsquery('simple', 'меч')"""
    assert query(database_url, statement) == [("äрыцарь", True, True)]


@pytest.mark.parametrize("password", ["", "cotton"])
def test_postgres_wants_its_password(postgres_url, password):
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(postgres_url, password=password)


def test_postgres_has_no_other_way_in(postgres_url):
    assert query(postgres_url, "SELECT DISTINCT auth_method FROM pg_hba_file_rules") == [("scram-sha-256",)]
    assert query(postgres_url, "SHOW unix_socket_directories") == [("",)]
    assert query(postgres_url, "SHOW listen_addresses") == [("127.0.0.1",)]


def test_temporal_listens_on_loopback_only(temporal_server):
    listening = [c for c in temporal_server.process().net_connections() if c.status == "LISTEN"]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


@pytest.mark.server
async def test_closed_histories_are_deleted_from_disk(tmp_path, monkeypatch):
    monkeypatch.setattr("stack.temporal.RETENTION", timedelta(seconds=1))

    def histories():
        with closing(sqlite3.connect(tmp_path / "stack/temporal/temporal.db")) as file:
            return file.execute("SELECT count(*) FROM history_node WHERE length(data) > 50000").fetchone()[0]

    with running_stack(tmp_path, settings=THROWAWAY) as stack:
        # A restart makes the retention known at once to every part of the server.
        await asyncio.to_thread(stack.temporal.stop)
        await asyncio.to_thread(stack.revive)
        client = await connect(stack.temporal.address)
        handle = await client.start_workflow("Large", "x" * 60000, id="large", task_queue="unserved")
        assert histories() == 1
        await handle.terminate()
        await eventually_async(lambda: histories() == 0)


async def test_named_servers_are_used_as_they_are(tmp_path, monkeypatch, postgres_url, temporal_address):
    monkeypatch.setenv("COTTON_DATABASE_URL", postgres_url)
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal_address)
    async with servers(Environment(home=tmp_path)) as found:
        assert found == Servers(postgres_url, temporal_address, None, embedded=False)
        assert postgres_url not in repr(found)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("given", "missing"),
    [("COTTON_DATABASE_URL", "TEMPORAL_ADDRESS"), ("TEMPORAL_ADDRESS", "COTTON_DATABASE_URL")],
)
async def test_naming_one_server_is_refused(monkeypatch, given, missing):
    monkeypatch.setenv(given, "127.0.0.1")
    with pytest.raises(InputError, match=f"{given} is set and {missing} is not"):
        async with servers(Environment()):
            pass


async def test_a_home_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "home").touch()
    with pytest.raises(InputError, match="Set COTTON_HOME"):
        async with servers(Environment(home=tmp_path / "home")):
            pass


async def test_temporal_settings_apply_to_their_own_server_only(monkeypatch, temporal_address):
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "studio")
    assert (await connect(temporal_address)).namespace == "default"
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal_address)
    assert (await connect(temporal_address)).namespace == "studio"
    assert (await connect()).namespace == "studio"


async def test_an_unreachable_temporal_is_explained(unanswered_address):
    with pytest.raises(CottonError, match=f"Cannot reach Temporal at {unanswered_address}"):
        await connect(unanswered_address)
