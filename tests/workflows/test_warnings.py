"""What the judge is told of the checks in code."""

import psycopg

from tests.support.engine import script


async def test_a_candidates_warning_reaches_the_judge_unless_it_has_been_waived_since(engine, standin):
    standin.translate = lambda line, task: f"Das Tor {line['source'].split()[4]} ist ge\u200böffnet."
    url = engine.database.url.set(drivername="postgresql").render_as_string(hide_password=False)

    def waive(request):
        if request.kind == "judge":
            with psycopg.connect(url, autocommit=True) as conn:
                conn.execute("""UPDATE lines SET waivers = '{"invisible": "meant"}'""")

    standin.intercept = waive
    # With one call at a time, the second line is claimed after the first one's request has arrived.
    await engine.run(script(2), judge_pack_size=1, limits={"concurrency": 1})

    first, second = (request.lines[0].get("warnings") for request in standin.asked("judge"))
    assert len(first) == 1 and "U+200B" in first[0]
    assert second is None
