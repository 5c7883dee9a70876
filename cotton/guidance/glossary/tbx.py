"""TermBase eXchange, both the 2008 and the 2019 names of its elements."""

from collections.abc import Iterator

from cotton.errors import InputError
from cotton.formats import xml
from cotton.formats.text import TextFile
from cotton.guidance.glossary.words import source_among
from cotton.guidance.terms import Term
from cotton.locales import normalize

_BANNED = ("deprecated", "superseded", "forbidden", "notrecommended", "obsolete")


def read_tbx(data: bytes, name: str, source_locale: str, encoding: str) -> Iterator[Term]:
    root = xml.parse(TextFile(data, name, encoding))
    if root.tag.lower() not in ("martif", "tbx"):
        raise InputError("the file is no TBX glossary", "Its root must be <martif> or <tbx>.", file=name)
    concepts = [(node, _languages(node, name)) for node in _all(root, "termEntry", "conceptEntry")]
    locales = list(dict.fromkeys(locale for _, languages in concepts for locale in languages))
    source = source_among(locales, source_locale, name) if locales else ""
    for concept, languages in concepts:
        own = languages.pop(source, None)
        if own and (spellings := [word for word, _ in _words(own)]):
            yield from _rules(spellings, languages, [*_notes(concept), *_notes(own)])


def _all(node: xml.Node, *tags: str) -> Iterator[xml.Node]:
    return (found for tag in tags for found in node.find_all(tag))


def _languages(concept: xml.Node, name: str) -> dict[str, xml.Node]:
    languages = {}
    for node in _all(concept, "langSet", "langSec"):
        try:
            languages[normalize(node.attributes.get("xml:lang") or node.attributes.get("lang", ""))] = node
        except InputError as error:
            raise InputError(error.problem, error.remedy, file=name, place=f"line {node.line}") from None
    return languages


def _words(language: xml.Node) -> Iterator[tuple[str, bool]]:
    """Each term, and whether its status bans it."""
    for group in _all(language, "tig", "ntig", "termSec"):
        status = "".join(note.text.lower() for note in _all(group, "termNote", "administrativeStatus"))
        for term in group.find_all("term"):
            if word := " ".join(term.text.split()):
                yield word, any(sign in status for sign in _BANNED)


def _notes(node: xml.Node) -> Iterator[str]:
    for child in node.children:
        if child.tag in ("descrip", "note") and child.text.strip():
            yield " ".join(child.text.split())
        elif child.tag not in ("langSet", "langSec"):
            yield from _notes(child)


def _rules(spellings: list[str], languages: dict[str, xml.Node], notes: list[str]) -> Iterator[Term]:
    headword, variants = spellings[0], tuple(spellings[1:])
    for locale, language in languages.items():
        note = "; ".join(dict.fromkeys([*notes, *_notes(language)]))
        words = list(_words(language))
        if wanted := tuple(word for word, is_banned in words if not is_banned):
            yield Term(headword, locale, wanted, "required", note, variants)
        if banned := tuple(word for word, is_banned in words if is_banned):
            yield Term(headword, locale, banned, "forbidden", note, variants)
