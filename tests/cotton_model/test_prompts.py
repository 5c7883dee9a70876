import hashlib
from dataclasses import replace
from importlib.resources import files

import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.entries import Entry
from cotton.guidance.brief import Brief, Guide, Pair
from cotton.guidance.terms import Term
from cotton.markup import describe
from cotton_model.exchange import Neighbour, PromptLine
from tests.cotton_model.packs import LINES, asked, request
from tests.support import standin_rules, standin_text

TERMS = (
    Term("lantern", "de", ("Laterne",), note="an item", variants=("lamp", "glim")),
    Term("lantern", "de", ("Funzel",), "forbidden"),
    Term("Mira", kind="keep"),
)
ENTRY = Entry(
    "dock.2", "Mira, the lamp!", 2, "Odo", "Mira", "dock", "Shouted.", "night", max_length=30, max_lines=1
)
FULL = PromptLine(
    ENTRY,
    Brief(
        TERMS, earlier=Pair("A lamp!", "Lampe!"), memory=(Pair("a", "b"),), sent_back="He!", comment="Louder"
    ),
    candidate="Mira, die Funzel!",
    critique=("Funzel is forbidden.",),
    before=(Neighbour(Entry("dock.1", "It is dark.", speaker="Mira"), "Es ist dunkel.", approved=True),),
    after=(Entry("dock.3", "Here."),),
    reference={"fr": "Mira, la lampe !"},
)
SHARED = {
    "id": "1",
    "before": [
        {"speaker": "Mira", "source": "It is dark.", "translation": "Es ist dunkel.", "approved": True}
    ],
    "reference": {"fr": "Mira, la lampe !"},
    "key": "dock.2",
    "context": "night",
    "speaker": "Odo",
    "listener": "Mira",
    "source": "Mira, the lamp!",
    "note": "Shouted.",
    "max_length": 30,
    "max_lines": 1,
    "sent_back": "He!",
    "comment": "Louder",
    "after": [{"source": "Here."}],
}


def test_the_translator_gets_all_that_is_known():
    assert asked(lines=[FULL])["lines"] == [
        SHARED
        | {
            "earlier": {"source": "A lamp!", "translation": "Lampe!"},
            "memory": [{"source": "a", "translation": "b"}],
            "previous": "Mira, die Funzel!",
            "critique": ["Funzel is forbidden."],
        }
    ]


def test_the_judge_gets_the_situation_but_not_earlier_attempts():
    assert asked("judge", [FULL])["lines"] == [SHARED | {"translation": "Mira, die Funzel!"}]


@pytest.mark.parametrize("task", ["translate", "judge"])
def test_both_get_the_same_glossary_once(task):
    assert asked(task, [FULL, FULL])["glossary"] == [
        {"term": "lantern", "also": ["lamp"], "use": ["Laterne"], "note": "an item"},
        {"term": "lantern", "never": ["Funzel"]},
        {"term": "Mira", "keep": True},
    ]


def test_a_bare_line_costs_no_spare_byte():
    params = request(lines=[PromptLine(Entry('"夜"', '"夜"'))]).params
    assert params["messages"][0]["content"][0]["text"] == (
        '{"task":"translate","source_locale":"en-US","target_locale":"de",'
        '"lines":[{"id":"1","source":"\\"夜\\""}]}'
    )


@pytest.mark.parametrize(
    ("entry", "sent"),
    [
        (Entry("menu\x04Open", "Open", context="menu"), False),
        (Entry("%d cat[few]", "%d cats", plural="few", sibling="%d cat"), False),
        (Entry("name_female", "name"), True),
    ],
)
def test_a_key_is_sent_unless_it_only_repeats_the_line(entry, sent):
    assert ("key" in asked(lines=[PromptLine(entry)])["lines"][0]) == sent


def test_a_scene_is_named_once_if_the_pack_shares_it():
    assert asked(lines=[FULL, FULL])["scene"] == "dock"
    mixed = asked(lines=[FULL, PromptLine(replace(ENTRY, scene="inn"))])
    assert "scene" not in mixed and [line["scene"] for line in mixed["lines"]] == ["dock", "inn"]


@pytest.mark.parametrize("task", ["translate", "judge"])
def test_the_line_that_starts_a_scene_or_file_says_so(task):
    places = ["a:dock", "a:dock", "a:", "a:inn", "b:inn", "c:", "c:"]
    lines = [
        PromptLine(
            Entry(str(n), "Hi", scene=place[2:]), file=place[0], synopsis="Odo lies." * ("inn" in place)
        )
        for n, place in enumerate(places)
    ]
    sent = asked(task, lines)["lines"]
    assert [{k: v for k, v in line.items() if k in ("file", "scene", "synopsis")} for line in sent] == [
        {"file": "a", "scene": "dock"},
        {},
        {"scene": ""},
        {"scene": "inn", "synopsis": "Odo lies."},
        {"file": "b", "scene": "inn"},
        {"file": "c"},
        {},
    ]
    assert asked(task, lines[3:4])["synopsis"] == "Odo lies."


def test_a_long_note_and_a_remembered_pair_are_shown_once():
    note = "Shown on the chest in the cellar, after the fight with the rats."
    brief = Brief(memory=(Pair("a", "b"), Pair("It is dark.", "Es ist dunkel.")))
    lines = [
        PromptLine(Entry(key, "Hi", note=note, context="chest"), brief, before=FULL.before) for key in "xy"
    ]
    first, second = asked(lines=lines)["lines"]
    assert (first["note"], first["memory"]) == (note, [{"source": "a", "translation": "b"}])
    assert second == {"id": "2", "key": "y", "context": "chest", "source": "Hi", "note_as": "1"}


