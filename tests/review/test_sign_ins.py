"""Sign-ins, the life of a token, and the operator's invitations."""

from playwright.async_api import expect

from cotton.engine.reviewing import Grant, Role
from review.app import create_app
from tests.review.game import MARKUP, Site
from tests.review.test_browser import sign_in  # noqa: F401

OWN_PAGE = {"Origin": "http://127.0.0.1"}


async def cookie_for(site, token):
    async with site.client() as browser:
        answer = await browser.post("/sign-in", json={"token": token}, headers=OWN_PAGE)
    return answer.cookies.get("cotton")


async def opens(site, *, cookie="", bearer=None):
    async with site.client(bearer) as client:
        status = (await client.get("/api/v1/projects", headers={"Cookie": f"cotton={cookie}"})).status_code
    assert status in (200, 401)
    return status == 200


async def people(site):
    return {one["name"]: one for one in (await site.get("/tokens"))["tokens"]}


async def test_a_cookie_is_no_token_and_signing_out_ends_only_that_sign_in(site):
    token = await site.token("rita")
    laptop, tablet = await cookie_for(site, token), await cookie_for(site, token)
    assert not await opens(site, bearer=laptop) and not await opens(site, cookie=token)
    stored = str(await site.engine.rows("SELECT * FROM sign_ins"))
    assert token not in laptop + stored and laptop not in stored
    assert await opens(site, cookie=laptop)

    async with site.client() as browser:
        await browser.post("/sign-out", headers={"Cookie": f"cotton={laptop}", **OWN_PAGE})
        assert not await opens(site, cookie=laptop)
        assert await opens(site, cookie=tablet) and await opens(site, bearer=token)

        headers = {"Cookie": f"cotton={tablet}", **OWN_PAGE}
        await browser.post("/sign-in", json={"token": await site.token("carl")}, headers=headers)
        assert not await opens(site, cookie=tablet)


async def test_a_sign_in_expires_and_never_outlasts_its_token(site):
    token = await site.token("rita")
    cookie = await cookie_for(site, token)
    await site.engine.execute("UPDATE sign_ins SET expires_at = expires_at - interval '13 days'")
    assert await opens(site, cookie=cookie)
    await site.engine.execute("UPDATE sign_ins SET expires_at = expires_at - interval '1 day'")
    assert not await opens(site, cookie=cookie)

    cookie = await cookie_for(site, token)
    assert len(await site.engine.rows("SELECT * FROM sign_ins")) == 1
    await site.engine.execute("UPDATE tokens SET expires_at = now() WHERE name = 'rita'")
    assert not await opens(site, cookie=cookie) and not await opens(site, bearer=token)
    assert await cookie_for(site, token) is None
    assert (await people(site))["rita"]["state"] == "expired"

    again = (await site.api.post("/tokens", json={"name": "rita"})).raise_for_status().json()
    assert await opens(site, bearer=again["token"]) and not await opens(site, cookie=cookie)


async def test_a_restart_keeps_sign_ins_except_those_by_the_printed_link(site):
    lent = await cookie_for(site, site.app.state.keyring.lend(Grant("root", Role.OPERATOR)))
    stored = await cookie_for(site, await site.token("rita"))
    restarted = Site(site.engine, create_app(site.engine.database, site.engine.control))

    assert await opens(site, cookie=lent) and not await opens(restarted, cookie=lent)
    assert await opens(restarted, cookie=stored)


