"""A game's folder, with the real commands run in this process on real Postgres.

Runs are finished by the workflow's own last statement, without Temporal, except in `live_game`.
"""

import asyncio
import csv
import io
import itertools
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import psycopg

from cli.main import main
from cotton.digests import digest
from cotton.engine.pseudo import pseudo
from cotton.engine.states import BatchState, LineState, Origin
from cotton.engine.verdict import Candidate, Verdict
from cotton.script.inputs import NOTHING
from db.connection import fetch_all, open_database
from db.engine import batches, turns
from tests.support.processes import Result

_OPEN_RUNS = """
    SELECT r.*, s.key, f.markup, b.account, b.settings ->> 'pivot' AS pivot_locale
    FROM runs r JOIN segments s ON s.id = r.segment_id JOIN files f ON f.id = s.file_id
    JOIN batches b ON b.id = r.batch_id
    WHERE r.batch_id = ANY(:batches) AND (r.closed_at IS NULL OR :late AND r.state = 'superseded')
    ORDER BY r.step, r.id"""


@dataclass(frozen=True)
class Paid:
    key: str
    locale: str
    source: str
    brief: dict
    proposal: bool
    text: str


class Game:
    def __init__(self, folder, database_url):
        self.folder, self.database_url = folder, database_url
        # The real runs that were finished, and those of the last command that did more than look.
        self.paid, self.last = [], []
        self.failing = set()
        self.holding = False
        self.held = []
        self._serial = itertools.count(1)

    def __call__(self, *arguments, expect=0):
        """Runs a command. `expect` is its exit status, or None for any."""
        out, err, before = io.StringIO(), io.StringIO(), len(self.paid)
        with redirect_stdout(out), redirect_stderr(err):
            try:
                main([str(argument) for argument in arguments])
            except SystemExit as stop:
                result = Result(stop.code or 0, out.getvalue(), err.getvalue())
        if arguments[0] not in ("lines", "show", "status"):
            self.last = self.paid[before:]
        assert expect in (None, result.exit_code), result
        return result

    def json(self, *arguments, expect=0):
        return self(*arguments, "--json", expect=expect).json

    def lines(self, locale="de"):
        return {line["key"]: line for line in self.json("lines", "--locale", locale)}

    @property
    def asked(self):
        """The keys that the last command paid for."""
        return sorted(run.key for run in self.last)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def script(self, name="script.csv", **texts):
        self.write_table(name, [{"key": key, "text": text} for key, text in texts.items()])

    def write_table(self, name, rows):
        out = io.StringIO()
        writer = csv.DictWriter(out, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        self.write(name, out.getvalue())

    def table(self, name="translations/script.csv"):
        return {row["key"]: row for row in csv.DictReader(io.StringIO(self.read(name)))}

    def edit(self, key, text, locale="de", name="translations/script.csv"):
        rows = self.table(name)
        rows[key][locale] = text
        self.write_table(name, list(rows.values()))

    def configure(self, **values):
        values = {"project": "game", "sources": ["script.csv"], "to": ["de"]} | values
        self.write("cotton.toml", "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items()))

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    def sql(self, statement):
        with psycopg.connect(self.database_url.replace("+psycopg", "")) as conn:
            cursor = conn.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def lose_database(self):
        self.sql("TRUNCATE projects CASCADE")
        self.held.clear()

    async def work(self, session, batch, detach):
        """Stands in for the workflows of a batch that a command has registered."""
        if self.holding:
            self.held.append(batch.id)
        else:
            await self._finish(session.database, [batch.id], late=False)

    def deliver(self):
        """Every run of the held batches ends now, those that have been superseded too."""

        async def run():
            async with open_database(self.database_url) as database:
                await self._finish(database, self.held, late=True)

        before = len(self.paid)
        asyncio.run(run())
        self.held, self.last = [], self.paid[before:]

    async def _finish(self, database, batch_ids, late):
        async with database.begin() as conn:
            for run in await fetch_all(conn, _OPEN_RUNS, batches=batch_ids, late=late):
                await turns.finalize(conn, {run.id: await self._ending(conn, run)}, actor="test")
            for batch_id in batch_ids:
                await batches.set_state(conn, batch_id, BatchState.FINISHED)

    async def _ending(self, conn, run):
        if run.account is None:
            kept = Candidate(1, pseudo(run.source, run.markup), (), Verdict(True, None))
            return turns.Ending(LineState.TRANSLATED, None, kept, Origin.PSEUDO, 1, None, NOTHING, NOTHING)
        text = f"Maschine {next(self._serial)}: {run.source}"
        if run.closed_at is None:
            self.paid.append(Paid(run.key, run.locale, run.source, run.brief, run.proposal, text))
        state, reason = (
            (LineState.NEEDS_REVIEW, "max_turns") if run.key in self.failing else (LineState.TRANSLATED, None)
        )
        through, pivot = None, NOTHING
        if run.step == "pivot":
            statement = "SELECT text FROM lines WHERE segment_id = :id AND locale = :locale"
            [line] = await fetch_all(conn, statement, id=run.segment_id, locale=run.pivot_locale)
            through, pivot = run.pivot_locale, digest(line.text)
        kept = Candidate(1, text, (), Verdict(reason is None, 9.0))
        return turns.Ending(state, reason, kept, Origin.MACHINE, 1, through, pivot, pivot)
