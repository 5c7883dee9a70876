"""The checks on language: length, repetition, language, characters and address."""

import pytest

from cotton.checks import check_across, check_line, language
from cotton.checks.address import address_of
from cotton.checks.findings import Subject, Translated
from cotton.guidance.cast import Cast, CastEntry
from cotton.guidance.terms import Term
from cotton.markup import infer

KEY = "The miller hid the key under the old bridge. Bring it to me before sunset."
SCHLUESSEL = "Der Müller hat den Schlüssel unter der alten Brücke versteckt. Bring ihn mir vor dem Abend."
SLEUTEL = "De molenaar heeft de sleutel onder de oude brug verstopt. Breng hem voor zonsondergang."
KLYUCH = "Мельник спрятал ключ под старым мостом. Принеси его мне до заката."
YAOSHI = "磨坊主把钥匙藏在旧桥下面了。日落之前把它带给我。"


def found(source, text, locales, **more):
    source_locale, _, locale = locales.rpartition(">")
    findings = check_line(Subject(source, text, source_locale or "en", locale, infer([source]), **more))
    return [finding.check + "!" * (finding.severity == "error") for finding in findings]


@pytest.mark.parametrize(
    ("source", "text", "locales"),
    [
        (KEY, SCHLUESSEL, "de"),
        (KEY, SLEUTEL, "nl-BE"),
        (KEY, KLYUCH, "ru"),
        (KEY, YAOSHI, "zh-Hans"),
        (YAOSHI, SCHLUESSEL, "zh-Hans>de"),
        (KEY, "Tukang giling menyembunyikan kunci di bawah jembatan tua. Bawakan sebelum senja.", "id"),
        (KEY, "Mlinar je sakrio ključ ispod starog mosta. Donesi mi ga pre zalaska sunca.", "sr"),
        (KEY, "O muiñeiro agochou a chave baixo a ponte vella. Tráema antes do solpor.", "gl"),
        ("I beg your pardon?", "Was?", "de"),
        ("HP", "Lebenspunkte", "de"),
        ("{name_of_the_first_companion}, you must run!", "{name_of_the_first_companion}, lauf!", "de"),
        ("Play The Legend of the Broken Sword", "Spiele The Legend of the Broken Sword", "de"),
        ("Ha ha ha ha ha!", "哈哈哈哈哈哈！", "zh-Hans"),
        ("He is looking.", "他看着你。", "zh-HK"),
        ("Learn the national dance.", "国の踊りを学ぶ。", "ja"),
        ("知らない ¯\\_(ツ)_/¯", "不知道 ¯\\_(ツ)_/¯", "ja>zh-Hans"),
        ("ジョン・スミスだ", "是约翰・史密斯", "ja>zh-Hans"),
        ("“Big”, he said.", "„Groß“, sagte er…", "de"),
        ("“Summer”", "«\xa0Été\xa0»", "fr"),
        ("“SISTER”", "“IRMÃ”", "pt"),
        ("Family", "Сім’я і Рік", "uk"),
        ("It shows TÃ¼r.", "Da steht TÃ¼r.", "de"),
        ("I want to", "می\u200cخواهم", "fa"),
        ("Hello!", "שלום!\u200f", "he"),
        ("Go home", "กลับ\u200bบ้าน", "th"),
        ("Advanced settings", "高度な\u200b設定", "ja"),
        ("A cook", "Ein 👨\u200d🍳 Koch", "de"),
        ("The\u200b end", "Das\u200b Ende", "de"),
    ],
)  # fmt: skip
def test_a_good_text_draws_nothing(source, text, locales):
    assert found(source, text, locales) == []


@pytest.mark.parametrize(
    ("source", "text", "locales", "expected"),
    [
        (KEY, SCHLUESSEL[:42], "de", "length_ratio"),
        (KEY, YAOSHI[:8], "zh-Hans", "length_ratio"),
        (YAOSHI, "The miller hid the key.", "zh-Hans>en", "length_ratio"),
        ("Bring the key.", SCHLUESSEL, "de", "length_ratio"),
        ("It is so cold!", "好冷" * 30, "zh-Hans", "repetition!"),
        ("It is so cold!", "Es ist" + " so kalt," * 6, "de", "repetition"),
        ("Ah!", "A" + "a" * 60 + "h!", "de", "repetition"),
        ("Hahahahaha!", "Ho" + "ho" * 40 + "!", "de", "repetition"),
        (KEY, SLEUTEL, "de", "wrong_language"),
        (KEY, "The miller has hidden the key below the bridge, so get it by dark.", "fr", "wrong_language"),
        (KEY, KLYUCH, "uk", "wrong_language"),
        (KEY, KEY, "de", "copied"),
        ("This gate is shut.", "这扇门打不开。", "zh-TW", "han_forms"),
        ("This gate is shut.", "這扇門打不開。", "zh-CN", "han_forms"),
        ("This gate is shut.", "この门は開かない。", "ja", "han_forms"),
        ("逃げてっ！", "快点逃跑っ！", "ja>zh-Hans", "left_behind"),
        ("スライムがいるぞ。", "There is a スライム here.", "ja>en", "left_behind"),
        ("田中が来た。", "Mr 田中 has come.", "ja>en", "left_behind"),
        ("スライムが井戸の底にいる。", "우물 바닥에 スライム 한 마리가 있다.", "ja>ko", "left_behind"),
        ("The door", "Die TÃ¼r", "de", "mojibake!"),
        ("It is", "C’est".encode().decode("cp1252"), "fr", "mojibake!"),
        ("The door", "Die Tür".encode().decode("mac_roman"), "de", "mojibake!"),
        ("Yellow", "Żółty".encode().decode("cp1250"), "pl", "mojibake!"),
        ("Hello", "Привет".encode().decode("cp1251"), "ru", "mojibake!"),
        ("Good day to you", "こんにちは".encode().decode("cp932", "ignore"), "ja", "mojibake"),
        ("The end", "Das \u200b\u200bEnde", "de", "invisible"),
        ("Advanced settings", "高度な\u200b\u200b設定", "ja", "invisible"),
        ("The end", "Das \u202eEnde", "de", "invisible"),
        ("The end", "Das En\u200dde", "de", "invisible"),
        ("The end", "النهاية\ufeff", "ar", "invisible"),
    ],
)  # fmt: skip
def test_a_fault_draws_one_finding(source, text, locales, expected):
    assert found(source, text, locales) == [expected]


