"""YAML. Which strings are text, and what they are called, is decided as for JSON."""

from collections.abc import Sequence
from contextlib import suppress

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Texts
from cotton.formats.json.document import Json
from cotton.formats.json.outline import Outline
from cotton.formats.json.syntax import Node
from cotton.formats.structure import Structure
from cotton.formats.text import TextFile
from cotton.formats.yaml import syntax
from cotton.formats.yaml.outline import YamlOutline
from cotton.formats.yaml.writer import Writer
from cotton.locales import closest


class Yaml(Json):
    format = "yaml"

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        self.holds_settings = not self._outline.locale_root

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        found = super().structure(locales, data, name)
        if self._outline.locale_root:
            # Rails keeps each locale's number formats among its texts, and goes by the root's name alone.
            found.values = dict.fromkeys(found.values, "a value")
            own = (
                None
                if data is None
                else Yaml(data, name, ReadOptions(encoding=self.options.encoding))._stated
            )
            is_right = (
                data is None or locales[0] in self.options.locale_names or closest(locales[0], [own or "und"])
            )
            found.values["root",] = locales[0] if is_right else own or "no locale"
        return found

    def _parse(self, file: TextFile) -> syntax.Value:
        file.require_line_feeds()
        return syntax.parse(file)

    def _outlined(self, root: Node) -> Outline:
        return YamlOutline(root, self.name, self.options.text_fields)

    def _note(self, node: Node) -> str:
        return node.note if isinstance(node, syntax.Value) else ""

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        name = self.destination(locale)
        held = {key: old.text for key, old in self.translations(locale, base, name).items()} if base else {}
        wanted = {key: text for key, text in {**held, **changes}.items() if text}
        if base:
            # A base that cannot be brought into the source's shape gives its translations to the source's.
            with suppress(InputError):
                data = self._edited(self._open(base, name), locale, wanted)
                found = {key: old.text for key, old in self.translations(locale, data, name).items()}
                if data and all(
                    found.get(one.key) == wanted[one.key] for one in self.entries if one.key in wanted
                ):
                    return data
        return self._edited(self._file, locale, wanted)

    def _edited(self, file: TextFile, locale: str, texts: dict[str, str]) -> bytes:
        model = self._outline.root
        root = model if file is self._file else self._translated(file, locale)
        assert isinstance(model, syntax.Value) and isinstance(root, syntax.Value)
        writer = Writer(self._outline, self._file, self.options.locale_names.get(locale, locale), texts, file)
        if root is not model and not writer.can_edit(root, model, ()):
            return b""
        return file.edit_lines(writer.edits(root, model, ()))


parse = Yaml
