"""The overview's spending, samples and audit."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from playwright.async_api import expect

from cli.render import statistics
from cotton.audit.scorecard import Coverage, Translation, score
from cotton.engine.reviewing import Role
from cotton.engine.settings import Rubric
from cotton.engine.verdict import Citation, Report
from cotton_services import summary
from db.connection import as_json
from db.reports import scorecards
from db.script import projects
from review.timeline import timeline
from tests.review.game import MARKUP
from tests.review.test_browser import sign_in  # noqa: F401


@pytest.mark.parametrize(
    ("hours", "unit", "periods"), [(3, "hour", 12), (480, "day", 21), (3_360, "week", 21)]
)
def test_periods_are_few_and_lose_no_money(hours, unit, periods):
    first = datetime(2026, 3, 4, 10, tzinfo=UTC)
    last = first + timedelta(hours=hours)
    found = timeline(
        [(last, "audit", Decimal(1)), (first, "draft", Decimal(2)), (last, "translate", Decimal(4))]
    )
    assert (found.unit, len(found.periods)) == (unit, periods)
    assert (found.periods[-1].by_kind, found.periods[-1].total_usd) == ({"translate": 4, "audit": 1}, 7)


async def store_audit(site):
    line = Translation("a.po", "k", "de", 1, "", "source", "text", words=250)
    fault = Citation(quote="text", explanation="Wrong.", category="accuracy", severity="major")
    scores = dict.fromkeys(Rubric().weights, 8)
    card = score(
        [(line, Report(gates={}, scores=scores, findings=(fault,)))],
        Rubric(),
        "judge",
        Coverage(1, untranslated=3),
    )
    async with site.engine.database.begin() as conn:
        await scorecards.store_card(conn, 1, MARKUP, as_json(card))


async def test_the_overview_shows_spending_the_bound_and_the_scorecard(site, sign_in):  # noqa: F811
    page = await sign_in("vera", Role.VIEWER)
    await expect(page.locator("#audit")).to_contain_text("No audit has finished")
    await expect(page.locator("#samples strong")).to_have_count(0)

    await site.engine.execute("UPDATE calls SET ended_at = now() - (id % 2) * interval '72 hours'")
    for one in (await site.api.post("/samples/de", json={"size": 2})).json()["lines"]:
        await site.decide(one["line"], "approve")
    await store_audit(site)
    await page.reload()

    spending = await site.get("/spending")
    assert spending["periods"][-1]["total_usd"] == pytest.approx(
        (await site.get(str(site.api.base_url).rstrip("/")))["cost_usd"]
    )
    await expect(page.locator("#spending svg rect")).to_have_count(2)
    await expect(page.locator("#samples strong")).to_have_text("at most 77.7%")
    await expect(page.locator("#audit dd")).to_have_text(["20.0", "0", "1", "0"])
    await expect(page.locator("#audit")).to_contain_text(MARKUP)
    await expect(page.locator("#audit")).to_contain_text("Not counted: 3 lines without a translation")


async def test_the_overview_and_status_show_the_rate_and_the_time_left(site, sign_in, capsys):  # noqa: F811
    page = await sign_in("vera", Role.VIEWER)
    await expect(page.locator("#progress")).not_to_contain_text("lines a second")

    await site.engine.execute("UPDATE batches SET state = 'running', ended_at = NULL")
    await site.engine.execute("DELETE FROM paces")
    # The later count lies ahead, so that it is still fresh however long the page takes.
    await site.engine.execute(
        """INSERT INTO paces (batch_id, lines_left, at)
           SELECT id, 6000 - 25 * s, now() + make_interval(secs => s) FROM batches, unnest(ARRAY[0, 60]) s"""
    )
    await page.reload()
    async with site.engine.database.begin() as conn:
        statistics.show(await summary.of_project(conn, await projects.find(conn, site.project)), False)

    await expect(page.locator("#progress")).to_contain_text("25.0 lines a second, about 3 minutes left")
    assert "Rate: 25.0 lines a second, about 3 minutes left." in capsys.readouterr().out
