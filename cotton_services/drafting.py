"""Drafting a glossary, cast sheet and synopsis: entries go in, and rows come out. No file is touched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any

from cotton.checkout.own_markup import Translated
from cotton.checkout.sources import Source
from cotton.digests import digest
from cotton.drafting import rows
from cotton.drafting.known import Known
from cotton.drafting.plan import DraftPlan, plan_draft
from cotton.drafting.rows import Answers, Draft
from cotton.drafting.script import script_of
from cotton.engine.settings import BatchSettings
from cotton.engine.states import BatchKind
from cotton_model.draft_prompts import Pack, draft_packs
from cotton_model.estimate import Estimate, estimate_prompts
from cotton_model.tasks import TASKS
from cotton_model.tasks.draft import DRAFT_CAST, DRAFT_SYNOPSIS, DRAFT_TERMS
from cotton_services import register
from cotton_services.inquiries import Answered, Inquiry


@dataclass(frozen=True)
class Drafting:
    """Run `inquiry` and give its answers to `draft`, or take `without_model`."""

    project: str
    # Each with the target locales. `register.stored_sources` and `bare_source` make them without a checkout.
    sources: Sequence[Source]
    settings: BatchSettings
    known: Known = field(default_factory=Known)
    # People's translations of a source, by locale and key.
    translated: Translated = lambda _: ()
    styles: Mapping[str, str] = field(default_factory=dict)
    budget_usd: Decimal | None = None

    @cached_property
    def plan(self) -> DraftPlan:
        return plan_draft(script_of(self.sources, self.translated), self.known)

    @cached_property
    def inquiry(self) -> Inquiry:
        subject = digest(*sorted(source.path for source in self.sources))
        prompts = [pack.prompt for pack in self._packs]
        return Inquiry(self.project, BatchKind.DRAFT, subject, prompts, self.settings, self.budget_usd)

    def estimate(self) -> Estimate:
        """For a project that has no stored answers."""
        return estimate_prompts(self.inquiry.prompts, register.priced(self.settings.inherited()))

    def without_model(self) -> Draft:
        return rows.without_model(self.plan)

    def draft(self, answered: Answered | None) -> Draft:
        """`answered` is None if there was nothing to ask."""
        found: dict[str, dict[str, Any]] = {name: {} for name in TASKS}
        for pack, outcomes in zip(self._packs, answered.packs if answered else (), strict=True):
            for key, outcome in zip(pack.keys, outcomes, strict=True):
                if outcome.answer is not None:
                    found[pack.prompt.task][key] = TASKS[pack.prompt.task].parse(outcome.answer)
        answers = Answers(found[DRAFT_TERMS.name], found[DRAFT_CAST.name], found[DRAFT_SYNOPSIS.name])
        return rows.with_answers(self.plan, answers)

    @cached_property
    def _packs(self) -> list[Pack]:
        return draft_packs(self.plan, self.settings, self.styles)
