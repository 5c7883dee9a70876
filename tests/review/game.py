"""A small game with a line in each situation that a reviewer meets, and a handle on its review app."""

from dataclasses import dataclass, field

import httpx

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import Guidance, read_source
from cotton.engine.reviewing import Grant, Role
from cotton.engine.settings import BatchSettings
from cotton.guidance.cast import CastEntry
from cotton.guidance.terms import Term
from cotton.registration.plan import Request
from cotton_services import register
from db import tokens
from tests.support import standin_text
from tests.support.engine import QUICK, Engine

MARKUP = "<img src=x onerror=document.title='ran'><script>document.title='ran'</script>"
SCRIPT = f"""key,text,speaker,listener,scene,note,max_length
greet,"Welcome home, {{player}}.",Ada,Bo,gate,,
lamp,The Lantern has gone out.,Bo,Ada,gate,Whispered,
toll,That will be {{coins}} coins.,Ada,Bo,gate,,
leave,Then I shall go.,Bo,Ada,gate,,40
sign,"{MARKUP} 100% off",Sign,,market,{MARKUP},
bye,"Safe travels.
Come back soon.",Ada,Bo,market,,
"""
LOCALES = ("de", "ja", "ar")
GERMAN = {
    "Welcome home, {player}.": "Willkommen daheim, {player}.",
    "The Lantern has gone out.": "Das Leuchtfeuer ist ausgegangen.",
    "That will be {coins} coins.": "Das macht viele Münzen.",
    "Then I shall go.": "Dann gehe ich.",
    f"{MARKUP} 100% off": f"{MARKUP} 100% Rabatt",
    "Safe travels.\nCome back soon.": "Gute Reise.\nKomm bald wieder.",
}
GUIDANCE = Guidance(
    terms=(Term("Lantern", "de", ("Leuchtfeuer",), note=MARKUP), Term("Harbor", "ja", ("港",))),
    cast=(CastEntry("Ada", "female", "Brisk"), CastEntry("Bo", listener="Ada", locale="de", address="Sie")),
)
_FAULT = {
    "quote": "ausgegangen",
    "explanation": f"Too casual. {MARKUP}",
    "category": "voice",
    "severity": "major",
}
# In German, `toll` fails a check and `lamp` the judge; `leave` is the weakest line that passes.
_JUDGED = {
    "Das Leuchtfeuer ist ausgegangen.": {"scores": {"voice": 4}, "findings": [_FAULT]},
    "Die Leuchtfeuer ist aus.": {"gates": {"language": False}},
    "Dann gehe ich.": {"scores": {"accuracy": 8, "fluency": 8}},
}


def direct(standin):
    first_tries = {"The Lantern has gone out.": "Die Leuchtfeuer ist aus."}

    def translate(line, task):
        german = task["target_locale"] == "de"
        scripted = german and (first_tries.pop(line["source"], None) or GERMAN.get(line["source"]))
        return scripted or standin_text.translate(line, task)

    standin.translate = translate
    standin.judge = lambda line, task: _JUDGED.get(line["translation"], {})


async def register_script(engine, script=SCRIPT, locales=LOCALES, **settings):
    request = Request(
        project=engine.project,
        sources=[read_source(script.encode(), "script.csv", FileOptions(), locales)],
        actor="test",
        account=engine.environment().account,
        settings=BatchSettings(timing=QUICK, max_turns=2, **settings),
        guidance=GUIDANCE,
    )
    async with engine.database.begin() as conn:
        return (await register.register(conn, request))[1]


@dataclass
class Site:
    engine: Engine
    app: object
    # Signed in as an operator called olga, with the project's API as its base.
    api: httpx.AsyncClient = field(init=False)

    @property
    def project(self):
        return self.engine.project

    async def token(self, name, role=Role.OPERATOR, project=None, locales=()):
        async with self.engine.database.begin() as conn:
            return await tokens.create(conn, Grant(name, role, project, locales))

    def client(self, token=None, path=""):
        return httpx.AsyncClient(
            transport=httpx.ASGITransport(self.app),
            base_url=f"http://127.0.0.1{path}",
            headers={"Authorization": f"Bearer {token}"} if token else {},
        )

    async def get(self, path, **query):
        return (await self.api.get(path, params=query)).raise_for_status().json()

    async def names(self, **query):
        return [f"{line['key']}/{line['locale']}" for line in (await self.get("/lines", **query))["lines"]]

    async def line(self, key, locale="de"):
        [line] = (await self.get("/lines", key=key, locale=locale))["lines"]
        return line

    async def story(self, key, locale="de"):
        return await self.get(path_of(await self.line(key, locale)))

    async def decide(self, line, action, expect=201, **fields):
        seen = {} if action == "undo" else {"version": line["version"], "inputs": line["inputs"]}
        response = await self.api.post(
            f"{path_of(line)}/decisions", json={"action": action, **seen, **fields}
        )
        assert response.status_code == expect, response.text
        return response.json()

    async def patch(self, old, new):
        return await register_script(self.engine, SCRIPT.replace(old, new))


def path_of(line):
    return f"/lines/{line['id']}/{line['locale']}"
