"""What a request's files hold besides their script, for whoever sent them."""

from pydantic import BaseModel

from cotton.checkout.merge import Outcome
from cotton.delivery import release
from cotton.delivery.release import Problem, outdated
from cotton.registration.plan import Plan
from cotton.registration.removals import Removal, removals

_LISTED = 100


class Intake(BaseModel):
    """`found` counts translations by what becomes of them. The first 100 of two kinds are listed."""

    found: dict[str, int]
    outdated: list[Problem]
    conflicts: list[Problem]
    removals: list[Removal]


def intake_of(plan: Plan) -> Intake:
    return Intake(
        found={str(outcome): plan.outcomes[outcome] for outcome in Outcome},
        outdated=outdated(plan)[:_LISTED],
        conflicts=release.conflicts(plan)[:_LISTED],
        removals=removals(plan),
    )