def test_a_limit_excuses_brevity_and_the_glossary_its_own_spelling():
    assert found(KEY, "Hol den Schlüssel unter der Brücke.", "de") == ["length_ratio"]
    assert found(KEY, "Hol den Schlüssel unter der Brücke.", "de", max_length=36) == []
    kept = (Term("スライム", "", (), "keep"),)
    assert found("井戸の底にスライムがいる", "井底下好像有一只スライム", "ja>zh-Hans", terms=kept) == []


def test_without_the_detector_the_other_checks_still_run(monkeypatch):
    monkeypatch.setattr(language, "detector", lambda: None)
    monkeypatch.setattr(language, "_code", language._code.__wrapped__)
    assert found(KEY, SLEUTEL + "\u200b", "de") == ["invisible"]
    [said] = language.not_run(["ja", "fr", "de"])
    assert "does not run for de, fr. Its detector is not installed" in said


def test_a_locale_that_the_detector_does_not_know_is_named():
    assert language.not_run(["de", "ja", "ru", "pt-BR"]) == []
    [said] = language.not_run(["de", "gl"])
    assert "does not run for gl. Its detector does not know" in said


def flagged(check, lines):
    return [index for index, finding in check_across(lines) if finding.check == check]


def talk(locale, *texts, listener="Ilse", address="", source="Line"):
    return [
        Translated(f"k{n}", f"{source} {n}", text, locale, "", "Bram", listener, "", address)
        for n, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (talk("de", "Können Sie gehen?", "Hast du es?", "Ich sehe dich.", "Sie kommen."), [0]),
        (talk("de", "Hast du es?", "Er ruft: „Sie kommen!“", "Gut. Ihre Mutter ist da."), []),
        (talk("de", "Hast du es?", "Dein Hut.", "Sie sehen müde aus.", source="You look tired"), [2]),
        (talk("fr", "Vous venez ?", "Votre épée.", "Je t’attends.", "Quel ton !"), [2]),
        (talk("fr", "Tu viens ?", "Au rendez-vous."), []),
        (talk("ru", "Ты идёшь?", "Твой меч.", "Я жду вас."), [2]),
        (talk("zh-Hans", "您好", "您请", "你走吧", "你们走吧"), [2]),
        # With no listener it takes a clear habit, and a plural is no fault.
        (talk("de", "Hast du es?", "Dein Hut.", "Kommen Sie!", listener=""), []),
        (talk("de", *["Hast du es?"] * 4, "Kommen Sie!", listener=""), [4]),
        (talk("fr", *["Tu viens ?"] * 4, "Vous venez ?", listener=""), []),
        (talk("de", "Kommst du?", listener="Odo") + talk("de", "Kommen Sie?"), []),
        # The sheet outweighs any number of lines.
        (talk("de", "Hast du es?", "Dein Hut.", "Kommen Sie!", address="Sie"), [0, 1]),
        (talk("de-AT", "Hast du es?", "Kommen Sie!", address="Informal"), [1]),
        (talk("fr", "Tu viens ?", "Vous venez ?", address="vous (polite)"), [0]),
        (talk("de", "Hast du es?", address="Sie at first, du later"), []),
        (talk("ja", "マレンさん、来て", "マレンおばさん！", "マレンは？", address="マレンおばさん"), [0]),
    ],
)
def test_the_odd_form_of_address_is_found(lines, expected):
    assert flagged("address", lines) == expected


def test_the_sheet_gives_a_line_its_address_only_when_it_is_sure():
    cast = Cast(
        [
            CastEntry("Bram", locale="de", address="Sie"),
            CastEntry("Bram", listener="Ilse", locale="de", address="du"),
            CastEntry("Odo", listener="Ilse", locale="de", address="du"),
            CastEntry("Pip", address="informal"),
        ]
    )
    pairs = [("bram", "ILSE"), ("Bram", "Odo"), ("Bram", ""), ("Odo", ""), ("Pip", ""), ("Ilse", "Bram")]
    assert [address_of(cast, *pair, "de") for pair in pairs] == ["du", "Sie", "", "", "informal", ""]


@pytest.mark.parametrize(
    ("sources", "text", "expected"),
    [
        (("The wolf sleeps by the fire.", "Your shield cracks.", "Run!"), "Der Wolf schläft.", [1, 2]),
        (("You found {n} gold coin.", "You found {n} gold coins."), "金貨を{n}枚見つけた。", []),
        (("That is quite all right.", "Yes, of course you may."), "Klar.", []),
    ],
)
def test_only_unrelated_sentences_may_not_share_a_text(sources, text, expected):
    lines = [Translated(f"k{n}", source, text, "de") for n, source in enumerate(sources)]
    assert flagged("same_text", lines) == expected
