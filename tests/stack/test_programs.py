"""Fetching programs, from a channel that the test builds."""

import io
import json
import shutil
import signal
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from stack import servers
from stack.programs import POSTGRES, TEMPORAL, locate
from tests.stack.support import running_under
from tests.support.processes import COTTON, eventually


@pytest.fixture
def channel(tmp_path, monkeypatch):
    folder = tmp_path / "channel" / "noarch"
    folder.mkdir(parents=True)
    index = {"name": TEMPORAL.name, "version": TEMPORAL.version, "build": "0", "build_number": 0}
    index |= {"subdir": "noarch", "depends": []}
    paths = {"paths_version": 1, "paths": [{"_path": "bin/temporal", "path_type": "hardlink"}]}
    files = {"info/index.json": json.dumps(index), "info/paths.json": json.dumps(paths), "bin/temporal": "#"}
    name = f"{TEMPORAL.name}-{TEMPORAL.version}-0.tar.bz2"
    with tarfile.open(folder / name, "w:bz2") as package:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size, member.mode = len(text), 0o755
            package.addfile(member, io.BytesIO(text.encode()))
    (folder / "repodata.json").write_text(json.dumps({"packages": {name: index | {"size": 48_000_000}}}))
    monkeypatch.setattr("stack.programs.CHANNEL", folder.parent.as_uri())
    return folder.parent


async def test_a_download_is_announced_and_happens_once(tmp_path, channel, capsys):
    env = Environment(cache=tmp_path / "cache", programs=None)
    folder = await locate(TEMPORAL, env)
    assert (folder / "temporal").is_relative_to(env.cache)
    first = capsys.readouterr()
    assert first.out == ""
    assert "Downloading Temporal 1.7.0 (48 MB)" in first.err

    shutil.rmtree(channel)
    assert await locate(TEMPORAL, env) == folder
    assert capsys.readouterr().err == ""


async def test_a_failed_download_names_the_alternatives_and_can_be_repeated(tmp_path, channel):
    env = Environment(cache=tmp_path / "cache", programs=None)
    package = next(channel.glob("noarch/*.bz2"))
    whole = package.read_bytes()
    package.write_bytes(whole[:50])
    with pytest.raises(CottonError, match=r"(?s)COTTON_PROGRAMS.*COTTON_DATABASE_URL and TEMPORAL_ADDRESS"):
        await locate(TEMPORAL, env)
    package.write_bytes(whole)
    assert (await locate(TEMPORAL, env) / "temporal").exists()


async def test_ctrl_c_in_a_download_is_quiet_and_the_next_one_finishes(
    tmp_path, channel, cotton_alone, monkeypatch
):
    halfway, released = threading.Event(), threading.Event()

    class Stalling(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            if self.path.endswith(".tar.bz2") and not released.is_set():
                output.write(source.read(50))
                halfway.set()
                released.wait()
            else:
                super().copyfile(source, output)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Stalling, directory=channel)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        prelude = (
            "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
            f"from stack import access, programs as p; p.CHANNEL = {url!r}; "
            "access.locate_all = lambda env, **_: p.locate(p.TEMPORAL, env)"
        )
        cotton_alone.command = (*COTTON[:-1], f"{prelude}; {COTTON[-1]}")
        try:
            running = cotton_alone.spawn("status", env={"COTTON_CACHE": "cache", "COTTON_PROGRAMS": None})
            eventually(lambda: halfway.is_set() or running.process.poll() is not None)
            running.send_signal(signal.SIGINT)
            result = running.wait()
            assert (result.exit_code, len(result.stderr.splitlines())) == (130, 1), result.stderr
            released.set()
            monkeypatch.setattr("stack.programs.CHANNEL", url)
            folder = await locate(TEMPORAL, Environment(cache=tmp_path / "cache", programs=None))
            assert (folder / "temporal").read_text() == "#"
        finally:
            released.set()
            server.shutdown()


async def test_a_folder_without_the_programs_is_refused(tmp_path):
    with pytest.raises(InputError, match="no program `pg_ctl`"):
        await locate(POSTGRES, Environment(programs=tmp_path))


@pytest.mark.server
async def test_a_server_that_fails_shows_its_log_and_stops_the_other(tmp_path):
    (tmp_path / "pg_ctl").symlink_to(await locate(POSTGRES, Environment()) / "pg_ctl")
    (tmp_path / "temporal").write_text("#!/bin/sh\necho out of luck\nexit 1\n")
    (tmp_path / "temporal").chmod(0o755)
    with pytest.raises(CottonError, match=r"(?s)Temporal did not start.*out of luck"):
        async with servers(Environment(home=tmp_path / "home", programs=tmp_path)):
            pass
    assert running_under(tmp_path) == []
