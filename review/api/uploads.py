"""The files of an upload, and how they are read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, UploadFile
from pydantic import Field, RootModel, ValidationError
from starlette.datastructures import UploadFile as Part

from cotton.checkout.config import Locale, ProjectName, validate
from cotton.contracts import Name
from cotton.engine.settings import Frozen
from cotton.errors import InputError
from cotton.uploads.archive import is_archive
from cotton_services.uploads import readings
from cotton_services.uploads.upload import Choice, Sent, open_upload
from db.connection import snapshot
from db.reports import overview
from review.access import Operator
from review.guard import MAX_UPLOAD_BYTES, too_large
from review.remedies import explain, reworded

router = APIRouter(prefix="/projects/{project}", tags=["batches"])

CHOICES = "JSON: by a file's name in the upload, any of `take`, `file`, `encoding`, `columns`, `text_fields`."


class ToRead(Frozen):
    script: UploadFile = Field(description="One file or a zip. Repeat it for several files.")
    target_locales: list[Locale] = Field([], max_length=200)
    source_locale: Locale | None = None
    choices: str | None = Field(None, description=CHOICES)


class _Named(Frozen):
    file: Name


class _Choices(RootModel[dict[Name, Choice]]):
    pass


async def _writable(visit: Operator, project: ProjectName) -> str:
    """A project's name. Its first batch creates it."""
    visit.require_project(project)
    return project


async def _scripts(request: Request) -> Sequence[Part]:
    """A form's model has only the last of a repeated field."""
    return [part for part in (await request.form()).getlist("script") if isinstance(part, Part)]


Writable = Annotated[str, Depends(_writable)]
Scripts = Annotated[Sequence[Part], Depends(_scripts)]


@router.post("/readings")
async def read_files(
    visit: Operator,
    project: Writable,
    scripts: Scripts,
    form: Annotated[ToRead, Form(media_type="multipart/form-data")],
) -> list[readings.Reading]:
    """How each file of an upload would be read, and the project's file that it resembles. Stores nothing."""
    options = form.model_dump(include={"source_locale"}, exclude_none=True)
    sent = await sent_in(scripts, form.target_locales, options, form.choices)
    async with open_upload(visit.database, project, sent) as upload, snapshot(visit.database) as conn:
        found = await readings.readings(conn, await overview.project_id(conn, project) or 0, upload)
    return [
        replace(one, problem=explain(arrival.error) if arrival.error else "", left_out=reworded(one.left_out))
        for one, arrival in zip(found, upload.arrivals, strict=True)
    ]


async def sent_in(
    parts: Sequence[Part],
    locales: list[str],
    options: dict[str, object],
    choices: str | None,
    file: str | None = None,
) -> Sent:
    """`file` is the path of a single script."""
    if file and (len(parts) > 1 or is_archive(parts[0].filename or "")):
        raise InputError("`file` is the path of a single script", "Give each its own in `choices`.")
    files = [(file or validate(_Named, {"file": one.filename}).file, await one.read()) for one in parts]
    if sum(len(data) for _, data in files) > MAX_UPLOAD_BYTES:
        raise too_large(MAX_UPLOAD_BYTES)
    try:
        return Sent(files, locales, options, _Choices.model_validate_json(choices or "{}").root)
    except ValidationError as errors:
        error = errors.errors()[0]
        raise InputError(
            error["msg"], "Correct it.", place=".".join(map(str, ("choices", *error["loc"])))
        ) from None
