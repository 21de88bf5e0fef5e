"""One pass over a project's source files: their names and stamps, with nothing read."""

import os
from dataclasses import dataclass, field
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, Place, error, warning
from vgt_cli.core.files import DRAFT_PREFIX
from vgt_cli.core.locales import parse_locale
from vgt_cli.core.names import is_junk_name, module_name_fault, name_key, nfc
from vgt_cli.pipeline.stamps import Clock, Stamped, list_files, list_folder
from vgt_cli.pipeline.state import digest, pack, unpack
from vgt_cli.project.paths import EVENTS_JSON, IDS_LOCK, RETIRED_LOCK, Project
from vgt_cli.sheets.discover import is_sheet_file


def is_junk(path: str) -> bool:
    """What operating systems, editors and VGT's own interrupted writes leave beside real files."""
    return any(map(is_junk_name, path.split("/")))


def is_wav(path: str) -> bool:
    return path[-4:].lower() == ".wav"


class SheetFile(NamedTuple):
    stamped: Stamped
    home_module: str | None


@dataclass(slots=True)
class ModuleFolder:
    """Paths are relative to the project's root."""

    name: str
    path: str
    ids_lock: Stamped | None = None
    takes_locks: dict[str, list[str]] = field(default_factory=dict)
    events_json: Stamped | None = None
    has_sheets: bool = False
    audio_folders: dict[str, str] = field(default_factory=dict)
    """For each locale with files."""
    takes_stamp: bytes = b""
    """Of the audio and the take locks."""
    packed_audio: dict[str, bytes] = field(default_factory=dict)

    def audio_files(self, locale: str) -> tuple[Stamped, ...]:
        """Relative to the locale's folder. Kept packed, since a million stamps are rarely all needed."""
        files: tuple[Stamped, ...] = unpack(self.packed_audio[locale])
        return files

    def audio_folder(self, locale: str) -> str:
        return self.audio_folders.get(locale, f"{self.path}/audio/{locale}")


