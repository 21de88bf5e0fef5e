"""The files of one build folder: which belong to which module, and changing them safely."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from vgt_cli.bank import layout
from vgt_cli.core.files import check_writable, holds, replace, write_file
from vgt_cli.pipeline.stamps import Stamp, Stamped, list_folder
from vgt_cli.pipeline.state import digest, pack, unpack

_SET_ASIDE = ".unfinished-"


class Outputs:
    """Paths are relative to the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.strays: list[str] = []
        self._indexes: list[str] = []
        self._banks: dict[str, list[Stamped]] = defaultdict(list)
        self._audio: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._visit("")

    @property
    def modules(self) -> set[str]:
        return {*self._banks, *self._audio}

    def files(self, module: str) -> dict[str, Stamp]:
        found = {each[0]: each[1:] for each in self._banks.get(module, ())}
        for folder, packed in self._audio.get(module, {}).items():
            found.update({folder + each[0]: each[1:] for each in unpack(packed)})
        return found

    def stamp(self, module: str) -> bytes:
        return digest(sorted(self._banks.get(module, ())), sorted(self._audio.get(module, {}).items()))

    def look_again(self, module: str, banks: Mapping[str, Stamp], voice_locales: Iterable[str]) -> None:
        self._banks[module] = [(path, *stamp) for path, stamp in banks.items()]
        self._audio[module] = {}
        for locale in voice_locales:
            self._add_audio(f"voice/{locale}/{module}/", module)

    def has_indexes(self, indexes: Mapping[str, bytes]) -> bool:
        return set(self._indexes) == set(indexes) and all(
            holds(self.folder / n, c) for n, c in indexes.items()
        )

    @contextmanager
    def unfinished(self, indexes: Mapping[str, bytes]) -> Iterator[list[str]]:
        """Keep the indexes out of sight while files change, then put the new ones in place.

        Yields the list to which the names of the indexes that had to be written are added at the end.
        """
        base = layout.index_file()
        check_writable(self.folder / name for name in self._indexes)
        for name in sorted(self._indexes, key=lambda name: name != base):
            if not name.startswith(_SET_ASIDE):
                replace(self.folder / name, self.folder / (_SET_ASIDE + name))
        written: list[str] = []
        yield written
        aside = {_SET_ASIDE + name.removeprefix(_SET_ASIDE) for name in self._indexes}
        kept = {
            name for name, content in indexes.items() if holds(self.folder / (_SET_ASIDE + name), content)
        }
        self.remove(aside - {_SET_ASIDE + name for name in kept if _SET_ASIDE + name in aside})
        for name in sorted(indexes, key=lambda name: name == base):
            if name in kept and _SET_ASIDE + name in aside:
                replace(self.folder / (_SET_ASIDE + name), self.folder / name)
            else:
                write_file(self.folder / name, indexes[name])
                written.append(name)

    def remove(self, paths: Collection[str]) -> None:
        """Also removes the folders that this leaves empty."""
        for path in paths:
            (self.folder / path).unlink(missing_ok=True)
        for parent in sorted({os.path.dirname(path) for path in paths}, reverse=True):
            with suppress(OSError):
                while parent:
                    (self.folder / parent).rmdir()
                    parent = os.path.dirname(parent)

    def _visit(self, prefix: str) -> None:
        files, folders = list_folder(f"{self.folder}/{prefix}", prefix)
        parts = prefix.split("/")[:-1]
        holds_banks = parts == ["events"] or (len(parts) == 2 and parts[0] in ("text", "voice"))
        for stamped in files:
            name = stamped[0][len(prefix) :]
            if not parts and layout.is_index_file(name.removeprefix(_SET_ASIDE)):
                self._indexes.append(name)
            elif holds_banks and name.endswith(".vgt"):
                self._banks[name[:-4]].append(stamped)
            else:
                self.strays.append(stamped[0])
        for name in folders:
            if holds_banks and parts[0] == "voice":
                self._add_audio(f"{prefix}{name}/", name)
            else:
                self._visit_unless_linked(prefix + name)

    def _add_audio(self, prefix: str, module: str) -> None:
        files, folders = list_folder(f"{self.folder}/{prefix}")
        if files:
            self._audio[module][prefix] = pack(files)
        for name in folders:
            self._visit_unless_linked(prefix + name)

    def _visit_unless_linked(self, path: str) -> None:
        # What a link leads to is not VGT's to tidy.
        if not os.path.islink(f"{self.folder}/{path}"):
            self._visit(f"{path}/")
