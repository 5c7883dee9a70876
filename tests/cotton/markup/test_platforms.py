import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.markup.inference import infer


@pytest.mark.parametrize(
    ("hint", "source", "right", "wrong"),
    [
        ("paradox", "$TOWN|Y$ pays", "$TOWN|Y$ zahlt", "$STADT|Y$ zahlt"),
        ("paradox", "Call $TARGET", "Ruf $TARGET", "Ruf $ZIEL"),
        ("paradox", "[Root.GetName] pays", "[Root.GetName] zahlt", "[Root.HolName] zahlt"),
        ("paradox", "Pay §Ynow§!", "Zahl §Yjetzt§!", "Zahl §Yjetzt"),
        ("paradox", "Pay #P now#!", "Zahl #P jetzt#!", "Zahl #Pjetzt#!"),
        ("paradox", "Pay 5% of £gold£", "Zahl 5 % von £gold£", "Zahl 5 % von £Gold£"),
        (
            "android",
            "To <xliff:g>Ely</xliff:g>",
            "Nach <xliff:g>Ely</xliff:g>",
            "Nach <xliff:g>Eli</xliff:g>",
        ),
        ("apple", "%@ has %#@oars@", "%@ hat %#@oars@", "%@ hat %#@Ruder@"),
        ("apple", "Row to %@", "Rudere nach %@", "Rudere dorthin"),
    ],
)
def test_a_platforms_markup_must_survive(hint, source, right, wrong):
    def errors(text):
        findings = check_line(Subject(source, text, "en", "de", infer([source], hint)))
        return [one for one in findings if one.severity == "error"]

    assert errors(right) == []
    assert errors(wrong)
