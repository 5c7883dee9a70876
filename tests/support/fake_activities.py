"""The real workflows on scripted activities, with no Postgres and no model, on a clock that skips waits."""

import inspect
import shutil
import sysconfig
from contextlib import asynccontextmanager

from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.testing import WorkflowEnvironment
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from cotton.payloads import UNEXPECTED
from cotton.temporal import CONVERTER
from workflows.batch import TranslateBatch
from workflows.reconcile import ReconcileDrafts
from workflows.segment import TranslateSegment

QUEUE = "fakes"
BUG = ApplicationError("KeyError at step.py:1", type=UNEXPECTED, non_retryable=True)


class Fakes:
    """Each activity gives its scripted answers in order, and then repeats the last.

    An answer is a value, an error to raise, or an async function that gives the value.
    """

    def __init__(self, environment):
        self.environment = environment
        self.calls = []
        self.handle = None

    def names(self):
        return [name for name, _, _ in self.calls]

    def arguments(self, activity_name):
        """Those of each call, as plain JSON."""
        return [arguments for name, arguments, _ in self.calls if name == activity_name]

    def infos(self, activity_name):
        return [info for name, _, info in self.calls if name == activity_name]

    def after_signal(self, answer, name, *arguments):
        """An answer that comes only once the workflow has been sent this signal."""

        async def signal():
            handle = self.environment.client.get_workflow_handle(activity.info().workflow_id)
            await handle.signal(name, args=arguments)
            return answer

        return signal

    async def run(self, workflow, *arguments, **script):
        """The workflow's result. `seconds` is then how long it took by the server's clock."""
        client = self.environment.client
        async with Worker(
            client,
            task_queue=QUEUE,
            workflows=[TranslateSegment, TranslateBatch, ReconcileDrafts],
            activities=[self._activity(name, answers) for name, answers in script.items()],
            workflow_runner=UnsandboxedWorkflowRunner(),
        ):
            began = await self.environment.get_current_time()
            self.handle = await client.start_workflow(workflow, args=arguments, id="tested", task_queue=QUEUE)
            result = await self.handle.result()
            self.seconds = ((await self.handle.describe()).close_time - began).total_seconds()
            return result

    def _activity(self, name, answers):
        left = list(answers)

        @activity.defn(name=name)
        async def fake(*arguments):
            self.calls.append((name, list(arguments), activity.info()))
            answer = left.pop(0) if len(left) > 1 else left[0]
            if isinstance(answer, Exception):
                raise answer
            return await answer() if inspect.iscoroutinefunction(answer) else answer

        return fake


@asynccontextmanager
async def skipping_time():
    # Without a path the SDK would download the server.
    name = "temporal-test-server"
    server = shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)
    assert server, f"{name} is missing. Install the `dev` extra, or put that program on the PATH."
    async with await WorkflowEnvironment.start_time_skipping(
        data_converter=CONVERTER, test_server_existing_path=server
    ) as environment:
        yield Fakes(environment)
