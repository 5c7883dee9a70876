"""What `cotton audit` found, or would cost."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from cli.render import preview
from cli.render.output import counted, emit, one_line, say, table, usd
from cotton.audit import sentences
from cotton.audit.scorecard import FaultyLine, Scorecard, Tally
from cotton_model.estimate import Estimate
from cotton_services.audits.audit import Audit
from db.engine.batches import Batch

_GROUPS = _WORST_LINES = 5


def show_estimate(audit: Audit, estimate: Estimate, as_json: bool) -> None:
    lines, coverage = audit.blank.lines, audit.blank.coverage
    words, known = sum(line.words for line in lines), len(lines) - estimate.lines
    if as_json:
        size = {"lines": len(lines), "words": words, "judged_before": known, "coverage": coverage}
        cost = {"calls": estimate.calls, "cost_usd": estimate.cost_usd, "seconds": estimate.seconds}
        emit({"project": audit.inquiry.project, "dry_run": True, **size, **cost})
        return
    of_all = f"{len(lines):,} of {counted(coverage.translations, 'translation')}"
    say(f"The audit takes {of_all}, with {counted(words, 'word')} of source.")
    if known:
        say(f"Judged before, and not paid for again: {counted(known, 'line')}.")
    for gap in sentences.gaps(coverage):
        say(gap)
    say(preview.priced(estimate, audit.inquiry.kind))
    say("This was a dry run: nothing was stored or spent.")


def as_json(card: Scorecard, batch: Batch) -> dict[str, Any]:
    facts = {name: getattr(batch, name) for name in ("project", "state", "reason", "error")}
    money = {
        "cost_usd": batch.spent_usd,
        "uncertain_usd": batch.uncertain_usd,
        "budget_usd": batch.budget_usd,
    }
    return facts | money | {field.name: getattr(card, field.name) for field in fields(card)}


def show(card: Scorecard, batch: Batch) -> None:
    say(" ".join(sentences.scope(card)))
    if card.lines:
        _figures(card)
    if card.agreement:
        say("\n".join(("", *sentences.against_labels(card.agreement))))
    say("\n".join(("", *sentences.gaps(card.coverage), f"Cost: {usd(batch.spent_usd)}.")))


def _figures(card: Scorecard) -> None:
    found = ", ".join(f"{card.findings[name]:,} {name} (x{weight})" for name, weight in card.weights.items())
    penalty, score = sentences.figure(card.penalty_per_1000_words), sentences.figure(card.mqm_score)
    say(f"Findings: {found}.")
    say(f"Penalty per 1,000 words: {penalty}. MQM score: {score}.")
    _tallies("category", card.by_category)
    for name, tallies in (("locale", card.by_locale), ("file", card.by_file), ("speaker", card.by_speaker)):
        if len(tallies) > 1:
            _tallies(name, tallies)
    if card.worst:
        say(f"\nThe worst of {counted(card.faulty_lines, 'line')} with a fault:")
    for line in card.worst[:_WORST_LINES]:
        place = f"{line.file}:{line.row}" if line.row else line.file
        say(f"  {place}: {one_line(line.key, 40)} ({line.locale}): {one_line(_chief_fault(line), 160)}")


def _tallies(name: str, tallies: Sequence[Tally]) -> None:
    say()
    rows = [
        (f"  {one.name or '(none)'}", *one.findings.values(), sentences.figure(one.penalty_per_1000_words))
        for one in tallies[:_GROUPS]
    ]
    table((f"  {name}", *tallies[0].findings, "per 1,000 words"), rows)
    if len(tallies) > _GROUPS:
        say(f"  and {len(tallies) - _GROUPS:,} more")


def _chief_fault(line: FaultyLine) -> str:
    if line.findings:
        first = line.findings[0]
        return f"{first.severity} {first.category}: {first.explanation}"
    return f"fails {', '.join(line.failed_gates)}" if line.failed_gates else f"scored {line.score:g}"
