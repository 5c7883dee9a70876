"""A job whose script is in a checkout, as `cotton translate` asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cotton.checkout.config import Checkout
from cotton.checkout.engines.detection import ExportNeeded, LeftOut
from cotton.checkout.font_files import read_fonts
from cotton.checkout.workspace import Workspace
from cotton.engine.settings import BatchSettings
from cotton.errors import InputError
from cotton.registration.plan import Plan, Request, Selection
from cotton.registration.removals import refuse_emptying, removals
from cotton_services import register
from cotton_services.checkout import repeats, source_files, write_back
from cotton_services.checkout.guidance_files import Guides
from cotton_services.starting.start import Job, Started
from db.connection import Connection, Database
from db.engine import batches
from db.engine.batches import Batch
from db.script import projects


@dataclass(frozen=True)
class CheckoutJob(Job):
    """The files, read and checked as far as they can be without a server."""

    needs_every_line = True

    checkout: Checkout
    asked: Request
    guides: Guides
    workspace: Workspace
    destinations: list[str]
    left_out: Sequence[LeftOut] = ()
    exports_needed: Sequence[ExportNeeded] = ()

    @classmethod
    def read(
        cls,
        checkout: Checkout,
        patterns: Sequence[str],
        flags: source_files.Flags,
        guidance_names: Mapping[str, str],
        settings: BatchSettings,
        *,
        actor: str,
        redo: Selection | None = None,
        allow_empty: bool = False,
        exports_needed: Sequence[ExportNeeded] = (),
    ) -> "CheckoutJob":
        config = checkout.config
        if exports_needed and not (patterns and _finds_all(checkout, patterns, flags)):
            problems = " ".join(one.problem for one in exports_needed).removesuffix(".")
            raise InputError(problems, " ".join(dict.fromkeys(one.remedy for one in exports_needed)))
        if not patterns:
            raise InputError(
                "no script was named", "Give its path, or run `cotton init` to keep it in cotton.toml."
            )
        if not config.to:
            raise InputError("no target locale was named", "Pass --to de,ja, or set `to` in cotton.toml.")
        found = source_files.find(checkout, patterns, flags, list(guidance_names.values()))
        sources, left_out = source_files.read_found(checkout, found, flags, config.to)
        if not (allow_empty or any(source.entries for source in sources)):
            raise _no_text(sources[0].path, " If it is meant to lose all its segments, pass --yes.")
        guides = Guides.read(checkout, sources[0], guidance_names)
        workspace = Workspace(checkout.root, sources, patterns)
        destinations = workspace.check(guidance_names.values(), pseudo=settings.pseudo)
        asked = Request(
            checkout.project,
            sources,
            actor,
            settings=settings,
            files=workspace,
            redo=redo,
            budget_usd=config.budget_usd,
            allow_empty=allow_empty,
            fonts=read_fonts(checkout.root, sources),
            may_pass_over=True,
        )
        return cls(checkout, asked, guides, workspace, destinations, left_out, exports_needed)

    def paid_by(self, account: str | None) -> "CheckoutJob":
        return replace(self, asked=replace(self.asked, account=account))

    @property
    def project(self) -> str:
        return self.checkout.project

    async def recognize(self, database: Database) -> Started | None:
        async with database.connect() as conn:
            request = await self.request(conn)
            if repeat := await repeats.recognize(conn, request, self.workspace):
                return Started(request, await batches.get(conn, repeat.batch_id), files=repeat.files)
        return None

    async def request(self, conn: Connection) -> Request:
        guides = self.guides.completed(await projects.find(conn, self.project))
        return replace(self.asked, guidance=guides.guidance, checkout=guides.remembered)

    async def plan(self, conn: Connection, request: Request) -> Plan:
        plan = await register.plan(conn, request)
        if not (any(source.entries for source in request.sources) or removals(plan)):
            raise _no_text(request.sources[0].path)
        refuse_emptying(plan, "--yes")
        if request.redo:
            # Finding no stale line is an answer; finding no such key is a mistake.
            named = replace(request.redo, states=(), stale=False)
            if not any(named.has(*line) for source in request.sources for line in plan.lines(source)):
                raise InputError("no line matches --file, --key and --locale", "`cotton lines` lists them.")
        return plan

    async def registered(self, conn: Connection, plan: Plan, batch: Batch) -> list[str] | None:
        """If nothing is left to do, the files are written at once."""
        if not batch.ended:
            await repeats.note_unfinished(conn, plan, self.workspace, batch)
        elif not plan.due_lines:
            return await write_back.write_for_batch(conn, plan, self.workspace, batch)
        return None


def _finds_all(checkout: Checkout, patterns: Sequence[str], flags: source_files.Flags) -> bool:
    try:
        source_files.find(checkout, patterns, flags)
    except source_files.NothingThere:
        return False
    return True


def _no_text(path: str, more: str = "") -> InputError:
    return InputError("there is no text to translate", f"Check the file and its columns.{more}", file=path)
