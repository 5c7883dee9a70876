"""Calling back the --economy work of a batch that has stopped."""

import logging
from typing import TYPE_CHECKING

from cotton.environment import Environment
from cotton_model.exchange import Failure
from db.connection import Database
from db.engine import submissions

if TYPE_CHECKING:
    from cotton_model.claude import Claude

log = logging.getLogger(__name__)

_RECALL_SECONDS = 10


async def recall(database: Database, claude: "Claude", batch_id: int) -> None:
    """Has the provider drop what it has not yet answered for a paused or ended batch. That part is free."""
    async with database.begin() as conn:
        awaited = await submissions.awaited(conn, batch_id)
    for submission in awaited:
        if submission.unwanted and submission.provider_id:
            held = await claude.look_up(submission.provider_id, _RECALL_SECONDS)
            if isinstance(held, Failure):
                log.warning("submission not recalled", extra={"batch": batch_id, "error": held.message})
            elif held.processing_status == "in_progress":
                await claude.cancel(held.id, _RECALL_SECONDS)


async def recall_with_own_key(database: Database, env: Environment, batch_id: int) -> None:
    """With no worker up, only the command that stopped the batch can tell the provider."""
    async with database.begin() as conn:
        submitted = await submissions.awaited(conn, batch_id)
    if submitted and env.api_key:
        # The SDK is slow to load, and most batches have submitted nothing.
        from cotton_model.claude import Claude

        claude = Claude(env.api_key.get_secret_value(), env.base_url, env.workspace_id)
        try:
            await recall(database, claude, batch_id)
        finally:
            await claude.close()
