"""Plurals as Unity and Unreal choose their forms, where that is not as CLDR does."""

import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject

SMART = "{n:plural:a coin|{} coins}"
WITH_ZERO = "{n:plural:no coins|a coin|{} coins}"
UNREAL = "{N} {N}|plural(one=coin,other=coins)"
PLACE = "{N}{N}|ordinal(one=st,two=nd,few=rd,other=th) place"


@pytest.mark.parametrize(
    ("source", "locale", "translation", "severity"),
    [
        (SMART, "he", "{n:plural:מטבע אחד|{} מטבעות}", None),
        (SMART, "es", "{n:plural:una moneda|{} monedas}", None),
        (SMART, "es", "{n:plural:una moneda|{} de monedas|{} monedas}", "error"),
        (SMART, "it", "{n:plural:nessuna moneta|una moneta|{} monete}", "warning"),
        (SMART, "de", "{n:plural:keine Münze|eine Münze|{} Münzen}", None),
        (WITH_ZERO, "pt-BR", "{n:plural:nenhuma moeda|uma moeda|{} moedas}", None),
        (SMART, "fr", "{n:plural:{} pièce|{} pièces}", None),
        (SMART, "fr", "{n:plural:{} pièce|{} de pièces|{} pièces}", "error"),
        (WITH_ZERO, "fr", "{n:plural:aucune pièce|une pièce|{} pièces}", "error"),
        (SMART, "hu", "{n} érme", None),
        (SMART, "hu", "{n:plural:{} érme|{} érme}", None),
        (SMART, "hu", "{n:plural:egy érme|{} érme}", "error"),
        (SMART, "ja", "{n:plural:コイン{}枚}", "warning"),
        (SMART, "ru", "{n:plural:{} монета|{} монеты|{} монет|{} монеты}", None),
        (SMART, "ru", "{n:plural:монета|{} монеты|{} монет}", "error"),
        (SMART, "cs", "{n:plural:mince|{} mince|{} mincí}", None),
        (SMART, "cs", "{n:plural:mince|{} mince|{} mince|{} mincí}", "error"),
        (UNREAL, "ja", "コイン{N}{N}|plural(other=枚)", "error"),
        (UNREAL, "ja", "コイン{N}枚", None),
        (PLACE, "de", "{N}{N}|ordinal(other=.) Platz", "error"),
        (PLACE, "de", "{N}. Platz", None),
        (UNREAL, "cs", "{N} {N}|plural(one=mince,few=mince,other=mincí)", "error"),
        (UNREAL, "cs", "{N} {N}|plural(one=mince,few=mince,many=mince,other=mincí)", None),
        (UNREAL, "fr", "{N} {N}|plural(one=pièce,other=pièces)", None),
        (UNREAL, "fr", "{N} {N}|plural(one=pièce,many=de pièces,other=pièces)", None),
    ],
)
def test_forms(source, locale, translation, severity):
    markup = "smart" if ":plural:" in source else "unreal"
    found = check_line(Subject(source, translation, "en-US", locale, markup))
    severities = sorted(str(one.severity) for one in found if one.check in ("plurals", "placeholders"))
    assert next(iter(severities), None) == severity
