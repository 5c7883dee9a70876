"""A job that a service sends through Temporal, with its text in the workflow's input."""

from dataclasses import dataclass

from cotton.checkout.sources import bare_source
from cotton.contracts import BatchRequest
from cotton.entries import Entry
from cotton.locales import normalize
from cotton.registration.plan import Request
from cotton_services import api_keys
from cotton_services.starting.start import Job
from db.connection import Connection, Database


@dataclass(frozen=True)
class ServiceJob(Job):
    asked: Request

    @classmethod
    async def of(
        cls, database: Database, sent: BatchRequest, *, workflow_id: str | None, run_id: str | None
    ) -> "ServiceJob":
        entries = [Entry(row=row, **segment.model_dump()) for row, segment in enumerate(sent.segments, 1)]
        locales = tuple(dict.fromkeys(map(normalize, sent.target_locales)))
        asked = Request(
            project=sent.project,
            sources=(bare_source(sent.file, normalize(sent.source_locale), entries, locales),),
            actor="service",
            account=await api_keys.account_for_service(database),
            budget_usd=sent.budget_usd,
            idempotency_key=run_id,
            workflow_id=workflow_id,
        )
        return cls(asked)

    @property
    def project(self) -> str:
        return self.asked.project

    async def request(self, conn: Connection) -> Request:
        return self.asked
