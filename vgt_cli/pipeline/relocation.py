"""A planned change to lock files and to where takes lie. Records go first, so a rerun can finish it."""

import itertools
import os
from contextlib import suppress
from pathlib import Path

from vgt_cli.core.diagnostics import InputError, Place, error
from vgt_cli.core.files import check_writable, move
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

    def set_take_aside(self, take: Take) -> None:
        for file in filter(None, (take.lipsync, take.file)):
            self.set_aside(file)

    def set_aside(self, path: str) -> None:
        """Nothing is deleted: it goes to a folder that version control ignores."""
        names = (f"{REMOVED_FOLDER}/{number}/{path}" for number in itertools.count(1))
        target = next(name for name in names if not (self._root / name).exists())
        self.moves.append((path, target))

    def check(self) -> None:
        for source, target in self.moves:
            self._refuse_to_overwrite(self._root / source, self._root / target)
        moved = [self._root / path for pair in self.moves for path in pair]
        inside = [path for source, _ in self.moves for path in (self._root / source).rglob("*")]
        check_writable([*self.first.targets, *self.then.targets, *moved, *inside])

    def apply(self) -> None:
        self.check()
        self.first.commit()
        self.then.commit()
        for source, target in self.moves:
            move(self._root / source, self._root / target)
            _remove_empty_folders((self._root / source).parent, self._root / "modules")

    def _refuse_to_overwrite(self, source: Path, target: Path) -> None:
        there = next(path for path in (target, *target.parents) if path.exists())
        # Where case makes no difference, a respelt file finds itself at its target.
        if not (there.samefile(source) if there == target else there.is_dir()):
            shown = self._workspace.project.shown
            message = f"this is in the way of moving {shown(source)}; nothing was changed"
            raise InputError(error("line-exists", message, "move or delete it first", Place(shown(there))))


def _remove_empty_folders(folder: Path, top: Path) -> None:
    with suppress(OSError):
        while folder != top:
            os.rmdir(folder)
            folder = folder.parent
