"""String tables that are a list of keyed blocks, with a file for each locale."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats.document import Changes, Document, Texts
from cotton.formats.paths import locale_in_path
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure
from cotton.formats.text import Edit, TextFile, splice


@dataclass(frozen=True, slots=True)
class Value:
    """A text, and where the file spells it."""

    text: str
    start: int
    end: int
    row: int


@dataclass(slots=True)
class Block:
    """What is added or removed as one: a pair, or a plural with its forms."""

    name: str
    start: int
    end: int
    # By key. A block that is not for translation has none.
    values: dict[str, Value] = field(default_factory=dict)
    note: str = ""

    @property
    def texts(self) -> dict[str, str]:
        return {key: value.text for key, value in self.values.items() if value.text.strip()}


@dataclass(slots=True)
class Listing:
    file: TextFile
    # Where the file's header ends.
    start: int
    blocks: list[Block]

    def by_name(self) -> dict[str, Block]:
        """The last of a repeated name counts."""
        return {block.name: block for block in self.blocks}


class KeyedFile(Document):
    """A format lists a file's blocks in `_list`, and spells one text in `_spell`."""

    # Whether the game shows the source for a key that a locale lacks. If not, the export has every key.
    falls_back = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._source = self._list(self._open(data, name))
        self._models = self._source.by_name()
        self.source_locale = locale_in_path(name, options.locale_names)
        self.entries = [entry for block in self._models.values() for entry in self._entries(block)]

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        if self.falls_back:
            return Structure()
        return Structure({(block.name,): "a value" for block in self._listing(data, name).blocks})

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        blocks = [] if locale and data is None else self._listing(data, name).blocks
        return find_repeats((key, one.text, one.row) for block in blocks for key, one in block.values.items())

    def _listing(self, data: bytes | None, name: str) -> Listing:
        return self._source if data is None else self._list(self._open(data, name))

    def _entries(self, block: Block) -> Iterator[Entry]:
        for key, text in block.texts.items():
            yield Entry(key, text, block.values[key].row, note=block.note)

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        blocks = self._listing(data, name).by_name().values() if data else ()
        return {key: Existing(one.text, row=one.row) for block in blocks for key, one in block.values.items()}

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        target = self._listing(base, self.destination(locale))
        if base and not target.blocks and (any(changes.values()) or not self.falls_back):
            target = self._list(self._with_room(target.file))
        edits = [*self._revisions(target, changes), *self._additions(target, changes)]
        return self._finish(target, target.file.spliced_lines(edits), locale)

    def _with_room(self, file: TextFile) -> TextFile:
        """A base that has no blocks, made ready for some."""
        return file

    def _revisions(self, target: Listing, changes: Changes) -> Iterator[Edit]:
        present, is_new = target.by_name(), target is self._source
        for old in target.blocks:
            model, held = self._models.get(old.name), present[old.name].texts
            if model and model.texts:
                wanted = self._wanted(model, {} if is_new else held, changes)
                if wanted != held or not self._fits(model, old):
                    yield old.start, old.end, self._block(model, old, target, wanted) if wanted else ""
            elif (old.values and not model) or (is_new and self.falls_back and not old.values):
                yield old.start, old.end, ""

    def _additions(self, target: Listing, changes: Changes) -> Iterator[Edit]:
        source, file, present = self._source, target.file, target.by_name()
        at, previous_end = target.start, source.start
        for model in source.blocks:
            lead, previous_end = source.file.text[previous_end : model.start], model.end
            if model.name in present:
                at = present[model.name].end
                continue
            # An earlier export left the block's comment in place.
            if lead.endswith(("\n", "\r")) and file.text.startswith(lead, at):
                at += len(lead)
            if model is not self._models[model.name]:
                continue
            if wanted := self._wanted(model, {}, changes):
                yield at, at, self._block(model, None, target, wanted)
            elif not self.falls_back:
                yield at, at, self._block(model, None, target, {})

    def _wanted(self, model: Block, held: Mapping[str, str], changes: Changes) -> dict[str, str]:
        """The texts that a block is to have, given those that it holds. None at all removes it."""
        texts = {key: changes.get(key, held.get(key)) for key in model.texts}
        translated = {key: text for key, text in texts.items() if text}
        return translated if self.falls_back else model.texts | translated

    def _fits(self, model: Block, old: Block) -> bool:
        """False if the target's block must be written anew though its texts stay."""
        return True

    def _block(self, model: Block, old: Block | None, target: Listing, texts: Mapping[str, str]) -> str:
        """The target's block `old` with these texts or, if it has none, the source's."""
        block, file = (old, target.file) if old else (model, self._source.file)
        edits = [
            (value.start, value.end, self._spell(key, texts[key], model))
            for key, value in block.values.items()
            if texts.get(key, value.text) != value.text
        ]
        spelled = splice(file.text, edits, block.start, block.end)
        if old:
            return spelled
        return target.file.adopt(spelled if block.end < len(file.text) else spelled.rstrip("\r\n") + "\n")

    def _finish(self, target: Listing, text: str, locale: str) -> bytes:
        """The bytes of the export, whose blocks are in order in `text`."""
        return target.file.encode(text) if target.file.can_hold(text) else text.encode("utf-8-sig")

    @abstractmethod
    def _list(self, file: TextFile) -> Listing: ...

    @abstractmethod
    def _spell(self, key: str, text: str, model: Block) -> str: ...
