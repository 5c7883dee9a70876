"""The stand-in's default translation: the source letter for letter in the target's script."""

import re
from functools import lru_cache

LATIN = "ecdfighjoklmnpuqrstvawxyzb"
CYRILLIC = "абвгдежзиклмнопрстуфхцчшэя"
ALPHABETS = {
    **dict.fromkeys(("ru", "uk", "bg", "sr", "be", "kk", "mk"), CYRILLIC),
    **dict.fromkeys(("ar", "fa", "ur"), "ابتثجحخدذرزسشصضطظعغفقلمنهو"),
    "ja": "あいうえおかきくけこさしすせそたちつてとなにぬねのは",
    "zh": "天地人山水火木金土日月星光明大小上下左右中心手口目耳",
    "ko": "가나다라마바사아자차카타파하거너더러머버서어저처커터",
    "el": "αβγδεζηθικλμνξοπρστυφχψωάέ",
    "he": "אבגדהוזחטיכלמנסעפצקרשתאבגד",
    "th": "กขคงจฉชซญดตถทธนบปผพฟมยรลวส",
    "hi": "कखगघचछजझटठडढणतथदधनपफबभमयरल",
}
MARKUP = (
    r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|<[^<>]*>|\[[^\[\]]*\]|&#?\w+;|\\[A-Za-z]+(?=\[)|\\."
    r"|%(?:\(\w+\)|\d+\$)?[-+#0]*\d*(?:\.\d+)?l*[A-Za-z@]|[$@]\w+(?:\.\w+)*\|?|https?://\S+"
)


@lru_cache(maxsize=256)
def _pattern(terms):
    spelled = "|".join(map(re.escape, sorted(terms, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"({MARKUP})|((?i:{spelled}))|[^\W\d_]")


def _letter(letter, alphabet):
    swapped = alphabet[(ord(letter.lower()[0]) - ord("a")) % len(alphabet)]
    return swapped.upper() if letter.isupper() else swapped


def translate(line, task):
    """Keeps markup, digits and punctuation, follows the glossary and respects `max_length`."""
    alphabet = ALPHABETS.get(task["target_locale"].split("-")[0], LATIN)
    wording = {}
    for rule in task.get("glossary", ()):
        if "use" in rule or rule.get("keep"):
            for spelling in (rule["term"], *rule.get("also", ())):
                wording[spelling.lower()] = rule["use"][0] if "use" in rule else rule["term"]

    def swap(match, drop=0):
        if match[1] or match[2]:
            return match[1] or wording.get(match[2].lower(), match[2])
        return "" if match.start() >= len(match.string) - drop else _letter(match[0], alphabet)

    pattern = _pattern(tuple(wording))
    text = pattern.sub(swap, line["source"])
    original = line.get("original", "").lower()
    text = " ".join(
        [*{word: 0 for term, word in wording.items() if term in original and word not in text}, text]
    )
    drop = 0
    while len(text) > line.get("max_length", len(text)) and drop < len(line["source"]) - 1:
        drop += 1
        text = pattern.sub(lambda match, drop=drop: swap(match, drop), line["source"])
    return text
