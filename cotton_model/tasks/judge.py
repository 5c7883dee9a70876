"""The judge: findings, gates and scores for each candidate. Code decides what they come to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, Field, StrictBool

from cotton.engine.settings import BatchSettings, Effort, Score
from cotton.engine.verdict import GATES, Citation, Report
from cotton_model.exchange import Prompt, PromptLine, Reply, Usage
from cotton_model.tasks.base import ModelTask
from cotton_model.tasks.fields import STRING, Fields, Text, array_of, known, object_of

Severity = Literal["minor", "major", "critical"]

# An item of a reply for a line that passes.
_ITEM_BYTES = {"short": 36, "full": 145}
_Mark = Annotated[float, Field(strict=True, ge=0, le=10)]
# Models do not always keep an enum's letter case.
_ANY_CASE = BeforeValidator(lambda value: str(value).lower())
_SHORT_FORM = (
    "For a line with no finding, every gate met and no score under 8, give only its lowest score:\n"
    '{"findings":[],"score":9,"id":"2"}'
)


class _Finding(BaseModel):
    quote: Text
    explanation: Text
    category: Annotated[Score, _ANY_CASE]
    severity: Annotated[Severity, _ANY_CASE]


class _Judged(BaseModel):
    findings: list[_Finding]
    gates: dict[str, StrictBool]
    scores: dict[str, _Mark]


class _Clean(BaseModel):
    """Every gate holds, and no score is lower than this one."""

    # A line with a fault needs its gates.
    findings: Annotated[list[object], Field(max_length=0)]
    score: _Mark


_FINDINGS = array_of(
    quote=STRING,
    explanation=STRING,
    category=STRING | {"enum": [*get_args(Score)]},
    severity=STRING | {"enum": [*get_args(Severity)]},
)
_FULL = object_of(
    findings=_FINDINGS,
    gates=object_of(**{gate: {"type": "boolean"} for gate in GATES}),
    scores=object_of(**{score: {"type": "integer"} for score in get_args(Score)}),
    id=STRING,
)
# The provider's schemas cannot say that an array is empty.
_SHORT = object_of(findings={"type": "array", "items": STRING}, score={"type": "integer"}, id=STRING)


class Judge(ModelTask[Report]):
    name = "judge"
    schema = object_of(lines={"type": "array", "items": _FULL})

    def as_asked(self, prompt: Prompt) -> "Judge":
        return _SHORT_JUDGE if prompt.verdict == "short" else JUDGE

    def texts(self, line: PromptLine) -> Fields:
        texts = {"source": line.entry.text, "translation": line.candidate or ""}
        return texts | known({"warnings": line.warnings})

    def allowance(self, prompt: Prompt) -> int:
        # It may find two faults in every line.
        return 200 * len(prompt.lines) + prompt.source_bytes // 4

    def expected_bytes(self, prompt: Prompt) -> int:
        return _ITEM_BYTES[prompt.verdict] * len(prompt.lines)

    def parse(self, item: object) -> Report:
        if isinstance(item, dict) and not item.keys() & {"gates", "scores"}:
            score = _Clean.model_validate(item).score
            return Report(dict.fromkeys(GATES, True), dict.fromkeys(get_args(Score), score))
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


class _ShortJudge(Judge):
    """It may answer a clean line with one score, since most of a full verdict says that nothing is wrong."""

    schema = object_of(lines={"type": "array", "items": {"anyOf": [_FULL, _SHORT]}})

    @property
    def brief(self) -> str:
        return f"{super().brief}\n{_SHORT_FORM}"

    @property
    def version(self) -> str:
        return f"{super().version}-short"


JUDGE = Judge()
_SHORT_JUDGE = _ShortJudge()
