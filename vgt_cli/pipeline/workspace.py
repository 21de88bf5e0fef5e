"""A project's sources at one moment, with each part loaded only when it is asked for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, InputError, error
from vgt_cli.core.names import name_key, nfc
from vgt_cli.core.progress import Progress, no_progress
from vgt_cli.core.workers import Workers
from vgt_cli.pipeline.id_index import IdIndex
from vgt_cli.pipeline.sheet_index import SheetIndex
from vgt_cli.pipeline.state import State
from vgt_cli.pipeline.survey import ModuleFolder, Survey
from vgt_cli.pipeline.take_index import TakeIndex
from vgt_cli.project.nearest import did_you_mean
from vgt_cli.project.paths import Project
from vgt_cli.project.root import SETTINGS_PLACE
from vgt_cli.rules.across import check_limit, check_module_settings

if TYPE_CHECKING:
    from vgt_cli.rules.model import Module


class Workspace:
    """Make a new one, with `again`, after writing to the sources. `rehash` trusts no file's stamp."""

    def __init__(
        self, project: Project, workers: Workers, progress: Progress = no_progress, *, rehash: bool = False
    ) -> None:
        self.project = project
        self.settings = project.settings
        self.workers = workers
        self.progress = progress
        self.rehash = rehash
        _check_columns(project)
        self.state = State(project.state)
        self.survey = Survey(project)
        _check_module_count(len(self.survey.folders))
        self.sheets = SheetIndex(project, self.survey, self.state, workers, progress, rehash)
        self.ids = IdIndex(project, self.survey, self.state, rehash)
        self.takes = TakeIndex(project, self.survey, self.state, rehash)

        folders = self.survey.folders
        names = self.ids.modules() | {key: files[0][1] for key, files in self.sheets.feeds.items()}
        names |= {key: each.name for key, each in folders.items() if key in names or each.audio_folders}
        _check_module_count(len(names))
        self.modules = dict(sorted(names.items()))
        """Key to name. A module exists if it has rows, IDs or takes."""
        self._generated_only = {each.name: each for each in self.survey.generated_only}

    def again(self) -> "Workspace":
        return Workspace(self.project, self.workers, self.progress)

    def module_name(self, typed: str) -> str:
        if name := self.modules.get(name_key(typed)):
            return name
        # The likeliest reason for a known folder to be no module is that its sheet cannot be read.
        faults = [found for found in self.diagnostics([typed]) if found.is_error]
        hint = did_you_mean(typed, self.modules.values()) + "`vgt list` shows the modules"
        raise InputError(*faults, error("unknown-module", f"there is no module `{typed}`", hint))

    def spelling(self, typed: str) -> str:
        """The name of a module that need not exist yet."""
        folder = self.survey.folders.get(name_key(typed))
        return self.modules.get(name_key(typed), folder.name if folder else nfc(typed))

    def folder(self, module: str) -> ModuleFolder:
        """It need not exist yet."""
        found = self.survey.folders.get(name_key(module)) or self._generated_only.get(module)
        return found or ModuleFolder(module, f"modules/{module}")

    def diagnostics(self, modules: Iterable[str] | None = None) -> list[Diagnostic]:
        """What was found without loading any module; with `modules`, only what bears on those."""
        found = [*self.survey.diagnostics, *self.sheets.diagnostics()]
        if modules is not None:
            names = list(modules)
            folders = {self.folder(name).path for name in names}
            feeding = {file for name in names for file, _ in self.sheets.feeds.get(name_key(name), ())}
            found = [
                each
                for each in found
                if each.file in feeding
                or not (each.file or "").startswith("modules/")
                or "/".join((each.file or "").split("/")[:2]) in folders
            ]
        return [*found, *self.ids.diagnostics, *check_module_settings(self.modules, self.settings)]

    def load(
        self, modules: Sequence[str] | None = None, *, measure: bool = False
    ) -> Iterator[tuple["Module", list[Diagnostic]]]:
        """One module at a time, with the faults met in reading it. `measure` fills in each take's facts."""
        from vgt_cli.pipeline.modules import load_module

        names = list(self.modules.values()) if modules is None else modules
        self.takes.refresh(map(self.folder, names), measure, self.workers, self.progress)
        for name in names:
            yield load_module(self, name, measure)

    def load_one(self, module: str, *, measure: bool = False) -> "Module":
        return next(self.load([module], measure=measure))[0]


@contextmanager
def reading(
    project: Project, jobs: int | None = None, progress: Progress = no_progress
) -> Iterator[Workspace]:
    with Workers(jobs) as workers:
        yield Workspace(project, workers, progress)


@contextmanager
def writing(
    project: Project, jobs: int | None = None, progress: Progress = no_progress, *, rehash: bool = False
) -> Iterator[Workspace]:
    """As `reading`, under the project's write lock."""
    with project.writing(), Workers(jobs) as workers:
        workspace = Workspace(project, workers, progress, rehash=rehash)
        for draft in workspace.survey.drafts:
            with suppress(OSError):
                (project.root / draft).unlink()
        yield workspace


def _check_module_count(count: int) -> None:
    if faults := list(check_limit(count, limits.PROJECT_MODULES, "modules")):
        raise InputError(*faults)


def _check_columns(project: Project) -> None:
    if not project.settings.columns:
        return
    from vgt_cli.sheets.headers import header_fault

    faults = [
        error(
            "bad-setting",
            f"`sheets.columns` turns `{header}` into `{meant}`, which is no column",
            hint,
            SETTINGS_PLACE,
        )
        for header, meant in project.settings.columns
        if (hint := header_fault(meant))
    ]
    if faults:
        raise InputError(*faults)
