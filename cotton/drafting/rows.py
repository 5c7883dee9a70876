"""A draft's proposals, from its plan and whatever the model has answered."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from cotton.drafting.answers import GENDERS, NOT_A_TERM, CastAnswer, Claim, SynopsisAnswer, TermAnswer
from cotton.drafting.candidates import Candidate
from cotton.drafting.known import LISTED, ORDINARY, SPEAKER, TERM, Mark, scene_mark
from cotton.drafting.plan import DraftPlan, OpenSpeaker, OpenTerm
from cotton.drafting.script import MaskedEntry, excerpt, name_key, spread
from cotton.guidance.cast import CastEntry
from cotton.guidance.synopsis import MOST_FOR_SCENE, Synopsis
from cotton.guidance.terms import Term
from cotton.locales import closest, recognize

_QUOTE_BYTES = 200
_MOST_EVIDENCE = 3


@dataclass(frozen=True, slots=True)
class TermRow:
    term: str
    translations: Mapping[str, str]
    # The number of lines that have it.
    count: int
    example: str
    category: str = ""
    note: str = ""
    # The locales whose translation is the game's own, not the model's.
    settled: tuple[str, ...] = ()

    def rules(self) -> list[Term]:
        """What accepting the row adds to a glossary."""
        rules = [Term(self.term, one, (text,), note=self.note) for one, text in self.translations.items()]
        return rules or [Term(self.term, note=self.note)]


@dataclass(frozen=True, slots=True)
class Evidence:
    # gender, voice or address.
    of: str
    file: str
    key: str
    text: str


@dataclass(frozen=True, slots=True)
class CastRow:
    entry: CastEntry
    # How many the speaker has.
    lines: int
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class Answers:
    """By a term's key, a speaker's key and a scene's heading. The game's heading is empty."""

    terms: Mapping[str, TermAnswer] = field(default_factory=dict)
    speakers: Mapping[str, CastAnswer] = field(default_factory=dict)
    scenes: Mapping[str, SynopsisAnswer] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Draft:
    terms: Sequence[TermRow]
    cast: Sequence[CastRow]
    synopsis: Synopsis
    # For the next draft's `Known`.
    marks: frozenset[Mark]
    # Whether the model had a part in it.
    sorted_by_model: bool
    # Terms, speakers and scenes for which the model gave nothing usable. The next draft asks again.
    unanswered: Sequence[str] = ()
    scenes_passed_over: int = 0

    @property
    def speakers(self) -> int:
        return len({row.entry.speaker for row in self.cast})


def without_model(plan: DraftPlan) -> Draft:
    """The candidates and speakers that nobody has seen yet."""
    terms = [one for one in plan.terms if plan.known.is_new(TERM, one.key) or _settles_more(plan, one)]
    speakers = [one for one in plan.speakers if plan.known.is_new(SPEAKER, one.key)]
    marks = {Mark(TERM, one.key, LISTED) for one in terms}
    marks |= {Mark(SPEAKER, one.key, LISTED) for one in speakers}
    cast = [CastRow(CastEntry(one.speaker.name), len(one.speaker.said)) for one in speakers]
    return Draft([_term_row(one, None) for one in terms], cast, Synopsis(), frozenset(marks), False)


def _settles_more(plan: DraftPlan, term: OpenTerm) -> bool:
    """Whether a term of the glossary gains a translation that no list has offered."""
    return term.in_glossary and plan.known.is_unlisted(TERM, term.key) and bool(term.settled)


def with_answers(plan: DraftPlan, answers: Answers) -> Draft:
    marks: set[Mark] = set()
    unanswered: list[str] = []
    terms = list(_terms(plan, answers.terms, marks, unanswered))
    cast = list(_cast(plan, answers.speakers, marks, unanswered))
    summaries = {}
    for heading in [""] * plan.game + [scene.heading for scene in plan.scenes]:
        if heading not in answers.scenes:
            unanswered.append(heading or "the game's synopsis")
            continue
        marks.add(scene_mark(heading))
        if text := answers.scenes[heading].summary:
            summaries[heading] = text[:MOST_FOR_SCENE]
    synopsis = Synopsis(summaries.pop("", ""), summaries)
    return Draft(terms, cast, synopsis, frozenset(marks), True, unanswered, plan.scenes_passed_over)


def _terms(
    plan: DraftPlan, answers: Mapping[str, TermAnswer], marks: set[Mark], unanswered: list[str]
) -> Iterator[TermRow]:
    for term in plan.terms:
        answer = answers.get(term.key)
        if answer and answer.category == NOT_A_TERM and not term.wanted:
            marks.add(Mark(TERM, term.key, ORDINARY))
            continue
        row = _term_row(term, answer)
        if any(locale not in row.translations for locale in term.locales):
            unanswered.append(row.term)
        if row.translations or (answer and not term.in_glossary):
            marks.update(Mark(TERM, term.key, what) for what in (LISTED, *row.translations))
            yield row


def _term_row(term: OpenTerm, answer: TermAnswer | None) -> TermRow:
    translations = dict(term.settled)
    for rendering in answer.translations if answer else ():
        if rendering.text and (locale := _among(rendering.locale, term.locales)):
            translations.setdefault(locale, rendering.text)
    candidate = term.candidate
    return TermRow(
        candidate.term,
        translations,
        len(candidate.lines),
        excerpt(examples(candidate, 1)[0].entry.text, _QUOTE_BYTES, candidate.term),
        answer.category if answer and answer.category != NOT_A_TERM else "",
        answer.note if answer and not term.in_glossary else "",
        tuple(term.settled),
    )


def examples(candidate: Candidate, count: int) -> list[MaskedEntry]:
    """Sentences, where there are any, from the first use on."""
    sentences = [line for line in candidate.lines if len(line.prose) > len(candidate.term) + 8]
    return spread(sentences or candidate.lines[:1], count)


def _among(label: str, locales: Sequence[str]) -> str | None:
    locale = recognize(label)
    return closest(locale, locales) if locale else None


def _cast(
    plan: DraftPlan, answers: Mapping[str, CastAnswer], marks: set[Mark], unanswered: list[str]
) -> Iterator[CastRow]:
    spelled = (name for line in plan.script.lines for name in (line.entry.speaker, line.entry.listener))
    names = {name_key(name): name.strip() for name in dict.fromkeys(spelled)} | {"": ""}
    for one in plan.speakers:
        if answer := answers.get(one.key):
            marks.update(Mark(SPEAKER, one.key, what) for what in (LISTED, *one.locales))
            if not one.described:
                yield _description(one, answer)
            yield from _addresses(one, answer, names)
        elif one.sample:
            unanswered.append(one.speaker.name)
        elif plan.known.is_new(SPEAKER, one.key):
            marks.add(Mark(SPEAKER, one.key, LISTED))
            yield CastRow(CastEntry(one.speaker.name), len(one.speaker.said))


def _description(one: OpenSpeaker, answer: CastAnswer) -> CastRow:
    gender = _evidence("gender", answer.gender, one) if answer.gender.value.lower() in GENDERS else ()
    voice = _evidence("voice", answer.voice, one)
    entry = CastEntry(
        one.speaker.name, answer.gender.value.lower() if gender else "", answer.voice.value if voice else ""
    )
    return CastRow(entry, len(one.speaker.said), (*gender, *voice))


def _addresses(one: OpenSpeaker, answer: CastAnswer, names: Mapping[str, str]) -> Iterator[CastRow]:
    rows: dict[tuple[str, str], CastRow] = {}
    for address in answer.addresses:
        listener, locale = names.get(name_key(address.listener)), _among(address.locale, one.locales)
        if listener is not None and locale and (evidence := _evidence("address", address, one)):
            entry = CastEntry(one.speaker.name, listener=listener, locale=locale, address=address.value)
            rows.setdefault((listener, locale), CastRow(entry, len(one.speaker.said), evidence))
    return iter(rows.values())


def _evidence(of: str, claim: Claim, one: OpenSpeaker) -> tuple[Evidence, ...]:
    """A claim that cites no line that was shown is dropped. Only someone's own lines show how they talk."""
    cited = (
        one.sample[number - 1].line
        for number in dict.fromkeys(claim.shown_by)
        if 0 < number <= len(one.sample)
    )
    lines = [line for line in cited if of == "gender" or name_key(line.entry.speaker) == one.key]
    return tuple(
        Evidence(of, line.file, line.entry.key, excerpt(line.entry.text, _QUOTE_BYTES))
        for line in (lines[:_MOST_EVIDENCE] if claim.value else ())
    )
