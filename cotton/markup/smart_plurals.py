"""The forms of a plural in Unity's Smart Strings. They go by position, and by rules older than CLDR's."""

from collections.abc import Mapping
from typing import NamedTuple


class Forms(NamedTuple):
    # In order, each form's name and some numbers that choose it.
    numbers: Mapping[str, str]
    # Whether a form for zero, and before it one for negative numbers, may stand in front.
    takes_zero: bool = False


_SINGLE = Forms({"other": "0, 1, 2, 3"})
_ONE_OTHER = Forms({"one": "1", "other": "0, 2, 3, 4"}, takes_zero=True)
_RULES = {
    "az bm bo dz fa hu id ig ii ja jv ka km kn ko ms my sah sg th to vi wo yo zh": _SINGLE,
    "af bg bn ca da de el en eo es et eu fi fo fur fy gl gsw gu ha haw he is it kk ku lb lo ml mn mr nb "
    "ne nl nn no om or pa ps pt rm so sq sv sw ta te tk tr ur zu": _ONE_OTHER,
    "ak am ff fil fr hi kab ln mg nso ti wa": Forms({"one": "0, 1", "other": "2, 3, 4, 5"}),
    "ga kw se smn": Forms({"one": "1", "two": "2", "other": "0, 3, 4, 5"}),
    "be bs hr ru sr uk": Forms({"one": "1, 21", "few": "2, 3, 4, 22", "many": "0, 5, 6, 11"}),
    "cs sk": Forms({"one": "1", "few": "2, 3, 4", "other": "0, 5, 6, 22"}),
    "pl": Forms({"one": "1", "few": "2, 3, 4, 22", "many": "0, 5, 6, 21"}),
    "lt": Forms({"one": "1, 21", "few": "2, 3, 9, 22", "other": "0, 10, 11, 20"}),
    "lv": Forms({"zero": "0", "one": "1, 21", "other": "2, 3, 10, 11"}),
    "ro": Forms({"one": "1", "few": "0, 2, 3, 19", "other": "20, 21, 100"}),
    "sl": Forms({"one": "1, 101", "two": "2, 102", "few": "3, 4", "other": "0, 5, 6, 7"}),
    "mt": Forms({"one": "1", "few": "0, 2, 10", "many": "11, 19", "other": "20, 21"}),
    "ar": Forms({"zero": "0", "one": "1", "two": "2", "few": "3, 10", "many": "11, 99", "other": "100"}),
    "br cy": Forms({"zero": "0", "one": "1", "two": "2", "few": "3", "many": "6", "other": "4, 5, 7"}),
}  # fmt: skip
_BY_LANGUAGE = {language: forms for languages, forms in _RULES.items() for language in languages.split()}


def smart_forms(locale: str) -> Forms | None:
    """None for a language whose rule is not known."""
    return _BY_LANGUAGE.get(locale.split("-")[0])
