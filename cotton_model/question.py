"""The JSON object that carries a pack's lines. Every byte is paid for, so what says nothing is left out."""

import re
from collections.abc import Iterable, Iterator, Sequence

from cotton.entries import Entry
from cotton.guidance.terms import Term
from cotton.locales import plural_examples
from cotton.markup.smart_plurals import smart_forms
from cotton_model.exchange import Neighbour, Prompt, PromptLine
from cotton_model.tasks import TASKS
from cotton_model.tasks.fields import Fields, known

# A plural inside a line, as ICU, Yarn, Unreal, Smart Strings and Fluent write it.
_INLINE_PLURAL = re.compile(r"[,\[|:] ?plural\b|:p:|\*\[other\]")
# A shorter text costs about as much as a pointer to it.
_WORTH_A_POINTER = 40


def question(prompt: Prompt) -> Fields:
    headings = list(_headings(prompt.lines))
    # A request of one scene names it at the top.
    whole = headings.pop(0) if headings and not any(headings[1:]) else None
    has_plural = any(_INLINE_PLURAL.search(line.entry.text) for line in prompt.lines)
    shared = {
        **(whole or {}),
        "glossary": _glossary(prompt),
        "plural_forms": _inline_forms(prompt) if has_plural else None,
    }
    return {
        "task": prompt.task,
        "source_locale": prompt.source_locale,
        "target_locale": prompt.target_locale,
        **known(shared),
        "lines": list(_once(_lines(prompt, headings if whole is None else [{}, *headings]))),
    }


def _headings(lines: Sequence[PromptLine]) -> Iterator[Fields]:
    """For each line, what says that a file or scene starts with it."""
    several_files = len({line.file for line in lines}) > 1
    file = scene = None
    told = {""}
    for line in lines:
        heading: Fields = {}
        if several_files and line.file != file:
            heading["file"] = line.file
        # A blank name still ends the scene before it.
        if line.entry.scene if line.file != file else line.entry.scene != scene:
            heading["scene"] = line.entry.scene
        if line.synopsis not in told:
            heading["synopsis"] = line.synopsis
        file, scene = line.file, line.entry.scene
        told.add(line.synopsis)
        yield heading


def _lines(prompt: Prompt, headings: Sequence[Fields]) -> Iterator[Fields]:
    shown = {(line.file, line.entry.key, line.entry.text) for line in prompt.lines}
    for number, (line, heading) in enumerate(zip(prompt.lines, headings, strict=True), 1):
        entry = line.entry
        situation = {
            "before": _neighbours(line.file, line.before, shown),
            "key": "" if _repeats_source(entry) else entry.key,
            "context": "" if entry.context == entry.text else entry.context,
            "speaker": entry.speaker,
            "listener": entry.listener,
        }
        guidance = {
            "reference": dict(line.reference),
            "note": entry.note,
            "max_length": entry.max_length,
            "max_lines": entry.max_lines,
            **_plural(entry, prompt.target_locale),
            "sent_back": line.brief.sent_back,
            "comment": line.brief.comment,
            "after": _neighbours(line.file, line.after, shown),
        }
        texts = TASKS[prompt.task].texts(line)
        yield {"id": str(number), **heading, **known(situation), **texts, **known(guidance)}


def _once(lines: Iterable[Fields]) -> Iterator[Fields]:
    """The lines without the long notes and contexts, and the remembered pairs, that an earlier one shows."""
    first: dict[tuple[str, str], str] = {}
    pairs: set[tuple[str, str]] = set()
    for line in lines:
        for name in ("context", "note"):
            text = line.get(name, "")
            if len(text) >= _WORTH_A_POINTER and first.setdefault((name, text), line["id"]) != line["id"]:
                line[f"{name}_as"] = first[name, line.pop(name)]
        near = (*line.get("before", ()), *line.get("after", ()))
        pairs.update((one["source"], one["translation"]) for one in near if one.get("approved"))
        memory = [one for one in line.pop("memory", ()) if (one["source"], one["translation"]) not in pairs]
        pairs.update((one["source"], one["translation"]) for one in memory)
        yield line | known({"memory": memory})


def _neighbours(
    file: str, near: Iterable[Entry | Neighbour], shown: set[tuple[str, str, str]]
) -> list[Fields]:
    """Those that the request does not show yet, which are added to `shown`."""
    fresh = []
    for one in (Neighbour(one) if isinstance(one, Entry) else one for one in near):
        if (name := (file, one.entry.key, one.entry.text)) not in shown:
            shown.add(name)
            said = {"speaker": one.entry.speaker, "source": one.entry.text}
            fresh.append(known(said | {"translation": one.translation, "approved": one.approved}))
    return fresh


def _repeats_source(entry: Entry) -> bool:
    """Whether the key is made only of what the line shows anyway, as a gettext key is."""
    rest = entry.key
    for part in sorted((entry.text, entry.sibling, entry.context, entry.plural), key=len, reverse=True):
        rest = rest.replace(part, "", 1)
    return not any(map(str.isalnum, rest))


def _plural(entry: Entry, locale: str) -> Fields:
    if not entry.plural:
        return {}
    numbers = plural_examples(locale)
    # A pivot's language may lack the category, and i18next has a "zero" form in every language.
    fallback = "0" if entry.plural == "zero" else numbers.get("other")
    other_form = "" if entry.sibling == entry.text else entry.sibling
    return {"plural": entry.plural, "numbers": numbers.get(entry.plural, fallback), "other_form": other_form}


def _inline_forms(prompt: Prompt) -> dict[str, str]:
    unity = smart_forms(prompt.target_locale) if "smart" in prompt.markup else None
    return dict(unity.numbers) if unity else plural_examples(prompt.target_locale)


def _glossary(prompt: Prompt) -> list[Fields]:
    terms = dict.fromkeys(term for line in prompt.lines for term in line.brief.terms)
    if not terms:
        return []
    text = "\n".join(line.entry.text for line in prompt.lines).casefold()
    in_pivot = {
        term.term: term.translations
        for line in prompt.lines
        if line.pivot and TASKS[prompt.task].reads_pivot
        for term in line.brief.pivot_terms
        if term.kind == "required"
    }
    rules = [_rule(term, text, in_pivot.get(term.term, ())) for term in terms]
    # A term's rules often share its note.
    noted = set()
    for rule in rules:
        if (said := (rule.get("term"), rule.get("note"))) in noted:
            rule.pop("note", None)
        noted.add(said)
    return rules


def _rule(term: Term, text: str, in_pivot: tuple[str, ...]) -> Fields:
    return known(
        {
            "term": term.term,
            "also": [variant for variant in term.variants if variant.casefold() in text],
            "in_source": in_pivot,
            "use": term.kind == "required" and term.translations,
            "never": term.kind == "forbidden" and term.translations,
            "keep": term.kind == "keep",
            "note": term.note,
        }
    )
