import hashlib
from importlib.resources import files

import pytest

from cotton.drafting.known import Known
from cotton.drafting.plan import plan_draft
from cotton.engine.settings import BatchSettings
from cotton.guidance.terms import Term
from cotton_model.draft_prompts import draft_packs
from cotton_model.question import question
from cotton_model.tasks import TASKS
from tests.support.drafting import ferry


def asked(known):
    packs = draft_packs(plan_draft(ferry(("de", "ja")), known), BatchSettings(), {})
    return {
        line["source"]: line
        for pack in packs
        if pack.prompt.task == "draft_terms"
        for line in question(pack.prompt)["lines"]
    }


def test_a_term_is_shown_with_what_is_settled_for_it_and_for_the_terms_inside_it():
    line = asked(Known([Term("lantern", "ja", ("提灯",))]))["tide lantern"]
    assert (line["locales"], line["settled"], line["related"]) == (
        ["ja"],
        {"de": "Flutlaterne"},
        {"ja": ["提灯"]},
    )
    assert (line["count"], line["examples"][-1]) == (3, "Only if the tide lantern burns.")


@pytest.mark.parametrize(
    ("task", "version", "digest"),
    [("draft_terms", 1, "a528f9a0"), ("draft_cast", 1, "034453e3"), ("draft_synopsis", 1, "6ae4f11b")],
)
def test_a_changed_brief_gets_a_new_version(task, version, digest):
    """Stored answers are reused for as long as the version stays."""
    text = files("cotton_model").joinpath("tasks", f"{task}.md").read_text("utf-8")
    assert (TASKS[task].version, hashlib.sha256(text.encode()).hexdigest()[:8]) == (
        f"{task}-{version}",
        digest,
    )