async def test_an_operator_manages_only_the_projects_reviewers_and_viewers(site):
    await site.token("elsewhere", Role.REVIEWER, "another game")
    await site.token("everywhere", Role.VIEWER)
    await site.token("peer", Role.OPERATOR, site.project)
    token = await site.token("paula", Role.OPERATOR, site.project)
    async with site.client(token, f"/api/v1/projects/{site.project}") as paula:
        for refused in (
            {"role": "operator"},
            {"project": "another game"},
            {"role": "viewer", "locales": ["de"]},
            {"locales": ["elvish"]},
            {"expires": "soon"},
            {"name": " "},
            {"name": "peer"},
        ):
            answer = await paula.post("/tokens", json={"name": "rita"} | refused)
            assert answer.status_code == 422 and "--" not in answer.text, refused
        invited = (await paula.post("/tokens", json={"name": "rita", "locales": ["de", "da"]})).json()
        assert invited["project"] == site.project and "no lines in da" in invited["warnings"][0]

        listed = await paula.get("/tokens")
        assert [one["name"] for one in listed.json()["tokens"]] == ["paula", "peer", "rita"]
        assert invited["token"] not in listed.text
        for name in ("elsewhere", "everywhere", "peer", "nobody"):
            assert (await paula.post("/tokens/revoke", json={"name": name})).status_code == 404
    assert list(await people(site)) == ["everywhere", "olga", "paula", "peer", "rita"]


async def test_the_commands_warn_of_a_mistyped_scope_and_list_use_and_expiry(cotton, site):
    create = ("token", "create", "--role", "reviewer", "--project")
    mistyped = cotton(*create, site.project[:-1], "tom")
    assert mistyped.exit_code == 0 and f"Did you mean {site.project}?" in mistyped.stderr
    rita = cotton(*create, site.project, "rita", "--locale", "de,da", "--expires", "2999-12-31", "--json")
    assert "no lines in da" in rita.stderr and len(rita.json["warnings"]) == 1
    assert await opens(site, bearer=rita.json["token"])
    assert cotton("token", "revoke", "olga").exit_code == 0

    used, unused = cotton("token", "list", "--json").json["tokens"]
    assert (used["name"], used["project"], used["locales"]) == ("rita", site.project, ["de", "da"])
    assert used["last_used_at"] and used["expires_at"].startswith("3000-01-01")
    assert (unused["name"], unused["last_used_at"], unused["expires_at"]) == ("tom", None, None)
    rows = cotton("token", "list", "--all", "--project", site.project).stdout.splitlines()[1:]
    assert [row.split()[:5] for row in rows] == [
        ["olga", "operator", "(all)", "(all)", "revoked"],
        ["rita", "reviewer", site.project, "de,da", "active"],
    ]


async def test_an_invited_reviewer_signs_in_and_out_and_is_revoked(site, sign_in):  # noqa: F811
    name = MARKUP[:60].strip()
    page = await sign_in("paula", Role.OPERATOR)
    await page.get_by_role("link", name="People").click()
    await page.get_by_label("Name").fill("olga")
    await page.get_by_label("German").check()
    await page.get_by_role("button", name="Invite").click()
    await expect(page.get_by_role("alert")).to_contain_text("'olga' exists")
    await page.get_by_label("Name").fill(name)
    await page.get_by_role("button", name="Invite").click()
    await expect(page.get_by_role("dialog")).to_contain_text(name)
    link = await page.get_by_label("Sign-in link").input_value()

    guest = await page.context.browser.new_page()
    await guest.goto(link)
    await expect(guest.locator(".who")).to_have_text(f"{name} reviewer: de")
    await expect(guest.get_by_role("link", name="People")).to_have_count(0)
    cookies, overview = await guest.context.cookies(), guest.url
    await guest.get_by_role("button", name="Sign out").click()
    await guest.wait_for_url("**/sign-in")
    await guest.context.add_cookies(cookies)
    assert (await guest.goto(overview)).status == 401
    await guest.goto(link)
    await guest.wait_for_url(overview)

    await page.get_by_role("button", name="Done").click()
    row = page.get_by_role("row").filter(has_text=name)
    await expect(row).to_contain_text("invited by paula")
    await expect(row.locator("time")).to_have_count(1)
    assert (await people(site))[name]["expires_at"]
    page.once("dialog", lambda question: question.accept())
    await row.get_by_role("button", name="Revoke").click()
    await expect(row).to_have_count(0)
    assert (await guest.reload()).status == 401
