"""A project that is kept in memory from one plan to the next, and random patches to its script."""

import csv
import io
from dataclasses import replace
from itertools import count

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import read_source
from cotton.engine.settings import BatchSettings
from cotton.registration.due import find_due
from cotton.registration.plan import Known, Project, Request
from cotton.registration.planner import make_plan


def table(rows, path="script.csv", to=("de",), **options):
    """A CSV source. `rows` gives each key its text, or its cells by column."""
    cells = [{"key": key} | ({"text": row} if isinstance(row, str) else row) for key, row in rows.items()]
    columns = dict.fromkeys(["key", "text", *(column for row in cells for column in row)])
    out = io.StringIO()
    writer = csv.DictWriter(out, list(columns))
    writer.writeheader()
    writer.writerows(cells)
    return read_source(out.getvalue().encode(), path, FileOptions(**options), to)


class ProjectInMemory:
    def __init__(self):
        self.segments, self._project, self._ids = [], None, count(1)

    def known(self):
        """Copies of the segments as a database would give them, without the marks of the last plan."""
        segments = [_stored(segment) for segment in self.segments]
        ends = {one.file: one.position + 1 for one in sorted(segments, key=lambda one: one.position)}
        return Known(self._project, segments, frozenset(one.short_id for one in segments), ends)

    def register(self, *sources, settings=None, **request):
        known = self.known()
        plan = make_plan(Request("game", sources, "test", **request), known, settings or BatchSettings())
        added = [one for segments in plan.segments.values() for one in segments if not one.id]
        self.segments = [*known.segments, *added]
        for segment in self.segments:
            for one in (segment, *segment.lines.values()):
                one.id = one.id or next(self._ids)
        self._project = Project(1, "game", plan.settings, plan.guidance, {}, ())
        plan.due_lines = find_due(plan)
        return plan

    def translate(self, *sources, **request):
        """Registers the sources, and ends every due line as a run that passes would."""
        plan = self.register(*sources, **request)
        for _, line, _, proposal, _ in plan.due_lines:
            text = f"Maschine {next(self._ids)}"
            if proposal:
                line.proposal, line.proposal_from = text, line.inputs
            else:
                line.state, line.origin, line.text, line.made_from = (
                    "translated",
                    "machine",
                    text,
                    line.inputs,
                )
        return plan

    def segment(self, key):
        [found] = (one for one in self.segments if one.entry.key == key and not one.removed)
        return found

    def line(self, key, locale="de"):
        return self.segment(key).lines[locale]


def _stored(segment):
    unmarked = {"earlier_inputs": None, "rewritten": False, "filed": False, "findings": (), "decisions": ()}
    lines = {locale: replace(line, row=None, **unmarked) for locale, line in segment.lines.items()}
    return replace(segment, lines=lines, changed=False, moved=False, old_key="")


def patched(rows, random):
    """The rows in another order, with some added, reworded, renamed and cut. No two share a text."""
    after = {}
    for key, text in [*rows.items(), (None, None)]:
        fresh = f"{random.getrandbits(48):x}"
        match random.choice(["keep", "keep", "reword", "rename", "cut"]) if key else "add":
            case "keep":
                after[key] = text
            case "reword":
                after[key] = f"Open gate {fresh}."
            case "rename":
                after[f"k{fresh}"] = text
            case "add":
                after |= {f"k{fresh}{n}": f"Light lamp {fresh}{n}." for n in range(3)}
    return dict(random.sample(list(after.items()), len(after)))
