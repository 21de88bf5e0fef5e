"""A project: its root, its settings, and where everything lies."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from vgt_cli.core.diagnostics import MachineError, error
from vgt_cli.core.files import StrPath
from vgt_cli.project.root import SETTINGS_FILE, find_root
from vgt_cli.project.settings import Settings
from vgt_cli.project.settings_file import parse_settings

IDS_LOCK = "ids.lock"
RETIRED_LOCK = "configs/retired.lock"
EVENTS_JSON = "events.json"
REMOVED_FOLDER = ".vgt-removed"
_LOCK_WAIT_S = 2


def takes_lock(locale: str) -> str:
    return f"takes.{locale}.lock"


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Settings

    @classmethod
    def open(cls, start: StrPath | None = None) -> "Project":
        """The project at or above a folder, by default the current one."""
        root = find_root(start)
        return cls(root, parse_settings((root / SETTINGS_FILE).read_bytes()))

    @property
    def state(self) -> Path:
        return self.root / ".vgt"

    @property
    def shared_cache(self) -> Path | None:
        if folder := os.environ.get("VGT_CACHE_DIR"):
            return Path(os.path.abspath(os.path.expanduser(folder)))
        folder = self.settings.cache_dir
        return self.root / os.path.expanduser(folder) if folder else None

    def build_folder(self, platform: str) -> Path:
        return self.root / "build" / platform

    def dist_folder(self, platform: str) -> Path:
        return self.root / "dist" / platform

    def shown(self, path: StrPath) -> str:
        """A path as diagnostics give it."""
        whole = os.path.abspath(path)
        return whole.removeprefix(os.path.join(self.root, "")).replace(os.sep, "/")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the project's write lock. The operating system frees it if the process dies."""
        from filelock import FileLock, Timeout

        self.state.mkdir(exist_ok=True)
        lock = FileLock(self.state / "lock")
        try:
            lock.acquire(timeout=_LOCK_WAIT_S)
        except Timeout:
            hint = "wait for it to finish, then run this again"
            raise MachineError(error("busy", "another vgt is writing to this project", hint)) from None
        try:
            yield
        finally:
            lock.release()
