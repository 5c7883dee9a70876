"""A draft's plan as questions, in packs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from cotton.drafting.plan import DraftPlan, OpenSpeaker, OpenTerm
from cotton.drafting.rows import examples
from cotton.drafting.scenes import game_text, scene_text
from cotton.drafting.script import excerpt, name_key
from cotton.drafting.speakers import Said
from cotton.engine.settings import BatchSettings
from cotton.entries import Entry
from cotton.guidance.brief import Guide
from cotton.guidance.glossary.matching import locale_chain
from cotton_model.exchange import Prompt, PromptLine
from cotton_model.tasks.draft import DRAFT_CAST, DRAFT_SYNOPSIS, DRAFT_TERMS
from cotton_model.tasks.fields import Fields, known

_LINE_BYTES = 140
_GAME_WORDS = 200
_TRANSLATED_LINES = 6
# A pack ends at either. Each call is charged for its thinking, so packs are large.
_ASKED_BYTES, _ANSWERED_BYTES = 40_000, 10_000


@dataclass(frozen=True, slots=True)
class Pack:
    prompt: Prompt
    # For each of its lines, the key under which `Answers` holds the answer.
    keys: tuple[str, ...]


def draft_packs(plan: DraftPlan, settings: BatchSettings, styles: Mapping[str, str]) -> list[Pack]:
    script = plan.script
    if not script.lines:
        return []
    chosen = {one: styles.get(locale_chain(one, styles)[0], "").strip() for one in script.locales}
    guide = Guide("\n\n".join(f"{locale}: {style}" for locale, style in chosen.items() if style))
    frame = Prompt(
        "", settings.model, settings.effort, script.source_locale, script.locales[0], (), guide, "plain"
    )
    # A synopsis serves every locale.
    neutral = replace(frame, target_locale=script.source_locale, guide=Guide())
    speakers = ((one.key, _speaker(one)) for one in plan.speakers if one.sample)
    return [
        *_packs(replace(frame, task=DRAFT_TERMS.name), _terms(plan)),
        *_packs(replace(frame, task=DRAFT_CAST.name), speakers),
        *_packs(replace(neutral, task=DRAFT_SYNOPSIS.name), _scenes(plan)),
    ]


def _packs(frame: Prompt, lines: Iterable[tuple[str, PromptLine]]) -> Iterator[Pack]:
    task = next(one for one in (DRAFT_TERMS, DRAFT_CAST, DRAFT_SYNOPSIS) if one.name == frame.task)
    pack: dict[str, PromptLine] = {}
    asked = answered = 0
    for key, line in lines:
        pack[key] = line
        asked += len(str(task.texts(line)).encode())
        answered += task.expected_bytes(replace(frame, lines=(line,)))
        if asked >= _ASKED_BYTES or answered >= _ANSWERED_BYTES:
            yield Pack(replace(frame, lines=tuple(pack.values())), tuple(pack))
            pack, asked, answered = {}, 0, 0
    if pack:
        yield Pack(replace(frame, lines=tuple(pack.values())), tuple(pack))


def _line(source: str, **facts: object) -> PromptLine:
    return PromptLine(Entry("", source), facts=known(facts))


def _terms(plan: DraftPlan) -> Iterator[tuple[str, PromptLine]]:
    settled = {term.key: term.settled for term in plan.terms}
    # By their ends, so that `Rune`, `Fire Rune` and `Ice Rune` are translated together.
    for term in sorted(plan.terms, key=lambda term: term.key.split()[::-1]):
        if term.locales or not term.in_glossary:
            yield term.key, _term(term, _related(term, plan, settled))


def _term(term: OpenTerm, related: Fields) -> PromptLine:
    candidate = term.candidate
    shown = [excerpt(line.entry.text, _LINE_BYTES, candidate.term) for line in examples(candidate, 2)]
    return _line(
        candidate.term,
        count=len(candidate.lines),
        examples=[text for text in dict.fromkeys(shown) if text != candidate.term],
        locales=list(term.locales),
        settled=dict(term.settled),
        related=related,
        wanted=term.wanted,
    )


def _related(term: OpenTerm, plan: DraftPlan, settled: Mapping[str, Mapping[str, str]]) -> Fields:
    units = term.key.split()
    spans = ((start, end) for start in range(len(units)) for end in range(start + 1, len(units) + 1))
    inner = [" ".join(units[start:end]) for start, end in spans if end - start < len(units)]
    found = {
        locale: [
            text
            for key in inner
            if (text := plan.known.translation(key, locale) or settled.get(key, {}).get(locale))
        ]
        for locale in term.locales
    }
    return known(found)


def _speaker(one: OpenSpeaker) -> PromptLine:
    own = [at for at, said in enumerate(one.sample) if name_key(said.line.entry.speaker) == one.key]
    with_listener = sorted(
        own, key=lambda at: not (one.sample[at].line.entry.listener or one.sample[at].after)
    )
    translated = with_listener[:_TRANSLATED_LINES]
    script = [
        {"n": at + 1, **_said(said, one, is_own=at in own, translated=at in translated)}
        for at, said in enumerate(one.sample)
    ]
    return _line(one.speaker.name, locales=list(one.locales), script=script)


def _said(said: Said, one: OpenSpeaker, *, is_own: bool, translated: bool) -> Fields:
    entry, texts = said.line.entry, said.line.translations if translated else {}
    return known(
        {
            "by": "" if is_own else entry.speaker or "narration",
            "to": entry.listener,
            "after": "" if entry.listener else said.after,
            "text": excerpt(entry.text, _LINE_BYTES, "" if is_own else one.speaker.name),
            "translations": {
                name: excerpt(texts[name], _LINE_BYTES) for name in one.locales if name in texts
            },
        }
    )


def _scenes(plan: DraftPlan) -> Iterator[tuple[str, PromptLine]]:
    if plan.game:
        yield "", _line(game_text(plan.script), whole_game=True, most_words=_GAME_WORDS)
    for scene in plan.scenes:
        text = scene_text(scene, plan.script)
        yield scene.heading, _line(text, title=scene.name or scene.file, most_words=scene.most_words)
