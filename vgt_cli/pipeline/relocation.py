"""A planned change to lock files and to where takes lie. Records go first, so a rerun can finish it."""

import itertools
import os
from contextlib import suppress
from pathlib import Path

from vgt_cli.core.files import check_writable, replace
from vgt_cli.pipeline.lock_writes import LockWrites
from vgt_cli.pipeline.modules import split_suffix
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.paths import REMOVED_FOLDER
from vgt_cli.rules.model import Take


class Relocation:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._root = workspace.project.root
        self.first = LockWrites(workspace)
        self.then = LockWrites(workspace)
        self.moves: list[tuple[str, str]] = []
        """From and to, relative to the project's root."""

    def move_take(self, take: Take, module: str, line: str) -> None:
        stem = f"{self._workspace.folder(module).audio_folder(take.locale)}/{line}"
        # The take goes last, since it is by the take that a rerun finds the lip sync.
        for file in filter(None, (take.lipsync, take.file)):
            if file != (target := stem + split_suffix(file)[1]):
                self.moves.append((file, target))

    def set_aside(self, path: str) -> str:
        """Nothing is deleted: it goes to a folder that version control ignores."""
        names = (f"{REMOVED_FOLDER}/{number}/{path}" for number in itertools.count(1))
        target = next(name for name in names if not (self._root / name).exists())
        self.moves.append((path, target))
        return target

    def apply(self) -> None:
        moved = [self._root / path for move in self.moves for path in move]
        inside = [path for source, _ in self.moves for path in (self._root / source).rglob("*")]
        check_writable([*self.first.targets, *self.then.targets, *moved, *inside])
        self.first.commit()
        self.then.commit()
        for source, target in self.moves:
            (self._root / target).parent.mkdir(parents=True, exist_ok=True)
            replace(self._root / source, self._root / target)
            _remove_empty_folders((self._root / source).parent, self._root / "modules")


def _remove_empty_folders(folder: Path, top: Path) -> None:
    with suppress(OSError):
        while folder != top:
            os.rmdir(folder)
            folder = folder.parent
