"""The judge: findings, gates and scores for each candidate. Code decides what they come to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, Field, StrictBool

from cotton.engine.settings import BatchSettings, Effort, Score
from cotton.engine.verdict import GATES, Citation, Report
from cotton_model.exchange import Prompt, PromptLine, Reply, Usage
from cotton_model.tasks.base import ModelTask
from cotton_model.tasks.fields import STRING, Fields, Text, array_of, known, object_of, reply_schema

Severity = Literal["minor", "major", "critical"]

# An item of a reply for a line that passes.
_ITEM_BYTES = 145
_Mark = Annotated[float, Field(strict=True, ge=0, le=10)]
# Models do not always keep an enum's letter case.
_ANY_CASE = BeforeValidator(lambda value: str(value).lower())


class _Finding(BaseModel):
    quote: Text
    explanation: Text
    category: Annotated[Score, _ANY_CASE]
    severity: Annotated[Severity, _ANY_CASE]


class _Judged(BaseModel):
    findings: list[_Finding]
    gates: dict[str, StrictBool]
    scores: dict[str, _Mark]


class Judge(ModelTask[Report]):
    name = "judge"
    schema = reply_schema(
        findings=array_of(
            quote=STRING,
            explanation=STRING,
            category=STRING | {"enum": [*get_args(Score)]},
            severity=STRING | {"enum": [*get_args(Severity)]},
        ),
        gates=object_of(**{gate: {"type": "boolean"} for gate in GATES}),
        scores=object_of(**{score: {"type": "integer"} for score in get_args(Score)}),
    )

    def texts(self, line: PromptLine) -> Fields:
        texts = {"source": line.entry.text, "translation": line.candidate or ""}
        return texts | known({"warnings": line.warnings})

    def allowance(self, prompt: Prompt) -> int:
        # It may find two faults in every line.
        return 200 * len(prompt.lines) + prompt.source_bytes // 4

    def expected_bytes(self, prompt: Prompt) -> int:
        return _ITEM_BYTES * len(prompt.lines)

    def parse(self, item: object) -> Report:
        judged = _Judged.model_validate(item)
        return Report(
            gates={gate: judged.gates[gate] for gate in GATES},
            scores={name: judged.scores[name] for name in get_args(Score)},
            findings=tuple(Citation(**dict(finding)) for finding in judged.findings),
        )

    def reply(self, answers: Mapping[int, Report], usage: Usage, request_id: str | None) -> Reply:
        return Reply("complete", usage, reports=answers, request_id=request_id)

    def model(self, settings: BatchSettings) -> str:
        return settings.judge_model

    def effort(self, settings: BatchSettings) -> Effort:
        return settings.judge_effort

    def pack_size(self, settings: BatchSettings) -> int:
        return settings.judge_pack_size

    def example(self, line: PromptLine) -> PromptLine:
        return replace(line, candidate=line.entry.text)


JUDGE = Judge()
