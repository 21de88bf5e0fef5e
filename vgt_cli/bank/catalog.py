"""A built or unpacked folder, seen through the indexes of the packs that are present."""

import os
from pathlib import Path
from typing import NamedTuple

from vgt_cli.bank import layout
from vgt_cli.bank.container import BankError
from vgt_cli.bank.index import IndexBank, IndexedModule, PackInfo


class Resolved(NamedTuple):
    path: Path
    module: str
    locale: str
    resource_id: int
    """The ID in use, which differs from the one asked for if that is an alias."""


class Catalog:
    """The indexes are small and are read into memory, so that a build can replace them meanwhile."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(os.path.abspath(folder))
        base = layout.index_file()
        if not (self.folder / base).is_file():
            raise BankError(
                "no-index", f"there is no finished build here: {base} is missing", str(self.folder)
            )
        packs = sorted(
            name for name in os.listdir(self.folder) if layout.is_index_file(name) and name != base
        )
        paths = [self.folder / name for name in (base, *packs)]
        self.indexes = [IndexBank.from_bytes(path.read_bytes(), str(path)) for path in paths]

    def module(self, name: str) -> tuple[IndexedModule, PackInfo] | None:
        for index in self.indexes:
            if found := index.get(name):
                return found, index.info
        return None

    def owner(self, resource_id: int) -> tuple[IndexedModule, PackInfo, int] | None:
        for index in self.indexes:
            if found := index.owner(resource_id):
                return found[0], index.info, found[1]
        return None

    def resolve(self, resource_id: int, locale: str | None = None) -> Resolved | None:
        """The file to play for an ID, after fallback; None if no installed locale of the chain has one."""
        if not (found := self.owner(resource_id)):
            return None
        module, info, resource_id = found
        for step in info.voice_chain(locale):
            if step in module.voice_locales:
                path = self.folder / layout.audio_file(step, module.name, resource_id, info.extension)
                if path.is_file():
                    return Resolved(path, module.name, step, resource_id)
        return None
