"""What `cotton draft` proposed, or would."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from cli.render.output import counted, emit, one_line, say, shown, usd
from cotton.checkout.config import CONFIG
from cotton.drafting.plan import DraftPlan
from cotton.drafting.rows import Draft
from cotton_model.estimate import Estimate
from cotton_services.checkout.draft_job import DraftJob
from db.engine.batches import Batch

_LISTED = 10


def _facts(job: DraftJob, **facts: object) -> dict[str, object]:
    nothing = {"files": [], "terms": 0, "speakers": 0, "scenes": 0}
    return {"project": job.checkout.project, **nothing, **facts, "files_left_out": job.left_out}


def preview(job: DraftJob, plan: DraftPlan, estimate: Estimate, as_json: bool) -> None:
    terms, speakers, scenes = len(plan.terms), len(plan.speakers), len(plan.scenes)
    if as_json:
        cost = {"calls": estimate.calls, "cost_usd": estimate.cost_usd, "seconds": estimate.seconds}
        emit(_facts(job, dry_run=True, terms=terms, speakers=speakers, scenes=scenes, **cost))
        return
    new = f"{counted(terms, 'candidate')}, {counted(speakers, 'speaker')} and {counted(scenes, 'scene')}"
    say(f"Read {counted(len(plan.script.lines), 'line')}. To draft: {new}.")
    time = counted(max(round(estimate.seconds / 60), 1), "minute")
    work = f"About {counted(estimate.calls, 'call')}: an estimated {usd(estimate.cost_usd)} and {time}."
    say(work if estimate.calls else "There is nothing to ask the model.")
    say("This was a dry run: nothing was written or spent.")


def stopped(job: DraftJob, batch: Batch, advice: str, as_json: bool) -> None:
    if as_json:
        emit(_facts(job, state=batch.state, reason=batch.reason, error=batch.error, cost_usd=batch.spent_usd))
        return
    say(f"The draft is {batch.state}, and has cost {usd(batch.spent_usd)}. {advice}")
    say("The answers so far are kept. The files are written once it is finished.")


def show(job: DraftJob, draft: Draft, written: Mapping[str, str], cost: Decimal, as_json: bool) -> None:
    paths = {kind: shown(job.checkout.root, name) for kind, name in written.items()}
    settled = sum(bool(row.settled) for row in draft.terms)
    if as_json:
        counts = {"terms": len(draft.terms), "speakers": draft.speakers, "scenes": len(draft.synopsis.scenes)}
        gaps = {"unanswered": draft.unanswered, "scenes_passed_over": draft.scenes_passed_over}
        more = {"state": "finished", "sorted": draft.sorted_by_model, "settled": settled, **gaps}
        emit(_facts(job, files=list(paths.values()), **counts, cost_usd=cost, **more))
        return
    terms = counted(len(draft.terms), "term" if draft.sorted_by_model else "candidate")
    scenes = [counted(len(draft.synopsis.scenes), "scene")] * bool(draft.synopsis.scenes)
    contents = {
        "glossary": terms + f", {settled:,} settled by the game's translations" * bool(settled),
        "cast": counted(draft.speakers, "speaker"),
        "synopsis": " and ".join(["the game"] * bool(draft.synopsis.game) + scenes),
    }
    for kind, path in paths.items():
        say(f"Wrote {path}: {contents[kind]}.")
    if not paths and not draft.unanswered:
        say("Nothing is new.")
    if cost:
        say(f"The draft cost {usd(cost)}.")
    for line in (*_gaps(job, draft), *_next(job, written)):
        say(line)


def _gaps(job: DraftJob, draft: Draft) -> Iterator[str]:
    if not draft.sorted_by_model:
        remedy = "pass --model" if job.settings.pseudo else "set ANTHROPIC_API_KEY"
        yield f"No model was asked. For translations, notes, a cast's voices and a synopsis, {remedy}."
    if missing := draft.unanswered:
        more = f" and {len(missing) - _LISTED:,} more" * (len(missing) > _LISTED)
        yield f"The model gave no full answer for {', '.join(map(one_line, missing[:_LISTED]))}{more}."
        yield "Run the command again to ask once more, or write these yourself."
    if draft.scenes_passed_over:
        yield f"The {counted(draft.scenes_passed_over, 'shortest scene')} got no summary, to save cost."


def _next(job: DraftJob, written: Mapping[str, str]) -> Iterator[str]:
    if written:
        yield "Nothing uses a draft until you say so. Read it, delete or correct what is wrong, and then:"
    for kind, name in written.items():
        if own := job.files.home_for(kind, name):
            yield f"  copy what you keep of {name} into {own}"
        else:
            yield f'  set {kind} = "{name}" in {CONFIG}'
