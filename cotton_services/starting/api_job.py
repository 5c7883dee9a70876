"""A job that comes over HTTP: an upload, segments, or the files that the project has stored."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from cotton.checkout.config import FileOptions
from cotton.checkout.existing import Files
from cotton.checkout.sources import Source, read_source, require_string_table
from cotton.checkout.workspace import document_of
from cotton.engine.settings import BatchSettings
from cotton.errors import InputError
from cotton.registration.plan import Plan, Request
from cotton.registration.removals import refuse_emptying
from cotton_services import register, returns
from cotton_services.starting.start import Job
from db.connection import Connection, Database
from db.engine import workers
from db.reports import overview
from db.script import projects


@dataclass(frozen=True)
class ApiJob(Job):
    """Without a `source` or `uploaded` ones, the stored `file` is done again, or else every stored file."""

    project_name: str
    actor: str
    locales: Sequence[str]
    source: Source | None = None
    file: str | None = None
    # None stands for the project's last.
    model: str | None = None
    budget_usd: Decimal | None = None
    idempotency_key: str | None = None
    allow_empty: bool = False
    uploaded: Sequence[Source] = ()
    # What else the upload holds, such as the translations that a game already has.
    files: Files = field(default_factory=Files)

    @property
    def project(self) -> str:
        return self.project_name

    @property
    def _given(self) -> list[Source]:
        return [self.source] if self.source else list(self.uploaded)

    async def request(self, conn: Connection) -> Request:
        return Request(
            project=self.project,
            sources=self._given or await self._stored_sources(conn),
            files=self.files,
            actor=self.actor,
            account=await workers.background_account(conn),
            settings=await self._settings(conn),
            budget_usd=self.budget_usd,
            idempotency_key=self.idempotency_key,
            allow_empty=self.allow_empty,
        )

    async def plan(self, conn: Connection, request: Request) -> Plan:
        project_id = await overview.project_id(conn, self.project)
        for source in self._given:
            if project_id and source.document:
                await returns.refuse_translation(conn, project_id, source)
        return await register.plan(conn, request)

    def admit(self, plan: Plan) -> None:
        refuse_emptying(plan, "allow_empty=true")
        if plan.request.account is None and not plan.settings.pseudo:
            raise InputError(
                "No worker has an API key",
                "Start `cotton serve` or `cotton worker` with ANTHROPIC_API_KEY set, "
                "or use the model `pseudo`.",
            )

    async def _stored_sources(self, conn: Connection) -> list[Source]:
        project_id = await overview.project_id(conn, self.project) or 0
        paths = [self.file] if self.file else None
        sources = await register.stored_sources(conn, project_id, self.locales, paths)
        if not sources:
            raise InputError("the project has no script", "Upload one, or send segments.")
        for source in sources:
            require_string_table(document_of(source))
        return sources

    async def _settings(self, conn: Connection) -> BatchSettings | None:
        if self.model is None:
            return None
        project = await projects.find(conn, self.project)
        settings = project.settings.inherited() if project else BatchSettings()
        return settings.model_copy(update={"model": self.model, "judge_model": self.model})


async def read_upload(
    database: Database,
    project: str,
    path: str,
    data: bytes,
    locales: Sequence[str],
    options: Mapping[str, Any],
) -> Source:
    """It is read as the project's file of that path was, except where `options` say otherwise."""
    async with database.connect() as conn:
        known = await projects.files(conn, await overview.project_id(conn, project) or 0)
    remembered: Mapping[str, Any] = next((file.options for file in known if file.path == path), {})
    return await asyncio.to_thread(read_source, data, path, FileOptions(**{**remembered, **options}), locales)
