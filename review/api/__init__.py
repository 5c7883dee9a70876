"""The HTTP API. The pages change things only through it."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from review.api import (
    batches,
    bulk,
    contents,
    downloads,
    drafts,
    figures,
    guidance,
    lines,
    projects,
    samples,
    scenes,
    tokens,
    uploads,
)
from review.errors import Problem

PREFIX = "/api/v1"

router = APIRouter(
    prefix=PREFIX,
    # Only describes the scheme. The guard has already checked the token.
    dependencies=[Depends(HTTPBearer(auto_error=False))],
    responses={"4XX": {"model": Problem}, "503": {"model": Problem}},
)
for _module in (
    projects,
    lines,
    batches,
    samples,
    scenes,
    bulk,
    tokens,
    drafts,
    figures,
    guidance,
    uploads,
    contents,
    downloads,
):
    router.include_router(_module.router)