class Survey:
    def __init__(self, project: Project) -> None:
        self._root = str(project.root)
        self._locales = project.settings.take_locales
        self.clock = Clock(project.state)
        self.folders: dict[str, ModuleFolder] = {}
        """By the module's key; only folders that hold sources."""
        self.generated_only: list[ModuleFolder] = []
        self.sheets: list[SheetFile] = []
        self.retired_lock: Stamped | None = None
        self.drafts: list[str] = []
        """Left by interrupted writes."""
        self.diagnostics: list[Diagnostic] = []

        shared, subfolders = self._list("configs")
        for subfolder in subfolders:
            self._warn_of_unread_sheets(f"configs/{subfolder}")
        for stamped in shared:
            if stamped[0] == RETIRED_LOCK:
                self.retired_lock = stamped
            elif is_sheet_file(stamped[0].rpartition("/")[2]):
                self.sheets.append(SheetFile(stamped, None))
        loose, names = self._list("modules")
        for path, *_ in loose:
            if is_sheet_file(path.rpartition("/")[2]):
                hint = "move it into its module's folder, or into configs/ if it feeds several"
                self.diagnostics.append(
                    error("misplaced-sheet", "this sheet is in no module", hint, Place(path))
                )
        for name in names:
            self._add(self._module_folder(name))

    def stamp(self, files: list[Stamped]) -> bytes:
        """One stamp for many files, which matches no other if it cannot be trusted."""
        return digest(files) if self.clock.trusts(files) else os.urandom(16)

    def _list(self, path: str) -> tuple[list[Stamped], list[str]]:
        files, folders = list_folder(os.path.join(self._root, path), f"{path}/")
        self.drafts += [each[0] for each in files if each[0].startswith(f"{path}/{DRAFT_PREFIX}")]
        return sorted(files), sorted(name for name in folders if not is_junk(name))

    def _module_folder(self, name: str) -> ModuleFolder:
        folder = ModuleFolder(nfc(name), f"modules/{name}")
        files, subfolders = self._list(folder.path)
        locks = []
        for stamped in files:
            file_name = stamped[0].rpartition("/")[2]
            if file_name == IDS_LOCK:
                folder.ids_lock = stamped
            elif file_name == EVENTS_JSON:
                folder.events_json = stamped
            elif file_name.startswith("takes.") and file_name.endswith(".lock"):
                folder.takes_locks.setdefault(parse_locale(file_name[6:-5]) or "", []).append(stamped[0])
                locks.append(stamped)
            elif is_sheet_file(file_name):
                folder.has_sheets = True
                if not module_name_fault(folder.name):
                    self.sheets.append(SheetFile(stamped, folder.name))
        self._warn_of_loose_takes(folder, files)
        stamps = [self.stamp(locks)]
        for subfolder in subfolders:
            if subfolder.lower() == "audio":
                stamps += self._audio(folder, f"{folder.path}/{subfolder}")
            else:
                self._warn_of_unread_sheets(f"{folder.path}/{subfolder}")
        folder.takes_stamp = digest(stamps, folder.audio_folders)
        return folder

    def _audio(self, folder: ModuleFolder, audio: str) -> list[bytes]:
        stamps = []
        loose, names = self._list(audio)
        self._warn_of_loose_takes(folder, loose)
        for name in names:
            place, locale = Place(f"{audio}/{name}"), parse_locale(name)
            files = list_files(os.path.join(self._root, audio, name))
            if all(is_junk(each[0]) for each in files):
                self.drafts += [f"{audio}/{name}/{each[0]}" for each in files if DRAFT_PREFIX in each[0]]
            elif locale is None or locale not in self._locales:
                hint = "add it to voice_locales in configs/vgt.toml, or rename the folder"
                message = f"`{name}` is not a voice locale, so the takes here are not built"
                self.diagnostics.append(warning("unknown-locale", message, hint, place))
            elif locale in folder.audio_folders:
                message = f"this is the same locale as {folder.audio_folders[locale]}"
                self.diagnostics.append(
                    error("duplicate-name", message, "move the takes into one folder", place)
                )
            else:
                folder.audio_folders[locale] = f"{audio}/{name}"
                folder.packed_audio[locale] = packed = pack(files)
                if DRAFT_PREFIX.encode() in packed:
                    self.drafts += [f"{audio}/{name}/{each[0]}" for each in files if DRAFT_PREFIX in each[0]]
                stamps.append(digest(packed) if self.clock.trusts(files) else os.urandom(16))
        return stamps

    def _warn_of_unread_sheets(self, subfolder: str) -> None:
        for path, *_ in sorted(list_files(os.path.join(self._root, subfolder), f"{subfolder}/")):
            if is_sheet_file(path.rpartition("/")[2]) and not is_junk(path) and "/#" not in path:
                hint = f"move it into {subfolder.rpartition('/')[0]}/; or start its folder's name with `#`"
                self.diagnostics.append(
                    warning("unread-sheet", "sheets in subfolders are not read", hint, Place(path))
                )

    def _warn_of_loose_takes(self, folder: ModuleFolder, files: list[Stamped]) -> None:
        for path, *_ in files:
            if is_wav(path) and not is_junk(path):
                hint = f"move it into {folder.path}/audio/<locale>/, then run `vgt import`"
                message = "this take is in no locale's folder, so it is not built"
                self.diagnostics.append(warning("unknown-locale", message, hint, Place(path)))

    def _add(self, folder: ModuleFolder) -> None:
        place = Place(folder.path)
        if not (folder.has_sheets or folder.ids_lock or folder.audio_folders):
            self.generated_only.append(folder)
        elif fault := module_name_fault(folder.name):
            message = f"the module name `{folder.name}` {fault}"
            self.diagnostics.append(error("bad-name", message, "rename the folder", place))
        elif (twin := self.folders.setdefault(name_key(folder.name), folder)) is not folder:
            message = f"this is the same module name as {twin.path}"
            self.diagnostics.append(
                error("duplicate-name", message, "merge the folders, or rename one", place)
            )
