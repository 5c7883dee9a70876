"""No error in a page names a command-line flag."""

import pytest

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import read_source
from cotton.engine.advice import advise
from cotton.errors import InputError
from review.remedies import explain, reworded


@pytest.mark.parametrize(
    ("name", "data", "options", "remedy"),
    [
        ("a.csv", b"Nr,Zeile\n1,Hi\n", {}, "choose the columns"),
        ("a.csv", b"Nr,Zeile\n1,Hi\n", {"columns": {"key": "x"}}, "Choose the columns again"),
        ("a.csv", b"key,text,text\n1,a,b\n", {}, "choose the columns"),
        ("a.csv", b"key,en,fr\n1,a,b\n", {"source_locale": "ja"}, "Correct the source locale"),
        ("a.csv", "key,text\n1,Café\n".encode("cp1252"), {}, "choose its encoding"),
        ("a.csv", "key,text\n1,Hi\n".encode("utf-16-le"), {}, "choose that encoding"),
        ("a.csv", b"key,text\n1,Hi\n", {"source_locale": "de"}, "choose another source locale"),
        (
            "a.csv",
            "key,text\n1,こんにちは、みなさん。きょうはいいてんきですね。\n".encode(),
            {},
            "such as ja",
        ),
    ],
)
def test_a_remedy_names_the_pages_own_control(name, data, options, remedy):
    with pytest.raises(InputError) as refusal:
        read_source(data, name, FileOptions(**options), ["de"])
    assert "--" in str(refusal.value)
    assert remedy in explain(refusal.value) and "--" not in explain(refusal.value)


def test_an_unforeseen_flag_goes_with_its_sentence_and_the_users_text_stays():
    error = InputError("the key '--x' is odd", "Rename a.csv. Or pass --new 1.5 instead. Then try again.")
    assert explain(error) == "the key '--x' is odd. Rename a.csv. Then try again."
    assert "--" not in reworded(advise("paused", "waiting", advise("paused", "budget", None)))
