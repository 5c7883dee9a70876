"""The manual's links lead somewhere, and the source files that it names exist."""

import re

import pytest

from tests.support.processes import ROOT

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
RECIPES = sorted((ROOT / "docs/engines").glob("*.md"))
SOURCE_FOLDERS = "activities|benchmarks|cli|cotton\\w*|db|docs|examples|review|stack|tests|workflows|\\.ci"
# These only look like source paths: a folder in COTTON_HOME, an example's output, and a name to choose.
NOT_SOURCE = re.compile(r"^stack/postgres$|/translations/|NAME")

each_page = pytest.mark.parametrize("page", [README, *PAGES, *RECIPES], ids=lambda page: page.stem)


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def links(page):
    return [link for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


@each_page
def test_the_source_paths_named_exist(page):
    text = page.read_text(encoding="utf-8")
    paths = re.findall(rf"(?<![\w/.-])(?:{SOURCE_FOLDERS})/[\w./-]*(?<!\.)", text)
    paths += [f"{name.replace('.', '/')}.py" for name in re.findall(r"python -m (\w+\.[\w.]+)", text)]
    assert [path for path in paths if not NOT_SOURCE.search(path) and not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES} <= set(links(README))


def test_the_engines_page_lists_every_recipe():
    listed = {link.partition("#")[0] for link in links(ROOT / "docs/engines/README.md")}
    assert {page.name for page in RECIPES} - {"README.md"} <= listed
