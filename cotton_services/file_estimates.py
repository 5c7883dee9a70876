"""A dry run's words and cost, file by file."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal

from cotton import markup
from cotton.markup.word_count import count_words
from cotton.registration.plan import Plan
from cotton_model.estimate import Estimate, shares_by_file


@dataclass(frozen=True, slots=True)
class FileEstimate:
    file: str
    # What is to be translated: a segment and its source's words count once for each locale that needs it.
    lines: int
    words: int
    cost_usd: Decimal


def by_file(plan: Plan, whole: Estimate) -> list[FileEstimate]:
    """The costs add up to that of the whole."""
    wanted = plan.wanted
    texts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for line in wanted:
        texts[line.file][line.entry.text] += 1
    shares = shares_by_file(wanted, plan.settings, whole)
    files, share, spent = [], 0.0, Decimal(0)
    for source in plan.request.sources:
        profile, due = markup.profile(source.markup, source.options.patterns), texts[source.path]
        words = sum(count_words(text, profile) * times for text, times in due.items())
        # Rounding the running sum loses nothing.
        share += shares.get(source.path, 0)
        cost = round(whole.cost_usd * Decimal(share), 4) - spent
        spent += cost
        files.append(FileEstimate(source.path, due.total(), words, cost))
    return files
