"""Whose API key a new batch spends on. An account is a key's fingerprint."""

from collections.abc import Sequence

from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from db.connection import Database, reading
from db.engine import workers


class NoWorkerYet(CottonError):
    """Worth waiting for, unlike a worker that has no key."""


async def account_for_service(database: Database) -> str:
    """Never a foreground command's key: that spends on its own batch alone."""
    async with reading(database) as conn:
        if account := await workers.background_account(conn):
            return account
        if not await workers.any_background(conn):
            raise NoWorkerYet("Waiting for `cotton worker` or `cotton serve`.")
    raise InputError("no worker with a key is up", "Start `cotton worker` with ANTHROPIC_API_KEY.")


async def account_for_command(
    database: Database, env: Environment, *, pseudo: bool, detach: bool
) -> str | None:
    """The command's own key, or else a worker's. None for pseudo-localization."""
    async with database.connect() as conn:
        held = [holder.account for holder in await workers.holders(conn, None)]
        any_worker = await workers.any_background(conn)
    return _choose(env, held, any_worker=any_worker, pseudo=pseudo, detach=detach)


async def account_for_inquiry(database: Database, env: Environment) -> str | None:
    """The same, for work that pseudo-localization cannot stand in for."""
    async with database.connect() as conn:
        if not (env.account or await workers.background_account(conn)):
            raise _no_key_for_inquiry()
    return await account_for_command(database, env, pseudo=False, detach=False)


def refuse_inquiry_before_first_run(env: Environment) -> None:
    """Where there are no servers yet, there is neither a worker nor a kept answer."""
    if not (env.account or env.database_url or env.home.exists()):
        raise _no_key_for_inquiry()


def _no_key_for_inquiry() -> InputError:
    return InputError("ANTHROPIC_API_KEY is not set", "Set it, or pass --dry-run for an estimate.")


def refuse_before_first_run(env: Environment, *, pseudo: bool, detach: bool) -> None:
    """Where there are no servers yet there is no worker, so none is set up only to say that."""
    if not (env.database_url or env.home.exists()):
        _choose(env, [], any_worker=False, pseudo=pseudo, detach=detach)


def _choose(
    env: Environment, held: Sequence[str], *, any_worker: bool, pseudo: bool, detach: bool
) -> str | None:
    if detach and not any_worker:
        raise InputError(
            "--detach needs a worker, and none is up", "Start `cotton serve` or `cotton worker` first."
        )
    if pseudo:
        return None
    if env.api_key:
        # It loads the HTTP client, which a dry run never needs.
        from cotton_model.credentials import require_usable

        require_usable(env.api_key.get_secret_value(), env.base_url)
    if env.account is None and not held:
        remedy = "Set it, or pass --model pseudo to try Cotton without a key, or --dry-run for an estimate."
        raise InputError("ANTHROPIC_API_KEY is not set", remedy)
    if detach and env.account and env.account not in held:
        remedy = "Give a worker this key, or unset ANTHROPIC_API_KEY here to use the worker's own."
        raise InputError("no running worker holds this command's key", remedy)
    return env.account or held[0]
