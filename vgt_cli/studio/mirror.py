"""The project as it was last saved, kept in memory. A save reloads only the modules that it touched."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, warning
from vgt_cli.core.names import name_key
from vgt_cli.pipeline.faults import as_vgt_error
from vgt_cli.pipeline.state import digest
from vgt_cli.pipeline.watch import saves
from vgt_cli.pipeline.workspace import Workspace, reading
from vgt_cli.project.paths import Project
from vgt_cli.project.settings import Settings
from vgt_cli.rules.across import check_across
from vgt_cli.rules.checks import check_module
from vgt_cli.studio.activity import Activity, Pulse
from vgt_cli.studio.sheet_view import SheetView

_UNWATCHED_SECONDS = 5


class Loaded(NamedTuple):
    stamp: bytes
    diagnostics: Sequence[Diagnostic]
    current: SheetView
    kept: SheetView | None = None
    """The rows as they were last read, while one of their sheets cannot be."""

    @property
    def view(self) -> SheetView:
        return self.kept or self.current


@dataclass(frozen=True, eq=False)
class Snapshot:
    version: int = 0
    """0 until the project has been read once."""
    settings: Settings | None = None
    modules: Mapping[str, Loaded] = field(default_factory=dict)
    """By `name_key`."""
    found: Sequence[Diagnostic] = ()
    """What `vgt validate` reports, with the errors first."""
    unreadable: Sequence[str] = ()
    """The sheet files that have errors and gave no rows."""
    fault: Sequence[Diagnostic] = ()
    """Why the project cannot be read just now. The rest is then from before."""

    @property
    def diagnostics(self) -> Sequence[Diagnostic]:
        return self.fault or self.found

    def view(self, module: str) -> SheetView | None:
        loaded = self.modules.get(name_key(module))
        return loaded.view if loaded else None


def module_stamp(workspace: Workspace, module: str) -> bytes:
    key = name_key(module)
    sources = workspace.sheets.stamp(key), workspace.ids.stamp(key), workspace.folder(module).takes_stamp
    return digest(module, sources, repr(workspace.settings))


class Mirror:
    def __init__(self, root: Path, pulse: Pulse) -> None:
        self.snapshot = Snapshot()
        self.activity = Activity(pulse)
        self._root, self._pulse = root, pulse
        self._wanted, self._stop = threading.Event(), threading.Event()
        self._unwatched: list[Diagnostic] = []
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._watch, self._follow)]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._stop.set()
        self.activity.cancel()
        self._wanted.set()
        for thread in self._threads:
            thread.join()

    def look_again(self) -> None:
        self._wanted.set()

    def _watch(self) -> None:
        try:
            for _ in saves(self._root, self._stop):
                self.look_again()
        except Exception as failure:
            message = f"saves cannot be watched for here: {failure}"
            self._unwatched = [warning("not-watching", message, "the page looks every few seconds instead")]
        while not self._stop.is_set():
            self.look_again()
            self._stop.wait(_UNWATCHED_SECONDS)

    def _follow(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            if self._stop.is_set():
                return
            old = self.snapshot
            try:
                self.activity("Reading the project", 0, 0)
                with reading(Project.open(self._root), progress=self.activity) as workspace:
                    new = self._read(workspace, old)
            except Exception as failure:
                new = replace(old, fault=as_vgt_error(failure, self._root).diagnostics)
            if not old.version or _substance(new) != _substance(old):
                self.snapshot = replace(new, version=old.version + 1)
                self._pulse.beat()
            self.activity.rest()

    def _read(self, workspace: Workspace, old: Snapshot) -> Snapshot:
        settings, found = workspace.settings, workspace.diagnostics()
        stamps = {key: module_stamp(workspace, name) for key, name in workspace.modules.items()}
        loaded = {
            key: each._replace(kept=None)
            for key, each in old.modules.items()
            if each.stamp == stamps.get(key)
        }
        changed = [name for key, name in workspace.modules.items() if key not in loaded]
        for done, (module, faults) in enumerate(workspace.load(changed, measure=True), 1):
            key, view = name_key(module.name), SheetView(module, settings.voice_locales)
            loaded[key] = Loaded(stamps[key], [*faults, *check_module(module, settings)], view)
            workspace.progress("Checking modules", done, len(changed))
        for key in workspace.modules:
            found += loaded[key].diagnostics
        found += check_across([loaded[key].current.summary for key in workspace.modules], settings)
        found = sorted(settings.apply_rules([*found, *self._unwatched]), key=lambda each: not each.is_error)

        unreadable = _unreadable_files(workspace)
        if unreadable and old.settings and old.settings.voice_locales == settings.voice_locales:
            _keep_rows(old, loaded, set(unreadable))
        return Snapshot(0, settings, dict(sorted(loaded.items())), found, unreadable)


def _unreadable_files(workspace: Workspace) -> list[str]:
    faulty = {each.file for each in workspace.sheets.diagnostics() if each.is_error and each.file}
    return sorted(faulty - {file for files in workspace.sheets.feeds.values() for file, _ in files})


def _keep_rows(old: Snapshot, loaded: dict[str, Loaded], unreadable: set[str]) -> None:
    """A workbook that breaks would empty its modules. Their last good rows are of more use."""
    for key, before in old.modules.items():
        lines = before.view.module.script.lines.values()
        if any(row.file in unreadable for line in lines for row in line.rows):
            loaded[key] = loaded.get(key, before._replace(stamp=b""))._replace(kept=before.view)


def _substance(snapshot: Snapshot) -> object:
    stamps = [each.stamp for each in snapshot.modules.values()]
    return snapshot.settings, stamps, snapshot.found, snapshot.fault
