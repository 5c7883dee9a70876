from datetime import UTC, datetime

import pytest

from cotton.engine.access import doubts, parse_expiry
from cotton.engine.reviewing import Grant, Role
from cotton.errors import InputError

NOW = datetime(2030, 1, 1, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("12h", "2030-01-01 21:00"),
        (" 30 D ", "2030-01-31 09:00"),
        ("2w", "2030-01-15 09:00"),
        ("2030-01-01", "2030-01-02 00:00"),
    ],
)
def test_an_expiry_is_a_span_or_a_last_day(text, end):
    assert parse_expiry(text, NOW) == datetime.fromisoformat(f"{end}Z")


@pytest.mark.parametrize(
    "text", ["", "30", "3m", "-1d", "0d", "1/2/2031", "2029-12-31", "9999-12-31", "9" * 30 + "d"]
)
def test_an_unclear_or_past_expiry_is_refused(text):
    with pytest.raises(InputError, match="30d"):
        parse_expiry(text, NOW)


@pytest.mark.parametrize(
    ("project", "locales", "endings"),
    [
        (None, (), []),
        ("lantern", ("de", "pt-BR"), []),
        ("lantren", ("da",), ["Did you mean lantern?"]),
        ("LANTERN", (), ["Did you mean lantern?"]),
        ("sequel", (), ["The projects are: harbor, lantern."]),
        ("lantern", ("pt", "de", "da"), ["Did you mean pt-BR?", "The locales are: de, pt-BR."]),
    ],
)
def test_a_scope_that_matches_nothing_is_doubted(project, locales, endings):
    found = doubts(Grant("rita", Role.REVIEWER, project, locales), ["harbor", "lantern"], ["de", "pt-BR"])

    assert [warning.rpartition(". ")[2] for warning in found] == endings
