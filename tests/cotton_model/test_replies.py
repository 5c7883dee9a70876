import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cotton.engine.verdict import Citation
from cotton_model.exchange import Failure, Reply, Usage
from cotton_model.replies import read_message
from tests.support.standin import PASSING

USAGE = {"input_tokens": 1, "output_tokens": 2}
FINDING = {"quote": "du", "explanation": "Use Sie.", "category": "voice", "severity": "major"}
JUDGED = {"findings": [], **PASSING, "id": "1"}


def read(items, task="translate", lines=2, wrap="{}"):
    content = [{"type": "text", "text": wrap.format(json.dumps({"lines": items}))}]
    return read_message({"usage": USAGE, "stop_reason": "end_turn", "content": content}, task, lines)


@pytest.mark.parametrize("bad", ["a\0b", "a\ud83d", None, 7, ["a"]])
def test_a_translation_that_cannot_be_stored_is_left_out(bad):
    assert read([{"translation": bad, "id": "1"}, {"translation": "😀", "id": "2"}]).translations == {1: "😀"}


def test_lines_renumbered_from_zero_land_nothing():
    assert read([{"translation": "a", "id": "0"}, {"translation": "b", "id": "1"}]).stop == "unusable"


def test_a_server_that_ignores_the_schema_is_understood():
    assert read([{"translation": "`a`", "id": 2}], wrap="```json\n{}\n```\n").translations == {1: "`a`"}


@pytest.mark.parametrize(
    "change",
    [
        {"gates": {"glossary": True, "meaning": True}},
        {"gates": PASSING["gates"] | {"meaning": "true"}},
        {"scores": {"accuracy": 9}},
        *({"scores": PASSING["scores"] | {"voice": bad}} for bad in (11, -1, "9", True, float("nan"))),
        {"findings": None},
        {"findings": [FINDING | {"severity": "fatal"}]},
        {"findings": [FINDING | {"quote": "\0"}]},
    ],
)
def test_an_incomplete_judgment_is_left_out(change):
    assert list(read([JUDGED | change, JUDGED | {"id": "2"}], "judge").reports) == [1]


def test_a_finding_is_read_in_any_letter_case():
    report = read([JUDGED | {"findings": [FINDING | {"severity": "Critical"}]}], "judge").reports[0]
    assert report.findings == (Citation("du", "Use Sie.", "voice", "critical"),)


def test_cache_writes_are_counted_with_or_without_their_breakdown():
    def usage(**fields):
        return read_message({"usage": USAGE | fields}, "judge", 1).usage

    assert usage(cache_creation_input_tokens=9, cache_read_input_tokens=None) == Usage(1, 2, 9, 0, 0)
    breakdown = {"ephemeral_5m_input_tokens": 4, "ephemeral_1h_input_tokens": 5}
    assert usage(cache_creation_input_tokens=9, cache_creation=breakdown) == Usage(1, 2, 4, 5, 0)


NAMES = st.sampled_from(["id", "translation", "gates", "scores", "findings", "usage", "type", "text"])
ANYTHING = st.recursive(
    st.sampled_from([None, True, 1, -1.5, "1", "text", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(ANYTHING, st.sampled_from(["translate", "judge"]))
def test_no_json_makes_reading_raise(value, task):
    assert isinstance(read_message(value, task, 2), Failure)
    assert isinstance(
        read_message({"usage": USAGE, "stop_reason": "end_turn", "content": value}, task, 2), Reply
    )
    assert isinstance(read(value, task), Reply)
