"""What a request shows around its lines, and the order in which a scene's packs go."""

import threading
from dataclasses import replace

from cotton.client import BatchRequest, Cotton, Segment
from cotton.entries import Entry
from tests.support.engine import script

APPROVE = """UPDATE lines SET state = 'approved', approved_by = 'Ines', origin = 'human', text = :text
             WHERE locale = :locale AND segment_id = (SELECT id FROM segments WHERE key = :key)"""


def first_lines(standin, kind="translate"):
    return {request.lines[0]["key"]: request.lines[0] for request in standin.asked(kind)}


async def test_a_patched_line_is_shown_among_the_current_translations_of_its_scene(engine, standin):
    entries = script(6, scene_size=5)
    await engine.run(entries)
    await engine.execute(APPROVE, text="Das Tor ist offen.", locale="de", key="line2")
    was = await engine.lines()
    standin.requests.clear()

    await engine.run([replace(entries[3], text="It is shut now.")])

    for request in standin.requests:
        [line] = request.lines
        assert line["before"] == [
            {"source": entries[1].text, "translation": "Das Tor ist offen.", "approved": True},
            {"source": entries[2].text, "translation": was["line3"].text},
        ]
        assert line["after"] == [{"source": entries[4].text, "translation": was["line5"].text}]
    assert [request.kind for request in standin.requests] == ["translate", "judge"]


async def test_pseudo_text_and_text_for_an_earlier_source_are_not_shown(engine, standin):
    entries = script(3)
    await engine.run(entries, model="pseudo")
    await engine.execute(APPROVE, text="Das Tor ist offen.", locale="de", key="line1")
    await engine.run([replace(entries[0], text="The gate is shut.")], to=("fr",))

    await engine.run(entries[2:])

    assert standin.requests[-1].lines[0]["before"] == [
        {"source": "The gate is shut."},
        {"source": entries[1].text},
    ]


async def test_a_long_scene_goes_in_chains_of_five_that_run_side_by_side(engine, standin):
    second_chain = threading.Event()

    def hold_the_first_chain(request):
        if request.lines[0]["key"] == "line13":
            second_chain.set()
        if (request.kind, request.lines[0]["key"]) == ("translate", "line3"):
            assert second_chain.wait(30)

    standin.intercept = hold_the_first_chain

    await engine.run(script(14), pack_size=2)

    lines, firsts = await engine.lines(), first_lines(standin)
    for number in (3, 5, 7, 9, 13):
        shown = [one.get("translation") for one in firsts[f"line{number}"]["before"]]
        assert shown == [lines[f"line{n}"].text for n in (number - 2, number - 1)]
    assert "translation" not in firsts["line11"]["before"][-1]


async def test_a_failing_pack_does_not_block_its_chain(engine, standin):
    standin.intercept = lambda request: "server_error" if request.lines[0]["key"] == "line1" else None

    await engine.run(script(3), pack_size=1)

    assert [line.state for line in (await engine.lines()).values()] == [
        "needs_credential",
        "translated",
        "translated",
    ]


async def test_under_economy_no_pack_waits_and_existing_translations_are_shown(engine, standin):
    entries = script(5)
    await engine.run(entries[:1])
    standin.requests.clear()

    await engine.run(entries, pack_size=2, economy=True)

    assert len({request.batch for request in standin.asked("translate")}) == 1
    assert first_lines(standin)["line2"]["before"][0]["translation"] == (await engine.lines())["line1"].text


async def test_short_scenes_share_a_request_and_keep_their_neighbours_to_themselves(engine, standin):
    await engine.run(script(20, scene_size=2), judge_pack_size=5)

    [request] = standin.asked("translate")
    assert [line.get("scene") for line in request.lines] == [x for n in range(10) for x in (f"s{n}", None)]
    judged = {line["key"]: line for request in standin.asked("judge") for line in request.lines}
    assert [key for key in sorted(judged) if "before" in judged[key]] == ["line16", "line6"]


async def test_no_locale_overtakes_a_chain_of_the_pivot(engine, standin):
    entries = [Entry(f"k{n}", f"門{n}が開いている。") for n in range(4)]
    standin.translate = lambda line, task: f"Gate {line['key'][1:]} is open."

    await engine.run(entries, ("de", "en-US"), source="ja", pivot="en-US", pack_size=1)

    assert sum(request.task["target_locale"] == "en-US" for request in standin.asked("translate")) == 4


async def test_a_service_gets_the_projects_reference_locales(engine, standin):
    [entry] = script(1)
    await engine.run([entry], ("fr",), reference=("fr-FR", "es"))
    await engine.execute(APPROVE, text="La porte est ouverte.", locale="fr", key=entry.key)
    segments = [Segment(key=entry.key, text=entry.text)]
    asked = BatchRequest(
        project=engine.project, source_locale="en-US", target_locales=["it"], segments=segments, file="script"
    )

    await (await Cotton(engine.client, engine.task_queue).start(asked)).result()

    assert [request.lines[0].get("reference") for request in standin.requests] == [
        *(None, None),
        *[{"fr-FR": "La porte est ouverte."}] * 2,
    ]
