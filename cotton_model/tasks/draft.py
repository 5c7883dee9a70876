"""The three questions of a draft: a glossary's terms, a cast sheet and a synopsis."""

from typing import TypeVar

from cotton.drafting.answers import CATEGORIES, GENDERS, NOT_A_TERM, CastAnswer, SynopsisAnswer, TermAnswer
from cotton_model.exchange import Prompt, PromptLine
from cotton_model.tasks.base import ModelTask
from cotton_model.tasks.fields import STRING, Fields, array_of, known, object_of, reply_schema

Answer = TypeVar("Answer")

_NUMBERS = {"type": "array", "items": {"type": "integer"}}
_BYTES_A_WORD = 6


class _DraftTask(ModelTask[Answer]):
    def texts(self, line: PromptLine) -> Fields:
        return {"source": line.entry.text, **known(line.facts)}

    def allowance(self, prompt: Prompt) -> int:
        # Some scripts take about a token for each byte of English.
        return self.expected_bytes(prompt) + 200


def _locales(line: PromptLine) -> int:
    return len(line.facts.get("locales", ()))


class DraftTerms(_DraftTask[TermAnswer]):
    name = "draft_terms"
    schema = reply_schema(
        category={"type": "string", "enum": [*CATEGORIES, NOT_A_TERM]},
        note=STRING,
        translations=array_of(locale=STRING, text=STRING),
    )

    def expected_bytes(self, prompt: Prompt) -> int:
        """If every candidate is a term."""
        return sum(110 + _locales(line) * (28 + len(line.entry.text.encode())) for line in prompt.lines)

    def parse(self, item: object) -> TermAnswer:
        return TermAnswer.model_validate(item)


class DraftCast(_DraftTask[CastAnswer]):
    name = "draft_cast"
    schema = reply_schema(
        gender=object_of(shown_by=_NUMBERS, value={"type": "string", "enum": [*GENDERS, ""]}),
        voice=object_of(shown_by=_NUMBERS, value=STRING),
        addresses=array_of(listener=STRING, locale=STRING, shown_by=_NUMBERS, value=STRING),
    )

    def expected_bytes(self, prompt: Prompt) -> int:
        """If each speaker addresses three others."""
        return sum(200 + 3 * 70 * _locales(line) for line in prompt.lines)

    def parse(self, item: object) -> CastAnswer:
        return CastAnswer.model_validate(item)


class DraftSynopsis(_DraftTask[SynopsisAnswer]):
    name = "draft_synopsis"
    schema = reply_schema(summary=STRING)

    def expected_bytes(self, prompt: Prompt) -> int:
        return sum(25 + _BYTES_A_WORD * int(line.facts.get("most_words", 0)) for line in prompt.lines)

    def parse(self, item: object) -> SynopsisAnswer:
        return SynopsisAnswer.model_validate(item)


DRAFT_TERMS, DRAFT_CAST, DRAFT_SYNOPSIS = DraftTerms(), DraftCast(), DraftSynopsis()
