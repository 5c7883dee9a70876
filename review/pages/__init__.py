"""The pages. They only read: their scripts make changes through the API."""

from fastapi import APIRouter

from review.pages import guidance, people, producing, projects, replacing, reviewing, sample, scenes, session

router = APIRouter(include_in_schema=False)
for _module in (session, projects, reviewing, sample, scenes, replacing, people, guidance, producing):
    router.include_router(_module.router)
