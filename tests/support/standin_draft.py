"""The stand-in's answers for a draft. They are as long as the briefs allow, and mean nothing."""

from tests.support import standin_text


def _words(count):
    return " ".join(["lorem"] * count)


def _terms(line):
    texts = {one: standin_text.translate(line, {"target_locale": one}) for one in line.get("locales", ())}
    translations = [{"locale": locale, "text": text} for locale, text in texts.items()]
    return {"category": "term", "note": _words(15), "translations": translations}


def _cast(line):
    own = [said for said in line["script"] if "by" not in said]
    heard = {said.get("to") or said.get("after", ""): said["n"] for said in own}
    addresses = [
        {"listener": listener, "locale": locale, "shown_by": [number], "value": "du"}
        for listener, number in list(heard.items())[:3]
        for locale in line["locales"]
    ]
    voice = {"shown_by": [said["n"] for said in own[:3]], "value": _words(20)}
    return {"gender": {"shown_by": [1], "value": "female"}, "voice": voice, "addresses": addresses}


def _synopsis(line):
    return {"summary": _words(line["most_words"])}


ANSWERS = {"draft_terms": _terms, "draft_cast": _cast, "draft_synopsis": _synopsis}
