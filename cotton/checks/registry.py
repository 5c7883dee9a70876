"""Every check, and the rules that find its faults.

A check is what people see and waive: an id, and what makes it an error or a warning. A rule is a function
that looks for faults. One rule may report to several checks, and several rules to one.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from cotton.checks import (
    address,
    characters,
    consistency,
    drawing,
    formatters,
    ink,
    language,
    layout,
    length,
    placeholders,
    plurals,
    prose,
    same_text,
    script,
    signs,
    syntax,
    terms,
)
from cotton.checks.case import Case
from cotton.checks.findings import Finding, Subject, Translated

LineRule = Callable[[Case], Iterable[Finding]]
# It gets one locale's lines by index, and gives each finding with the index of its line.
AcrossRule = Callable[[Mapping[int, Translated]], Iterable[tuple[int, Finding]]]


@dataclass(frozen=True, slots=True)
class Check:
    """`error` and `warning` say, in the manual's words, when it has that severity. Empty means never."""

    id: str
    error: str = ""
    warning: str = ""

    @property
    def severities(self) -> tuple[str, ...]:
        return tuple(name for name, when in (("error", self.error), ("warning", self.warning)) if when)


_WITH_VALUES = "it would be so with its placeholders filled in"
_OF_LINES = (
    Check("empty", error="the translation is blank"),
    Check(
        "placeholders",
        error="one is lost, invented, renamed, repeated or of another type; `%s` and `%1$s` are mixed; "
        "Lua's are numbered",
        warning="a Fluent select on a term or function that the source does not select on; a translated "
        "`<Name>`, usage word or `$HEADING`",
    ),
    Check(
        "tags",
        error="a tag or command is lost, invented, malformed or badly nested",
        warning="more styling in a line that is styled already; a lone `_` or `**`; a lost `[word]` or "
        "`<word>` that may be prose; [the game's own markup](#a-games-own-markup) or an `&` access key is "
        "lost; a link leads to the locale's own page",
    ),
    Check(
        "escapes",
        error="a lone `%`, `&`, `<` or `\\` where the line is formatted, as Ren'Py's dialogue is; the "
        "wrong kind of line break; a control character",
        warning="a lost `\\n` or `<br>`; an invented entity such as `&apos;`",
    ),
    Check(
        "syntax",
        error="a stray brace; a select or Fluent message that would not load; Wesnoth's `female^` kept;"
        " a line break at an edge that `msgfmt` would reject",
        warning="a Yarn line without its speaker's colon",
    ),
    Check(
        "plurals",
        error="a category of the locale or a select's key is missing; a PO file has plurals but no "
        "usable `Plural-Forms`",
        warning="a branch that the locale never chooses (an error in Unreal); a dropped gender select, "
        "or Fluent select whose variable is not shown",
    ),
    Check("forbidden_term", error="the banned word", warning="the banned word with an ending"),
    Check(
        "keep_term",
        error="a keep-as-is term is changed",
        warning="the same, where the glossary also gives the term a translation",
    ),
    Check("required_term", warning="no form of the glossary's translation is there"),
    Check("max_length", error="the visible text is longer than its limit"),
    Check(
        "max_lines",
        error="the visible text has more lines than its limit, once wrapped to `max_width`",
        warning=_WITH_VALUES,
    ),
    Check("max_width", error="a row is wider than its limit [in pixels](fonts.md)", warning=_WITH_VALUES),
    Check("missing_glyph", error="[the font](fonts.md) and its fallbacks lack a character"),
    Check("script", error="the text is mostly in another script", warning="a word is"),
    Check("wrong_language", warning="the text reads as another language of the same script"),
    Check("han_forms", warning="Simplified characters in Traditional Chinese or Japanese, or the reverse"),
    Check("left_behind", warning="kana, or other letters of the source's script, are left in the text"),
    Check(
        "mojibake",
        error="UTF-8 was read in another encoding, as in `TÃ¼r`",
        warning="the usual traces of such a reading in Chinese or Japanese",
    ),
    Check("invisible", warning="a zero-width space, byte order mark or the like that the source lacks"),
    Check("length_ratio", warning="the text is far shorter or longer than is usual for its source"),
    Check(
        "repetition",
        error="a phrase comes 20 times in a row and swamps the line, and the source has no such run",
        warning="it comes 5 times, and makes the line too long",
    ),
    Check("chatter", error='a remark such as "Here is the translation"'),
    Check("formula", error="a spreadsheet formula that the source did not have"),
    Check("copied", warning="the text is the source's"),
    Check("numbers", warning="a number, its plus or minus, or its percent sign is changed or lost"),
    Check("whitespace", warning="whitespace at an edge differs"),
    Check("inconsistent", warning="one source is translated two ways"),
    Check("same_name", warning="`Cloak` and `Cape` are translated alike"),
    Check("term_drift", warning="the translations of `Fire Rune` and `Ice Rune` share nothing"),
    Check("same_text", warning="unrelated sentences have one translation"),
    Check("address", warning="`du` or `Sie` contradicts the cast sheet, or the speaker's other lines"),
    Check("unchecked", error="a check could not run"),
)
# `cotton.delivery` finds these as it reads files. They belong to no line, so they cannot be waived.
_OF_FILES = (
    Check("repeated_key", error="a file has [one key with different texts](formats.md#repeated-keys)"),
    Check("unknown_key", warning="a file has a key that its source lacks, as when a key was translated"),
    Check(
        "short_array",
        error="a JSON array has fewer items than its source's; a game cannot fall back inside an array",
    ),
)
REGISTRY = {check.id: check for check in (*_OF_LINES, *_OF_FILES)}
# The ids that a waiver may name.
CHECKS = tuple(check.id for check in _OF_LINES)

# Rules run in this order, which is the order of a critique's points. The first ones run on any text.
_FORM_RULES: tuple[LineRule, ...] = (
    placeholders.counts,
    placeholders.lookalikes,
    placeholders.numbering,
    formatters.lua,
    formatters.message_format,
    syntax.broken,
    syntax.nesting,
    syntax.strays,
    syntax.emphasis,
    syntax.characters,
    signs.entities,
    syntax.line_breaks,
    syntax.gettext,
    syntax.fluent,
    ink.logic,
    syntax.yarn_speaker,
    terms.keep,
    layout.limits,
    layout.whitespace,
    prose.formula,
)
# Pseudo text is the source in disguise: it is in no language or font, and keeps the source's plural forms.
_LANGUAGE_RULES: tuple[LineRule, ...] = (
    plurals.selects,
    drawing.glyphs,
    drawing.fit,
    terms.forbidden,
    terms.required,
    script.wrong_script,
    language.wrong_language,
    characters.han_forms,
    characters.left_behind,
    characters.mojibake,
    characters.invisible,
    length.proportion,
    prose.chatter,
    prose.copied,
    prose.numbers,
    signs.percent,
    signs.plus_and_minus,
)
ACROSS_RULES: tuple[AcrossRule, ...] = (
    consistency.inconsistent,
    consistency.same_name,
    consistency.term_drift,
    same_text.same_text,
    address.against_cast,
    address.against_other_lines,
)


def rules_for(subject: Subject) -> tuple[LineRule, ...]:
    return _FORM_RULES if subject.pseudo else _FORM_RULES + _LANGUAGE_RULES


def manual_table() -> str:
    """The table of docs/checks.md."""
    rows = [f"| `{check.id}` | {check.error} | {check.warning} |" for check in REGISTRY.values()]
    return "\n".join(["| id | error | warning |", "|---|---|---|", *rows]).replace("|  |", "| |")
