"""A draft whose script is in a checkout, as `cotton draft` asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cotton.checkout.config import Checkout
from cotton.checkout.engines.detection import LeftOut
from cotton.checkout.own_markup import peoples_translations, with_own_markup
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace
from cotton.drafting.files import KINDS, DraftFiles
from cotton.engine.settings import BatchSettings
from cotton.errors import InputError
from cotton_services.checkout import source_files
from cotton_services.checkout.guidance_files import Guides
from cotton_services.drafting import Drafting
from db.connection import Connection
from db.script import projects


@dataclass(frozen=True)
class DraftJob:
    checkout: Checkout
    settings: BatchSettings
    workspace: Workspace
    sources: Sequence[Source]
    files: DraftFiles
    left_out: Sequence[LeftOut]

    @classmethod
    def read(
        cls,
        checkout: Checkout,
        patterns: Sequence[str],
        flags: source_files.Flags,
        guidance_names: Mapping[str, str],
        settings: BatchSettings,
    ) -> "DraftJob":
        if not patterns:
            remedy = "Give its path, or run `cotton init` to keep it in cotton.toml."
            raise InputError("no script was named", remedy)
        if not checkout.config.to:
            raise InputError("no target locale was named", "Pass --to de,ja, or set `to` in cotton.toml.")
        found = source_files.find(checkout, patterns, flags, list(guidance_names.values()))
        sources, left_out = source_files.read_found(checkout, found, flags, checkout.config.to)
        if not (first := next((source for source in sources if source.entries), None)):
            raise InputError(
                "there is no text to read", "Check the file and its columns.", file=sources[0].path
            )
        paths = [source.path for source in sources]
        files = DraftFiles(checkout.root, guidance_names, first.source_locale, first.options.encoding, paths)
        return cls(checkout, settings, Workspace(checkout.root, sources, patterns), sources, files, left_out)

    async def completed(self, conn: Connection) -> "DraftJob":
        """With the glossary and cast that only an earlier command's flags have named."""
        project = await projects.find(conn, self.checkout.project)
        stored = {kind: project.checkout.get(kind) for kind in KINDS} if project else {}
        present = {
            kind: name for kind, name in stored.items() if name and (self.checkout.root / name).is_file()
        }
        return replace(self, files=replace(self.files, in_use={**present, **self.files.in_use}))

    def drafting(self) -> Drafting:
        translated = peoples_translations(self.workspace)
        return Drafting(
            self.checkout.project,
            with_own_markup(self.sources, translated),
            self.settings,
            self.files.known(),
            translated,
            Guides.read(self.checkout, self.sources[0], {}).guidance.styles,
            self.checkout.config.budget_usd,
        )
