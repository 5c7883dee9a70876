"""Cuts a text into pieces that carry marks. Pages show each piece as text, never as HTML."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from cotton import markup
from cotton.checks.findings import Finding
from cotton.guidance.glossary import Glossary
from cotton_services.story import Citation
from db.reports.reading import Line

# A word, or one character of a script that is written without spaces.
_WORD = regex.compile(r"(?:(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])\w)+|\X")
# Comparing is quadratic, so longer texts are shown as replaced whole.
_MAX_COMPARED_WORDS = 1_500
# A scene's lines use the same few terms again and again.
_glossary = lru_cache(maxsize=256)(Glossary)


@dataclass(frozen=True, slots=True)
class Piece:
    """`marks` are among markup, term, quote, error, warning, added and removed."""

    text: str
    marks: tuple[str, ...] = ()


class _Span(NamedTuple):
    start: int
    end: int
    mark: str


def source(line: Line, findings: Sequence[Finding] = (), citations: Sequence[Citation] = ()) -> list[Piece]:
    # A quote that is in the translation too, such as a name, is about the translation.
    quotes = [c.quote for c in citations if c.quote not in (line.translation or "")]
    uses = _glossary(tuple(line.terms)).spans(line.source) if line.terms else ()
    terms = [_Span(start, end, "term") for start, end, _ in uses]
    spans = [*_markup(line, line.source), *terms, *_found(quotes, line.source, "quote")]
    return _cut(line.source, [*spans, *_faults(findings, "source")])


def translation(
    line: Line, text: str, findings: Sequence[Finding] = (), citations: Sequence[Citation] = ()
) -> list[Piece]:
    terms = [word for term in line.terms if term.kind == "required" for word in term.translations]
    terms += [term.term for term in line.terms if term.kind == "keep"]
    spans = [*_markup(line, text), *_found(terms, text, "term", re.IGNORECASE)]
    spans += _found([citation.quote for citation in citations], text, "quote")
    return _cut(text, [*spans, *_faults(findings, "translation")])


def plain(line: Line, text: str) -> list[Piece]:
    return _cut(text, list(_markup(line, text)))


def phrase(line: Line, text: str, wanted: str) -> list[Piece]:
    return _cut(text, [*_markup(line, text), *_found([wanted], text, "quote", re.IGNORECASE)])


def difference(old: str, new: str, line: Line | None = None) -> list[Piece]:
    """With the texts' `line`, markup is compared whole and marked, so that it keeps its direction."""
    before, after = _words(old, line), _words(new, line)
    if max(len(before), len(after)) > _MAX_COMPARED_WORDS:
        before, after = [Piece(old)], [Piece(new)]
    pieces, old_end, new_end = [], 0, 0
    for a, b, size in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
        same = after[b : b + size]
        # A space between two changed words joins them, so that each phrase can be read whole.
        if same == [Piece(" ")] and 0 < a < len(before) - 1 and 0 < b < len(after) - 1:
            continue
        pieces += [
            *_joined(before[old_end:a], "removed"),
            *_joined(after[new_end:b], "added"),
            *_joined(same),
        ]
        old_end, new_end = a + size, b + size
    return [piece for piece in pieces if piece.text]


def _words(text: str, line: Line | None) -> list[Piece]:
    pieces = plain(line, text) if line else [Piece(text)]
    return [word for one in pieces for word in ([one] if one.marks else map(Piece, _WORD.findall(one.text)))]


def _joined(words: Sequence[Piece], *more: str) -> Iterator[Piece]:
    for marks, alike in groupby(words, lambda word: word.marks):
        yield Piece("".join(word.text for word in alike), (*marks, *more))


def _markup(line: Line, text: str) -> Iterator[_Span]:
    for token in markup.tokenize(text, markup.profile(line.markup, tuple(line.patterns))):
        if token.kind != "stray":
            yield _Span(token.start, token.end, "markup")


def _found(words: Iterable[str], text: str, mark: str, flags: int = 0) -> Iterator[_Span]:
    for word in filter(None, words):
        yield from (_Span(*match.span(), mark) for match in re.finditer(re.escape(word), text, flags))


def _faults(findings: Iterable[Finding], side: str) -> Iterator[_Span]:
    return (
        _Span(finding.start, finding.end, finding.severity) for finding in findings if finding.side == side
    )


def _cut(text: str, spans: Sequence[_Span]) -> list[Piece]:
    """Spans may overlap, so the text is cut at every edge."""
    if not spans:
        return [Piece(text)] if text else []
    edges = sorted({0, len(text)} | {edge for span in spans for edge in span[:2] if 0 < edge < len(text)})
    marked: list[set[str]] = [set() for _ in edges[1:]]
    for span in spans:
        for marks in marked[bisect_left(edges, span.start) : bisect_left(edges, span.end)]:
            marks.add(span.mark)
    cuts = zip(pairwise(edges), marked, strict=True)
    return [Piece(text[start:end], tuple(sorted(marks))) for (start, end), marks in cuts]
