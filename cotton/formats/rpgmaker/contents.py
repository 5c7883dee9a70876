"""One data file, source or translation, taken apart into text and the rest."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from cotton.digests import digest
from cotton.formats.json.syntax import Node
from cotton.formats.rpgmaker import database, events, tree
from cotton.formats.structure import Address, Structure
from cotton.formats.text import TextFile


class Contents:
    def __init__(self, file: TextFile, kind: str) -> None:
        self.file, self.root = file, tree.parse(file)
        title = PurePosixPath(file.name).stem
        self.fields = list(database.fields(self.root, kind, title))
        self.pages = [page for page in events.pages(self.root, kind, title) if page.commands]
        # It chooses the keyboard for names, and MV's font. Each translation may have its own.
        self.locale = tree.at(self.root, "locale") if kind == "System" else Node()

    @cached_property
    def structure(self) -> Structure:
        """All rows of a message count as one text, and so shift no command after them."""
        slots = [slot for page in self.pages for slot in page.slots]
        texts = {string.start for slot in slots for string in (*slot.strings, *slot.labels)}
        texts |= {one.string.start for one in self.fields} | {self.locale.start}
        further_rows = {row.start for slot in slots for row in slot.rows[1:]}
        found = Structure()

        def walk(node: Node, address: Address) -> None:
            members = [member for member in node.members if member.start not in further_rows]
            if node.bracket == "[":
                found.values[address] = f"a list of {len(members)}"
            elif not node.bracket:
                found.values[address] = "a text" if node.start in texts else node.value
            for index, member in enumerate(members):
                walk(member, (*address, index if node.bracket == "[" else member.name))

        walk(self.root, ())
        for index, tiles in enumerate(tree.TILES.findall(self.file.text)):
            found.values["data", index] = "the tiles " + digest(re.sub(r"\s+", "", tiles))
        return found
