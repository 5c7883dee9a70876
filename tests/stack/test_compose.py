"""The Compose file's settings, tried on separately started servers. No container is run."""

import json
import os
import shutil
import signal
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest
from temporalio.api.operatorservice.v1 import ListSearchAttributesRequest

from cotton.environment import Environment
from cotton.temporal import SEARCH_ATTRIBUTES
from stack.processes import free_ports
from stack.programs import TEMPORAL, locate
from tests.stack.support import query, translated
from tests.support.processes import DUMMY_KEY, ROOT, Cotton, eventually
from tests.support.servers import THROWAWAY, running_stack
from worker import DRAIN


def compose_command():
    if shutil.which("docker-compose"):
        return ["docker-compose"]
    command = ["docker", "compose"]
    if shutil.which("docker") and subprocess.run([*command, "version"], capture_output=True).returncode == 0:
        return command
    assert not os.environ.get("COTTON_TEST_REQUIRE_COMPOSE"), "Docker Compose is not installed"
    pytest.skip("Docker Compose is not installed")


@pytest.fixture(scope="module")
def services():
    command = [*compose_command(), "--env-file", os.devnull, "-f", ROOT / "docker-compose.temporal.yml"]
    env = os.environ | {"ANTHROPIC_API_KEY": DUMMY_KEY, "POSTGRES_PASSWORD": "chosen"}
    config = subprocess.check_output([*command, "config", "--format=json"], env=env, text=True)
    # Compose prints a literal dollar sign doubled, and undoubles it when it starts a container.
    return json.loads(config.replace("$$", "$"))["services"]


def test_ports_are_on_loopback_and_workers_can_scale(services):
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert set(published) == {"postgres", "temporal", "ui", "review"}
    assert {port["host_ip"] for ports in published.values() for port in ports} == {"127.0.0.1"}
    assert "container_name" not in services["worker"]


def test_services_agree_on_addresses_and_password(services):
    postgres = services["postgres"]["environment"]
    for name in ("worker", "review"):
        env = services[name]["environment"]
        url = urlsplit(env["COTTON_DATABASE_URL"])
        assert (url.username, url.password) == (postgres["POSTGRES_USER"], postgres["POSTGRES_PASSWORD"])
        assert url.path == f"/{postgres['POSTGRES_DB']}"
        for address in (url, urlsplit(f"//{env['TEMPORAL_ADDRESS']}")):
            assert services[address.hostname]["ports"][0]["target"] == address.port
    assert services["temporal"]["environment"]["POSTGRES_PWD"] == postgres["POSTGRES_PASSWORD"] == "chosen"
    assert services["temporal-schema"]["environment"]["SQL_PASSWORD"] == "chosen"


def test_a_worker_is_given_time_to_drain(services):
    minutes = int(services["worker"]["stop_grace_period"].partition("m")[0])
    assert minutes * 60 > DRAIN.total_seconds()


@pytest.mark.server
def test_postgres_accepts_its_settings(services, tmp_path):
    settings = dict(flag.removeprefix("--").split("=") for flag in services["postgres"]["command"][1:])
    with running_stack(tmp_path, temporal=False, settings=THROWAWAY | settings) as stack:
        shown = {name: query(stack.postgres.url, f"SHOW {name}")[0][0] for name in settings}
    assert shown == settings


async def test_the_namespace_is_prepared_and_can_be_again(
    services, temporal, temporal_address, project, tmp_path
):
    service = services["temporal-namespace"]
    path = os.pathsep.join([str(await locate(TEMPORAL, Environment())), *os.get_exec_path()])
    env = {"TEMPORAL_ADDRESS": temporal_address, "TEMPORAL_NAMESPACE": project, "PATH": path}
    with Cotton(tmp_path, env, command=service["entrypoint"]) as shell:
        assert [shell(*service["command"]).exit_code for _ in range(2)] == [0, 0]
    found = await temporal.operator_service.list_search_attributes(
        ListSearchAttributesRequest(namespace=project)
    )
    assert set(found.custom_attributes) >= set(SEARCH_ATTRIBUTES)


def get(port, path):
    return httpx.get(f"http://127.0.0.1:{port}{path}", timeout=30)


def wait_for_output(service, text):
    eventually(lambda: text in service.stdout + service.stderr or service.process.poll() is not None)
    assert service.process.poll() is None, service.stderr


def test_the_worker_and_review_commands_finish_a_detached_batch(services, cotton, game):
    worker_metrics, review_metrics, port = free_ports([0, 0, 0])
    # Only addresses change: the fixture's servers stand for the containers, and everything binds to loopback.
    here = {"0.0.0.0": "127.0.0.1", str(services["review"]["ports"][0]["target"]): port}

    def start(name, metrics):
        program, *arguments = services[name]["command"]
        env = {key: cotton.env.get(key, value) for key, value in services[name]["environment"].items()}
        assert program == "cotton"
        env["COTTON_METRICS_ADDRESS"] = f"127.0.0.1:{metrics}"
        return cotton.spawn(*(here.get(argument, argument) for argument in arguments), env=env)

    game.release()
    worker, review = start("worker", worker_metrics), start("review", review_metrics)
    for service, said in ((worker, "worker started"), (review, "Sign in")):
        wait_for_output(service, said)
    assert get(port, "/health").status_code == 200

    assert cotton(*game.TRANSLATE, "--detach", env={"ANTHROPIC_API_KEY": None}).exit_code == 0
    eventually(lambda: translated(cotton.env["COTTON_DATABASE_URL"]) == 2)
    assert "temporal_" in get(worker_metrics, "/metrics").text
    for service in (worker, review):
        service.send_signal(signal.SIGTERM)
    assert [service.wait().exit_code for service in (worker, review)] == [0, 0]
