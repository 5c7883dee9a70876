"""A plan's estimate, from requests that have the context that the real ones will have."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from cotton.engine.specs import RunSpec
from cotton.guidance.brief import Guide
from cotton.guidance.reference import pick_references
from cotton.registration.plan import Plan
from cotton.script.lines import ScriptSegment
from cotton_model import estimate as estimates
from cotton_model.exchange import Neighbour, Prompt, PromptLine
from db.engine.packs import LINES_AFTER, LINES_BEFORE


def estimate_plan(plan: Plan, guides: Mapping[str, Guide]) -> estimates.Estimate:
    return estimates.estimate(
        plan.wanted, plan.settings, guides, experience=plan.experience, in_context=_Script(plan).in_context
    )


class _Script:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._sources = {source.path: source for source in plan.request.sources}

    @cached_property
    def _places(self) -> dict[str, dict[str, int]]:
        files = self._plan.segments.items()
        return {path: {one.entry.key: at for at, one in enumerate(segments)} for path, segments in files}

    def in_context(self, prompt: Prompt, wanted: Sequence[RunSpec]) -> Prompt:
        source = self._sources[wanted[0].file]
        lines = tuple(map(self._line, prompt.lines, wanted))
        return replace(
            prompt,
            lines=lines,
            source_locale=source.source_locale,
            markup=source.markup,
            patterns=source.patterns,
        )

    def _line(self, line: PromptLine, spec: RunSpec) -> PromptLine:
        plan, scene = self._plan, spec.entry.scene
        segments, at = plan.segments[spec.file], self._places[spec.file][spec.entry.key]

        def near(others: Sequence[ScriptSegment]) -> tuple[Neighbour, ...]:
            # Most have a translation by then, of about the source's length.
            return tuple(Neighbour(one.entry, one.entry.text) for one in others if one.entry.scene == scene)

        return replace(
            line,
            before=near(segments[max(at - LINES_BEFORE, 0) : at]),
            after=near(segments[at + 1 : at + 1 + LINES_AFTER]),
            file=spec.file,
            synopsis=plan.guidance.synopsis.about(spec.file, scene),
            reference=pick_references(plan.settings.reference, spec.locale, segments[at].approved),
        )
