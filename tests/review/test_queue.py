"""Finding lines: order, filters, search and paging, and the glossary's and cast's views of them."""

import pytest

from db.reports import queue
from db.reports import story as story_queries
from tests.review.game import MARKUP, SCRIPT, register_script
from tests.support.races import before_call

LISTED = {"id", "file", "key", "locale", "source", "translation", "origin", "state", "reason", "score"}


async def mix_states(site):
    """Leaves German with every rank: two in review, one stale, one passed, one approved and one waiting."""
    for key in ("greet", "bye"):
        await site.decide(await site.line(key), "approve")
    await register_script(site.engine, SCRIPT.replace("Safe travels", "Fare well").replace("100%", "50%"))


async def test_the_worst_lines_come_first(site):
    await mix_states(site)

    assert await site.names(locale="de") == [
        "toll/de",
        "lamp/de",
        "bye/de",
        "leave/de",
        "greet/de",
        "sign/de",
    ]
    assert await site.names(locale="de", undecided=True) == ["toll/de", "lamp/de", "bye/de", "leave/de"]
    assert await site.names(locale="de", state="pending") == ["sign/de"]
    assert await site.names(locale="de", state="approved", stale=True) == ["bye/de"]
    assert set(await site.line("greet")) >= LISTED | {"turns", "cost_usd", "stale"}


async def test_every_order_pages_and_steps_through_each_line_once(site):
    await mix_states(site)
    project_id = await site.engine.value("SELECT id FROM projects")

    for order, count in (("worst", 18), ("script", 18), ("sample", 9)):
        whole = (await site.get("/lines", order=order))["lines"]
        pages = [await site.get("/lines", order=order, limit=4)]
        while cursor := pages[-1]["next_cursor"]:
            pages.append(await site.get("/lines", order=order, limit=4, cursor=cursor))
        assert len(whole) == count
        assert [line for page in pages for line in page["lines"]] == whole

        assert (await site.api.get("/lines", params={"order": order, "cursor": "0_1"})).status_code == 422

        wanted = queue.Filter(order=order)
        async with site.engine.database.connect() as conn:
            ids = [place.line_id for place in await queue.page(conn, project_id, wanted, None, 50)]
            assert [await queue.following(conn, project_id, wanted, one) for one in ids] == [*ids[1:], None]


@pytest.mark.parametrize(
    ("key", "action", "fields"),
    [("sign", "approve", {"text": "Schild"}), ("lamp", "send_back", {"comment": "Again"})],
)
async def test_a_line_that_changes_while_a_page_is_read_is_listed_once(
    site, keyed, monkeypatch, key, action, fields
):
    await register_script(site.engine, SCRIPT.replace(MARKUP + " 100% off", "Sign"))
    line, before = await site.line(key), await site.get("/lines", locale="de")
    before_call(monkeypatch, queue, "fetch_all", lambda: site.decide(line, action, **fields), nth=2)

    assert await site.get("/lines", locale="de") == before
    assert (await site.line(key))["state"] != line["state"]


async def test_a_story_agrees_with_its_line_whatever_is_decided_meanwhile(site, monkeypatch):
    before = await site.story("lamp")
    before_call(monkeypatch, story_queries, "decisions", lambda: site.decide(before["line"], "approve"))

    assert await site.story("lamp") == before
    assert (await site.line("lamp"))["state"] == "approved"


async def test_filters_and_search(site, monkeypatch):
    assert await site.names(reason="max_turns", speaker="bo") == ["lamp/de"]
    assert await site.names(scene="market", locale="JA", order="script") == ["sign/ja", "bye/ja"]
    assert await site.names(term="Lantern", locale="de") == ["lamp/de"]
    assert await site.names(file="other.csv") == await site.names(speaker="Nobody") == []
    # A search takes one path for a rare word and another for a common one.
    for few in (1_000, 0):
        monkeypatch.setattr(queue, "_FEW_SEGMENTS", few)
        assert await site.names(q="MÜNZEN") == ["toll/de"]
        assert sorted(await site.names(q="gone OUT")) == ["lamp/ar", "lamp/de", "lamp/ja"]
        assert await site.names(q="gREe", locale="ar") == ["greet/ar"]
        assert await site.names(q="%", locale="de") == ["sign/de"]
        assert await site.names(q="t_e") == await site.names(q="\\") == await site.names(q="' OR ''='") == []
    japanese = (await site.line("leave", "ja"))["translation"]
    assert "leave/ja" in await site.names(q=japanese[:2])


async def test_a_sample_holds_only_passed_lines_and_follows_its_seed(site):
    first, again, other = [await site.names(order="sample", seed=seed) for seed in (1, 1, 2)]

    assert first == again != other
    assert set(first) == set(other) == set(await site.names(state="translated"))


async def test_removed_segments_leave_the_queue_and_take_no_decision(site):
    line = await site.line("leave")
    await site.patch("leave,Then I shall go.,Bo,Ada,gate,,40\n", "")

    assert await site.names(key="leave") == []
    assert [
        row["total"] for row in (await site.get("http://127.0.0.1" + site.api.base_url.path[:-1]))["locales"]
    ] == [5] * 3
    await site.decide(line, "approve", 422)


async def test_the_glossary_and_cast_are_searchable_and_count_their_lines(site):
    def uses(page):
        return [(entry["term"], entry["segments"]) for entry in page["terms"]]

    assert uses(await site.get("/glossary")) == [("Harbor", 0), ("Lantern", 1)]
    assert uses(await site.get("/glossary", q="leucht")) == [("Lantern", 1)]
    assert uses(await site.get("/glossary", locale="de-AT")) == [("Lantern", 1)]
    cast = await site.get("/cast")
    assert [(one["speaker"], one["segments"], len(one["entries"])) for one in cast] == [
        *(("Ada", 3, 1), ("Bo", 2, 1), ("Sign", 1, 0))
    ]
    assert [one["speaker"] for one in await site.get("/cast", q="brisk")] == ["Ada"]
