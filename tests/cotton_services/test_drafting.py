import random

from cotton.checkout.sources import bare_source
from cotton.engine.settings import BatchSettings
from cotton.engine.specs import RunSpec
from cotton.entries import Entry
from cotton_model.estimate import estimate
from cotton_services.drafting import Drafting


def test_a_draft_is_estimated_at_under_a_tenth_of_translating():
    """Its lists grow more slowly than the script, so a longer one has a smaller share."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioulmnrst", k=6)) for _ in range(2000)]
    entries = [
        Entry(f"k{n}", " ".join(chance.choices(words, k=7)), speaker=f"Extra {n % 40}", scene=f"s{n // 10}")
        for n in range(10_000)
    ]
    drafting = Drafting("game", [bare_source("script.csv", "en", entries, ["de"])], BatchSettings())
    runs = [RunSpec(0, 0, "script.csv", entry, "de", "") for entry in entries]
    assert (len(drafting.plan.terms), len(drafting.plan.scenes)) == (754, 1000)
    assert 0 < drafting.estimate().cost_usd < estimate(runs, BatchSettings(), {}).cost_usd / 10
