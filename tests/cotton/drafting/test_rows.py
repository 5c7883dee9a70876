import pytest

from cotton.drafting import sheets
from cotton.drafting.answers import CastAnswer, TermAnswer
from cotton.drafting.known import Known
from cotton.drafting.plan import plan_draft
from cotton.drafting.rows import Answers, CastRow, Evidence, TermRow, with_answers
from cotton.drafting.scenes import find_scenes, scene_text
from cotton.entries import Entry
from cotton.guidance.cast import CastEntry, read_cast
from cotton.guidance.glossary import read_glossary
from cotton.guidance.synopsis import Synopsis
from cotton.guidance.terms import Term
from tests.support.drafting import ferry, script, table

NOTHING = {"value": "", "shown_by": []}


def term(category="place", **texts):
    translations = [{"locale": locale, "text": text} for locale, text in texts.items()]
    return TermAnswer(category=category, note="A town", translations=translations)


def test_the_games_own_translation_beats_the_models_and_ordinary_words_are_dropped():
    answers = {"saltmere": term(de="Salzsee", JA="ソルトミア", fr="Selmer"), "ferry": term("ordinary")}
    draft = with_answers(plan_draft(ferry(("de", "ja")), Known()), Answers(answers))
    rows = {row.term: row for row in draft.terms}
    assert (rows["Saltmere"].translations, rows["Saltmere"].settled) == (
        {"de": "Salzmoor", "ja": "ソルトミア"},
        ("de",),
    )
    assert "ferry" not in rows
    assert {"Drowned Bell", "tide lantern", "Odo", "script.csv > dock"} <= set(draft.unanswered)
    assert {"ferry", "Saltmere"}.isdisjoint(draft.unanswered)


def maren(**claims):
    """She is shown a1 and a3, which are hers, and then a2 and b1, which are about her."""
    answer = CastAnswer(**{"gender": NOTHING, "voice": NOTHING, "addresses": []} | claims)
    return with_answers(plan_draft(ferry(), Known()), Answers(speakers={"maren": answer})).cast


@pytest.mark.parametrize(
    ("claim", "value", "shown_by", "keys"),
    [
        ("gender", "female", [4, 3], ["b1", "a2"]),
        ("gender", "female", [], []),
        ("gender", "female", [0, -1, 99], []),
        ("gender", "unknown", [4], []),
        ("voice", "Curt.", [1], ["a1"]),
        ("voice", "Curt.", [4], []),
    ],
)
def test_a_claim_stands_only_with_the_lines_that_show_it(claim, value, shown_by, keys):
    [row] = maren(**{claim: {"value": value, "shown_by": shown_by}})
    assert [one.key for one in row.evidence] == keys
    assert getattr(row.entry, claim) == (value if keys else "")


def test_an_address_needs_a_listener_of_the_script_and_a_wanted_locale():
    pairs = [("PIP", "de"), ("Nobody", "de"), ("Odo", "fr")]
    addresses = [{"listener": who, "locale": locale, "value": "du", "shown_by": [2]} for who, locale in pairs]
    assert [row.entry for row in maren(addresses=addresses)[1:]] == [
        CastEntry("Maren", listener="Pip", locale="de", address="du")
    ]


def test_what_people_have_written_is_not_proposed():
    known = Known(
        [
            Term("saltmere", kind="keep"),
            Term("Ferries", "de", ("Fähre",)),
            Term("Inn", "", ("x",), variants=("Drowned Bell",)),
        ],
        [CastEntry("MAREN", "female")],
        [Synopsis("A ferry.", {"dock": "They leave."})],
    )
    plan = plan_draft(ferry(("de-AT", "ja")), known)
    open_terms = {one.candidate.term: one.locales for one in plan.terms}
    assert (open_terms["ferry"], open_terms.keys() & {"Saltmere", "Drowned Bell"}) == (("ja",), set())
    assert [one.speaker.name for one in plan.speakers] == ["Pip", "Odo"]
    assert (plan.game, [scene.name for scene in plan.scenes]) == (False, ["inn"])


def test_a_huge_scene_is_read_in_passages_from_start_to_end():
    found = script(*(Entry(f"k{n}", f"This is line {n}.", speaker="Odo") for n in range(3000)))
    text = scene_text(find_scenes(found)[0], found)
    assert text.startswith("Odo: This is line 0.\nOdo: This is line 1.\nOdo: This is line 2.\n…\n")
    assert text.endswith("line 2999.")
    assert len(text) < 9000


def test_the_sheets_hold_no_formula_and_read_back_as_their_rows():
    row = TermRow(
        "Saltmere", {"de": "=Salz", "id": "Garam"}, 3, '=HYPERLINK("x")', "place", "@town, by the sea"
    )
    glossary = sheets.glossary_csv([row], ["de", "id"])
    assert read_glossary(glossary, "glossary.draft.csv", encoding="cp1252") == row.rules()

    entry = CastEntry("+Pip", listener="Maren", locale="ja", address="-さん")
    cast = sheets.cast_csv([CastRow(entry, 2, (Evidence("address", "a.csv", "a2", "Aunt Maren?"),))])
    assert read_cast(cast, "cast.draft.csv") == [entry]
    assert table(cast.decode())[0]["draft: evidence"] == "address: Aunt Maren? (a.csv, a2)"

    cells = [cell for data in (glossary, cast) for one in table(data.decode()) for cell in one.values()]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
