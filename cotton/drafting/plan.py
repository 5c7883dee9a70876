"""What there is to propose, as far as code can tell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cotton.drafting.candidates import Candidate, find_candidates
from cotton.drafting.candidates.ranking import most_candidates
from cotton.drafting.known import TERM, Known
from cotton.drafting.scenes import Scene, find_scenes, worth_a_summary
from cotton.drafting.script import Script, name_key, term_key
from cotton.drafting.settled import Settled
from cotton.drafting.speakers import Said, Speaker, find_speakers

_CANDIDATES_FOR_A_SPEAKER = 8


@dataclass(frozen=True, slots=True)
class OpenTerm:
    candidate: Candidate
    key: str
    # By locale, what the game's translations call it.
    settled: Mapping[str, str]
    # The locales that are left for the model.
    locales: tuple[str, ...]
    # Whether the glossary has it already, and lacks only translations.
    in_glossary: bool
    # Whether a person has chosen it, there or by translating it in a list of candidates.
    wanted: bool


@dataclass(frozen=True, slots=True)
class OpenSpeaker:
    speaker: Speaker
    key: str
    # The lines that the model is shown. Empty for a part too small to ask about.
    sample: Sequence[Said]
    locales: tuple[str, ...]
    # Whether only the forms of address in a new locale are wanted.
    described: bool


@dataclass(frozen=True, slots=True)
class DraftPlan:
    script: Script
    known: Known
    terms: Sequence[OpenTerm]
    speakers: Sequence[OpenSpeaker]
    scenes: Sequence[Scene]
    game: bool
    # Scenes that get no summary, since the script has so many short ones.
    scenes_passed_over: int = 0


def plan_draft(script: Script, known: Known) -> DraftPlan:
    """Lists are cut to length before what is known is taken out, or each run would find more."""
    scenes = find_scenes(script)
    worth = worth_a_summary(scenes, script)
    return DraftPlan(
        script,
        known,
        list(_terms(script, known)),
        list(_speakers(script, known)),
        [scene for scene in worth if known.lacks_scene(scene.file, scene.name)],
        bool(script.lines) and known.lacks_game(),
        len(scenes) - len(worth),
    )


def _terms(script: Script, known: Known) -> Iterator[OpenTerm]:
    existing = {locale: Settled(script, locale) for locale in script.locales}
    for candidate in find_candidates(script):
        key = term_key(candidate.term)
        if locales := known.open_for_term(key, script.locales):
            given = known.filled_in.get(key, {})
            found = {locale: existing[locale].translation(candidate) for locale in locales}
            settled = {one: text for one in locales if (text := given.get(one) or found[one])}
            left = tuple(locale for locale in locales if locale not in settled)
            edited = any(text != found[locale] for locale, text in settled.items())
            yield OpenTerm(
                candidate, key, settled, left, known.has(TERM, key), known.has(TERM, key) or edited
            )


def _speakers(script: Script, known: Known) -> Iterator[OpenSpeaker]:
    most = most_candidates(len(script.lines)) // _CANDIDATES_FOR_A_SPEAKER
    for rank, speaker in enumerate(find_speakers(script)):
        key = name_key(speaker.name)
        if locales := known.open_for_speaker(key, script.locales):
            sample = speaker.sample() if rank < max(most, 100) else []
            yield OpenSpeaker(speaker, key, sample, locales, known.was_described(key))