def test_a_terms_note_is_shown_once():
    terms = (
        Term("lamp", "de", ("Laterne",), note="an item"),
        Term("lamp", "de", ("Funzel",), "forbidden", "an item"),
    )
    assert [rule.get("note") for rule in asked(lines=[PromptLine(ENTRY, Brief(terms))])["glossary"]] == [
        "an item",
        None,
    ]


def test_the_cast_names_its_columns_once():
    cast = ({"speaker": "Odo", "gender": "male"}, {"speaker": "Odo", "listener": "Mira", "address": "du"})
    assert request(guide=Guide(cast=cast)).params["system"][0]["text"].splitlines()[-3:] == [
        '["speaker","address","gender","listener"]',
        '["Odo","","male"]',
        '["Odo","du","","Mira"]',
    ]


def test_a_neighbour_is_shown_once():
    between = Entry("gap", "Between.")
    first, second = replace(LINES[0], after=(between,)), replace(LINES[1], before=(LINES[0].entry, between))
    lines = asked(lines=[first, second])["lines"]
    assert lines[0]["after"] == [{"source": "Between."}] and "before" not in lines[1]


def test_a_plural_comes_with_the_target_locales_numbers():
    form = PromptLine(Entry("cats", "%d cats", plural="few", sibling="%d cat"))
    line = asked(lines=[form], target_locale="pl")["lines"][0]
    assert (line["plural"], line["numbers"], line["other_form"]) == ("few", "2, 3, 4, 22", "%d cat")
    inline = PromptLine(Entry("cats", "{n, plural, one {# cat} other {# cats}}"))
    assert asked(lines=[inline], target_locale="ru-RU")["plural_forms"].keys() == {
        "one",
        "few",
        "many",
        "other",
    }


def test_a_pivot_is_translated_and_the_original_is_judged():
    brief = Brief((Term("灯", "de", ("Laterne",)),), (Term("灯", "en-US", ("lantern",)),))
    line = PromptLine(Entry("k", "灯を！"), brief, pivot="The lantern!", candidate="Die Laterne!")
    question = asked(lines=[line])
    assert (question["lines"][0]["source"], question["lines"][0]["original"]) == ("The lantern!", "灯を！")
    assert question["glossary"] == [{"term": "灯", "in_source": ["lantern"], "use": ["Laterne"]}]
    assert asked("judge", [line])["lines"][0]["source"] == "灯を！"


@pytest.mark.parametrize("task", ["translate", "judge"])
def test_the_prefix_holds_what_is_stable_and_nothing_else(task):
    guide = Guide("Use du among friends.", ({"name": "Odo", "voice": "gruff"},), "A smuggler comes home.")
    built = request(task, guide=guide, patterns=(r"#\d+",))
    (system,) = built.params["system"]
    assert all(
        part in system["text"] for part in (guide.style, guide.synopsis, "gruff", describe("braces"), r"#\d+")
    )
    assert built.prefix == request(task, [FULL], guide=guide, patterns=(r"#\d+",), bad_replies=1).prefix
    changes = [{}, {"guide": guide}, {"effort": "high"}, {"model": "other"}, {"markup": "printf"}]
    assert len({request(task, **change).prefix for change in changes}) == len(changes)


@pytest.mark.parametrize("task", ["translate", "judge"])
def test_the_smallest_prefix_is_large_enough_to_be_cached(task):
    assert standin_rules.tokens(request(task, markup="plain").params["system"][0]["text"]) > 512


@pytest.mark.parametrize("task", ["translate", "judge"])
@pytest.mark.parametrize("model", ["claude-sonnet-5-5", "claude-haiku-4-5-20251001"])
def test_the_api_has_no_objection(task, model):
    params = request(task, model=model, effort="max", bad_replies=9).params
    assert standin_rules.objection(params) is None
    assert ("effort" in params["output_config"]) == ("haiku" not in model)


def test_a_bad_reply_doubles_the_room():
    assert request(bad_replies=2).params["max_tokens"] == 4 * request().max_output_tokens


@pytest.mark.parametrize(
    ("task", "version", "digest"),
    [("translate", "translate-3", "58eb0e5d"), ("judge", "judge-4", "8a155503")],
)
def test_a_changed_brief_gets_a_new_version(task, version, digest):
    text = files("cotton_model").joinpath("tasks", f"{task}.md").read_text("utf-8")
    stored = request(task, verdict="full").prompt_version
    assert (stored, hashlib.sha256(text.encode()).hexdigest()[:8]) == (version, digest)


@pytest.mark.parametrize("locale", ["de", "ja", "ru", "zh-Hans", "ko", "ar", "pl"])
def test_the_stand_ins_default_text_passes_the_checks(locale):
    source = "Mira, take <b>{count}</b> lanterns to the %s ferry before 9."
    terms = (
        Term("lantern", locale, (standin_text.translate({"source": "torch"}, {"target_locale": locale}),)),
    )
    line = PromptLine(Entry("k", source), Brief((*terms, Term("Mira", kind="keep"))))
    question = asked(lines=[line], target_locale=locale)
    text = standin_text.translate(question["lines"][0], question)
    subject = Subject(source, text, "en-US", locale, "braces+printf+unity", terms=line.brief.terms)
    assert check_line(subject) == []
