"""What every task has to say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from importlib.resources import files
from typing import Any, Generic, TypeVar

from cotton.engine.settings import BatchSettings, Effort
from cotton_model.exchange import Prompt, PromptLine, Reply, Usage
from cotton_model.tasks.fields import Fields

Answer = TypeVar("Answer")


class ModelTask(ABC, Generic[Answer]):
    """One kind of question. It is put for a pack of lines, and each line gets an `Answer`."""

    # Sent as `task`, and the name of the brief's file.
    name: str
    # The JSON schema of a reply: see `fields.reply_schema`.
    schema: dict[str, Any]
    # Whether it works from a line's pivot, where there is one, in place of the source.
    reads_pivot = False

    @property
    def brief(self) -> str:
        """The instructions, with which the system prompt starts."""
        return self._brief_file[1].strip()

    @property
    def version(self) -> str:
        """From the brief's first line. It is stored with every call."""
        return f"{self.name}-{self._brief_file[0].removeprefix('version:').strip()}"

    @cached_property
    def _brief_file(self) -> list[str]:
        return files(__package__).joinpath(f"{self.name}.md").read_text("utf-8").split("\n", 1)

    def as_asked(self, prompt: Prompt) -> "ModelTask[Answer]":
        """The task whose brief and schema this prompt gets."""
        return self

    @abstractmethod
    def texts(self, line: PromptLine) -> Fields:
        """What a line shows besides its id and context: `source`, and all that only this task sees."""

    @abstractmethod
    def allowance(self, prompt: Prompt) -> int:
        """Tokens for a long answer, apart from thinking. All of them are reserved against the budget."""

    @abstractmethod
    def expected_bytes(self, prompt: Prompt) -> int:
        """The size of a usual answer, for estimates and rate limits."""

    @abstractmethod
    def parse(self, item: object) -> Answer:
        """One item of the reply's `lines`. Raises `ValidationError` or `KeyError` if it is unusable."""

    def reply(self, answers: Mapping[int, Answer], usage: Usage, request_id: str | None) -> Reply:
        return Reply("complete", usage, request_id=request_id, answers=answers)

    def model(self, settings: BatchSettings) -> str:
        return settings.model

    def effort(self, settings: BatchSettings) -> Effort:
        return settings.effort

    def pack_size(self, settings: BatchSettings) -> int:
        return settings.pack_size

    def example(self, line: PromptLine) -> PromptLine:
        """The line with a stand-in for what earlier steps would add, for an estimate or a control call."""
        return line
