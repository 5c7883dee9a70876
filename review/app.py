"""Puts the API and the pages together."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from cotton_services.control import Control
from db.connection import Database
from review import api, pages
from review.errors import HANDLED, respond
from review.guard import Guard
from review.keyring import Keyring


def create_app(database: Database, control: Control) -> FastAPI:
    app = FastAPI(
        title="Cotton",
        version="1",
        summary="Lines, decisions and batches of a game's translation.",
        openapi_url=f"{api.PREFIX}/openapi.json",
        # The stock documentation pages load scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(HANDLED, respond),
    )
    app.state.database, app.state.control = database, control
    app.state.keyring = Keyring(database)
    app.add_middleware(Guard, keyring=app.state.keyring)
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
