"""Keeps people's work on lines that an earlier Cotton read in another way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cotton.checkout import plain_json
from cotton.checkout.existing import ExistingTranslations, LineInFile
from cotton.checkout.record import label
from cotton.checkout.rehoming import orphan_of
from cotton.entries import Entry, Existing
from cotton.formats.quotes import grouped, identity
from cotton.script.inputs import Inputs
from cotton.script.lines import ScriptLine, ScriptSegment


def excuse_static_id(segment: ScriptSegment, line: ScriptLine) -> None:
    """Dialogue Manager's static id was once taken for the source, with the real text in the note.

    A person read that note. A machine was asked to translate the id, so its line stays stale.
    """
    entry = segment.entry
    if not (entry.context == "dialogue" and line.protected and line.made_from):
        return
    then, now = Inputs.parse(line.made_from), Inputs.parse(line.inputs)
    static_id = entry.key.removeprefix("dialogue|")
    was_id = static_id != entry.text and then.source == identity(replace(entry, text=static_id))
    if was_id and then.note == now.note:
        line.made_from, line.made_from_source = str(then._replace(source=now.source)), entry.text
        line.rewritten = True
        if segment.locked_text == static_id:
            segment.locked_text, segment.changed = entry.text, True


def excuse_description(line: ScriptLine) -> None:
    """Read as plain JSON, a line had no speaker or limits, and a record's note tags were its note."""
    now = Inputs.parse(line.inputs)

    def excused(inputs: str | None) -> str | None:
        return inputs and str(Inputs.parse(inputs)._replace(note=now.note, cast=now.cast))

    if (made_from := excused(line.made_from)) != line.made_from:
        line.made_from, line.proposal_from, line.rewritten = made_from, excused(line.proposal_from), True


def joined_rows(
    file_lines: Sequence[LineInFile], removed: Sequence[ScriptSegment], held: ExistingTranslations
) -> Iterator[tuple[LineInFile, Existing, list[str]]]:
    """For one file's messages whose rows were once lines, their texts and keys, if a person wrote any.

    Unless people passed every row, the message is for a person to look at.
    """
    if not file_lines:
        return
    file, locale = file_lines[0].segment.file, file_lines[0].line.locale
    sources, texts, persons = dict[str, str](), dict[str, str](), dict[str, bool]()
    for key, found in held.found.get("destination", {}).items():
        if plain_json.is_row(key) and (rows := held.rows.get(label(key))):
            sources[key], texts[key] = Inputs.parse(rows[0].inputs).source, found.text
            if orphan := orphan_of(file, key, found, held, None):
                persons[key] = not orphan.fuzzy
    for segment in removed:
        key, line = segment.entry.key, segment.lines.get(locale)
        if line and line.real and line.text and plain_json.is_row(key):
            sources[key], texts[key] = identity(segment.entry), line.text
            if line.protected:
                persons[key] = line.done and not line.stale
    keys, taken = grouped(sources, sources.__getitem__), set[str]()
    for file_line in file_lines if persons else ():
        own = file_line.segment.entry.text.split("\n")
        wanted = [identity(Entry("", row)) if row.strip() else "" for row in own if own[0].strip() or row]
        free = (run for run in plain_json.find_rows(wanted, keys) if taken.isdisjoint(run))
        if own[1:] and not file_line.line.real and (run := next(free, None)):
            taken.update(run)
            if any(key in persons for key in run):
                doubtful = not all(persons.get(key) for key in run if key in sources)
                yield file_line, Existing("\n".join(texts.get(key, "") for key in run), doubtful), run
