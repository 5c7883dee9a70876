"""The generator: a translation for each line."""

from collections.abc import Mapping

from pydantic import BaseModel

from cotton.guidance.brief import Pair
from cotton_model.exchange import Prompt, PromptLine, Reply, Usage
from cotton_model.tasks.base import ModelTask
from cotton_model.tasks.fields import STRING, Fields, Text, known, reply_schema

# An item of a reply, apart from its translation.
_ITEM_BYTES = 29


class _Translated(BaseModel):
    translation: Text


class Translate(ModelTask[str]):
    name = "translate"
    schema = reply_schema(translation=STRING)
    reads_pivot = True

    def texts(self, line: PromptLine) -> Fields:
        brief, source = line.brief, line.entry.text
        texts = {"source": line.pivot, "original": source} if line.pivot else {"source": source}
        history = {
            "earlier": brief.earlier and _pair(brief.earlier),
            "memory": [_pair(pair) for pair in brief.memory],
            "previous": line.candidate,
            "critique": line.critique,
        }
        return texts | known(history)

    def allowance(self, prompt: Prompt) -> int:
        # Some scripts take about a token for each byte of English.
        return 24 * len(prompt.lines) + prompt.source_bytes * 5 // 4

    def expected_bytes(self, prompt: Prompt) -> int:
        """If translations are as long as their sources."""
        return _ITEM_BYTES * len(prompt.lines) + prompt.source_bytes

    def parse(self, item: object) -> str:
        return _Translated.model_validate(item).translation

    def reply(self, answers: Mapping[int, str], usage: Usage, request_id: str | None) -> Reply:
        return Reply("complete", usage, translations=answers, request_id=request_id)


def _pair(pair: Pair) -> Fields:
    return {"source": pair.source, "translation": pair.translation}


TRANSLATE = Translate()
