import pytest

from cotton.engine.settings import Rubric
from cotton.engine.verdict import GATES, Citation, Report, critique


@pytest.mark.parametrize(("severity", "named"), [("major", ["voice"]), ("minor", ["accuracy", "voice"])])
def test_a_low_score_is_named_unless_a_major_finding_explains_it(severity, named):
    finding = Citation("Tor", "It is a door.", "accuracy", severity)
    report = Report(dict.fromkeys(GATES, True), {"accuracy": 6, "fluency": 9, "voice": 6}, (finding,))
    first, *scores = critique((), report, Rubric())
    assert "It is a door." in first
    assert scores == [f"The reviewer gave {name} 6 of 10." for name in named]
