"""The invented game that a release works on, and how the stand-in treats its lines."""

# Each piece of unfinished work has a locale of its own, by which its calls are told apart.
FINISHED, PAUSED, PARKED, MID_TURN = ("de", "ru"), "fr", "es", "ja"
NEVER_PASSES = "The river keeps what it takes."
SECOND_TURN = "Mind the rope."

REQUEST = {
    "project": "events",
    "source_locale": "en-US",
    "target_locales": [MID_TURN],
    "segments": [{"key": "fair", "text": "The eel fair opens in {days} days!", "context": "Banner"}],
    "budget_usd": 5,
}

FILES = {
    "ferry/cotton.toml": """\
project = "ferry"
sources = ["script.csv", "ui.pot", "menu.json"]
to = ["de", "ru"]
glossary = "glossary.csv"
cast = "cast.csv"

[styles]
de = "Spoken, everyday German."
ru = { file = "ru.md" }
""",
    "ferry/ru.md": "Plain Russian. Odo is gruff.\n",
    "ferry/glossary.csv": """\
term,locale,translation,kind,note
Reedholm,,,keep,The town
toll,de,Fährgeld,required,What a crossing costs
toll,de,Maut,forbidden,That is for roads
toll,ru,пошлина,required,
""",
    "ferry/cast.csv": """\
speaker,gender,voice,listener,locale,address,note
Odo,male,"Ferryman, slow and gruff.",,,,
Wren,female,Quick and curious.,,,,A courier
Wren,,,Odo,de,Sie,
""",
    "ferry/script.csv": f"""\
key,text,speaker,listener,scene,note,context,max_length
greet,"Evening, {{player}}. Crossing?",Odo,Wren,bank,Tired,First meeting,
toll,The toll is {{coins}} pennies.,Odo,Wren,bank,,At the booth,
ask,How far is Reedholm?,Wren,Odo,bank,,,
rope,{SECOND_TURN},Odo,Wren,bank,,Boarding,
river,{NEVER_PASSES},Odo,Wren,water,A proverb,,
cold,The water is <i>cold</i>.,Wren,Odo,water,,,
song,Do you know any songs?,Wren,Odo,water,,Halfway over,
cut,Nobody needs this line.,Wren,,water,,,
pay,Pay up,Wren,,bank,Choice,Button,10
""",
    "ferry/ui.pot": """\
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\\n"

#. Shown in the purse
#, c-format
msgid "%d penny"
msgid_plural "%d pennies"
msgstr[0] ""
msgstr[1] ""

msgctxt "verb"
msgid "Board"
msgstr ""
""",
    "ferry/menu.json": '{\n  "menu": {\n    "start": "Cast off",\n    "quit": "Go ashore"\n  }\n}\n',
    "dock/cotton.toml": f'project = "dock"\nsources = ["signs.csv"]\nto = ["{PARKED}"]\n',
    "dock/signs.csv": "key,text\nnets,No nets here.\nbell,Ring for the boat.\n",
}


def direct(standin):
    def judge(line, task):
        judged = sum(
            line["source"] in request.sources for request in asked(standin, task["target_locale"], "judge")
        )
        if task["target_locale"] == "de" and line["source"] == NEVER_PASSES:
            finding = {
                "quote": "river",
                "explanation": "Too literal.",
                "category": "style",
                "severity": "major",
            }
            return {"scores": {"fluency": 4}, "findings": [finding]}
        again = task["target_locale"] == MID_TURN or line["source"] == SECOND_TURN
        return {"gates": {"meaning": judged > 1}} if again else {}

    standin.judge = judge


def asked(standin, locale, kind):
    return [request for request in standin.asked(kind) if request.task["target_locale"] == locale]


def calls(standin):
    """Task, locale and source of each line that the stand-in was asked about."""
    return sorted(
        (request.kind, request.task["target_locale"], source)
        for request in standin.requests
        for source in request.sources
    )
