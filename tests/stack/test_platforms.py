"""What Windows and macOS demand of the embedded PostgreSQL, as far as any system can show it."""

import subprocess

import pytest

from cotton.environment import Environment
from stack import account, postgres
from stack.postgres import Postgres
from stack.processes import bare_environment, run_aside
from stack.programs import POSTGRES, locate
from tests.stack.support import query, running_under
from tests.support.servers import THROWAWAY, running_stack

LOCALE = "SELECT datcollate, datctype, datlocprovider::text FROM pg_database WHERE datname = 'cotton'"
FOLDING = "SELECT lower('ÄЖΩ'), 'ÉLAN' ILIKE 'élan', 'Z' < 'a'"


@pytest.mark.parametrize("given", [None, "no_SUCH.locale"])
def test_the_servers_always_get_a_valid_locale(monkeypatch, given):
    monkeypatch.delenv("LC_ALL", raising=False)
    if given:
        monkeypatch.setenv("LC_ALL", given)
    assert bare_environment()["LC_ALL"] == "C"


@pytest.mark.server
def test_the_cluster_for_windows_needs_no_system_locale_and_no_single_user_mode(tmp_path, monkeypatch):
    run_in, programs = account.run_in, []

    def noting(folder, command, **options):
        programs.append(command[0].replace("\\", "/").rpartition("/")[2])
        return run_in(folder, command, **options)

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(account, "run_in", noting)
    monkeypatch.setattr(postgres, "LOCALE", postgres.LOCALES["win32"])
    with monkeypatch.context() as patch:
        patch.setattr(Postgres, "_create_database", interrupted)
        with pytest.raises(KeyboardInterrupt), running_stack(tmp_path, temporal=False, settings=THROWAWAY):
            pass
    with running_stack(tmp_path, temporal=False, settings=THROWAWAY) as stack:
        assert query(stack.postgres.url, LOCALE) == [("C", "C", "b")]
        assert query(stack.postgres.url, FOLDING) == [("äжω", True, True)]
    # These two give up an administrator's rights by themselves, and `postgres` does not.
    assert set(programs) == {"initdb", "pg_ctl"}
    assert running_under(tmp_path) == []


@pytest.mark.skipif("sys.platform != 'linux'", reason="uses the system's C.UTF-8")
@pytest.mark.server
def test_a_cluster_made_in_single_user_mode_opens(tmp_path):
    """Made step by step as the first release makes it."""
    programs = run_aside(locate(POSTGRES, Environment()))
    folder = tmp_path / "stack/postgres"
    folder.mkdir(parents=True)
    for path in (folder / "password", tmp_path / "stack/postgres.password"):
        path.write_text("secret")
    account.hand_over(folder, account.NOBODY)
    initdb = "--username=cotton --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-sync"
    for command in (
        f"'{programs}/initdb' {initdb} --locale=C --lc-ctype=C.UTF-8",
        f"echo CREATE DATABASE cotton | '{programs}/postgres' --single -F postgres",
    ):
        assert account.run_in(folder, ["sh", "-c", command], log=subprocess.DEVNULL) == 0
    with running_stack(tmp_path, temporal=False, settings=THROWAWAY) as stack:
        assert query(stack.postgres.url, LOCALE) == [("C", "C.UTF-8", "c")]
        assert query(stack.postgres.url, FOLDING) == [("äжω", True, True)]
