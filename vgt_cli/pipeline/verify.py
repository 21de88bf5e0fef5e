"""Checks a package, or a build folder, with nothing but its own files."""

import json
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from vgt_cli.bank import layout
from vgt_cli.bank.container import BankError
from vgt_cli.bank.events import Bank
from vgt_cli.bank.index import IndexBank, IndexedModule
from vgt_cli.bank.lines import TextBank, VoiceBank
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, error
from vgt_cli.core.files import file_sha256, stream_sha256
from vgt_cli.core.names import is_junk_name, name_key
from vgt_cli.core.progress import Progress
from vgt_cli.pipeline.manifest import MANIFEST, PATCH_ARCHIVE, PATCH_LIST, Content, Manifest, read_manifest
from vgt_cli.pipeline.stamps import list_files

_HINT = "copy the package again, or make it again with `vgt package`"
# OSError is a seek to a damaged offset: the disk has just been read for the hash.
_ZIP_FAULTS = (zipfile.BadZipFile, RuntimeError, EOFError, ValueError, OverflowError, OSError)
AnyBank = TypeVar("AnyBank", Bank, TextBank, VoiceBank, IndexBank)


def verify(folder: Path, progress: Progress) -> tuple[int, list[Diagnostic]]:
    """Returns how many files there are, and what is wrong."""
    if (folder / MANIFEST).is_file():
        return verify_package(folder, progress)
    if (folder / layout.index_file()).is_file():
        paths = {each[0] for each in list_files(str(folder))}
        banks = _Banks(folder, paths, lambda path: (folder / path).read_bytes())
        return len(paths), [*banks.check(), *_check_lengths(folder, banks.audio, progress)]
    message = f"there is no {MANIFEST} here, so this is no finished package"
    hint = "give the folder dist/<platform> that `vgt package` wrote"
    raise InputError(error("bad-package", message, hint, Place(folder.as_posix())))


def _check_lengths(
    folder: Path, audio: dict[str, tuple[int, int, int]], progress: Progress
) -> Iterator[Diagnostic]:
    """With no manifest there are no hashes, so the audio can be held only to its banks."""
    from vgt_cli.transcode.outputs import has_shape

    for done, (path, shape) in enumerate(audio.items(), 1):
        if not has_shape(str(folder / path), shape):
            yield _fault(folder / path, "this is not audio of the length that its voice bank gives")
        progress("Verifying", done, len(audio))


def verify_package(folder: Path, progress: Progress) -> tuple[int, list[Diagnostic]]:
    manifest = read_manifest(folder)
    found = []
    with ExitStack() as stack:
        archives = {}
        checked = 0
        for name, content in manifest.archives.items():
            path = folder / name
            if not path.is_file():
                found.append(_fault(path, "this archive is missing"))
                continue
            if (path.stat().st_size, file_sha256(path)) != content:
                found.append(_fault(path, "this archive's size or SHA-256 is not the manifest's"))
            try:
                archives[name] = archive = stack.enter_context(zipfile.ZipFile(path))
                for problem in _check_members(name, archive, manifest):
                    found += [_fault(path, problem)] if problem else []
                    checked += 1
                    progress("Verifying", min(checked, len(manifest.files)), len(manifest.files))
            except _ZIP_FAULTS as failure:
                found.append(_fault(path, f"this archive cannot be read: {failure}"))
        for name in sorted(set(manifest.archive_of.values()) - manifest.archives.keys()):
            found.append(_fault(folder / MANIFEST, f"it puts files in `{name}`, which it does not list"))
        found += [
            _fault(path, "the manifest does not list this archive")
            for path in sorted(folder.glob("*.zip"))
            if path.name not in manifest.archives and not is_junk_name(path.name)
        ]
        if not found:
            banks = _Banks(
                folder, manifest.files, lambda path: archives[manifest.archive_of[path]].read(path)
            )
            found += banks.check()
            found += () if found else banks.check_manifest(manifest)
    return len(manifest.files), found


def _fault(path: Path, problem: str) -> Diagnostic:
    return error("bad-package", problem, _HINT, Place(path.as_posix()))


def _check_members(name: str, archive: zipfile.ZipFile, manifest: Manifest) -> Iterator[str | None]:
    """One result for each file: what is wrong with it, or None."""
    members = {member.filename: member for member in archive.infolist()}
    if len(members) != len(archive.infolist()):
        yield "it holds two files of one name"
    if any(member.compress_type != zipfile.ZIP_STORED for member in members.values()):
        yield "it is compressed, so it is not as VGT wrote it"
        return
    if name == PATCH_ARCHIVE:
        try:
            expected = (
                set(json.loads(archive.read(members.pop(PATCH_LIST)))["changed"]) & manifest.files.keys()
            )
        except (LookupError, TypeError):
            yield f"it has no sound {PATCH_LIST}"
            return
    else:
        expected = {path for path, holder in manifest.archive_of.items() if holder == name}
    yield from (f"the manifest does not list `{path}`" for path in sorted(members.keys() - expected))
    for path in sorted(expected):
        if path not in members:
            yield f"`{path}` is missing"
        elif members[path].file_size != manifest.files[path].size:
            yield f"`{path}` does not have the manifest's size"
        else:
            with archive.open(members[path]) as member:
                sha256 = stream_sha256(member)
            sound = Content(members[path].file_size, sha256) == manifest.files[path]
            yield None if sound else f"`{path}` does not have the manifest's SHA-256"


class _Banks:
    """Every bank is whole, and everything that one refers to is there."""

    def __init__(self, folder: Path, paths: Collection[str], read: Callable[[str], bytes]) -> None:
        self._folder = folder
        self._paths = paths
        self._read = read
        self._indexes: list[IndexBank] = []
        self._needed: set[str] = set()
        self._line_names: dict[int, str] = {}
        self.audio: dict[str, tuple[int, int, int]] = {}
        """Each audio file's frames, rate and channels, once `check` has run."""

    def check(self) -> Iterator[Diagnostic]:
        for name in sorted({layout.index_file(), *filter(layout.is_index_file, self._paths)}):
            try:
                self._indexes.append(index := self._open(IndexBank, name))
            except BankError as fault:
                yield self._bank_fault(fault)
                continue
            for module in index.values():
                try:
                    self._check_module(index, module)
                except BankError as fault:
                    yield self._bank_fault(fault)

    def check_manifest(self, manifest: Manifest) -> Iterator[Diagnostic]:
        """Call after `check`. The next release's patch and ID check rest on the manifest being true."""
        return (_fault(self._folder / MANIFEST, problem) for problem in self._disagreements(manifest))

    def _disagreements(self, manifest: Manifest) -> Iterator[str]:
        for platform in sorted({index.info.platform for index in self._indexes} - {manifest.platform}):
            yield f"the banks are for platform `{platform}`, not `{manifest.platform}`"
        yield from (f"no bank needs `{path}`" for path in sorted(manifest.files.keys() - self._needed))
        index_of = {module: index for index in self._indexes for module in index}
        listed = set()
        for module, line, resource_id, aliases in manifest.lines:
            for each in (resource_id, *aliases):
                listed.add(each)
                if module not in index_of or not _owns(index_of[module], module, each, resource_id):
                    yield f"the index does not give ID {each} to `{module}/{line}`"
            if name_key(banked := self._line_names.get(resource_id, line)) != name_key(line):
                yield f"the banks give ID {resource_id} to `{banked}`, not `{line}`"
        indexed = sum(run.last - run.first + 1 for index in self._indexes for run in index.id_ranges())
        if indexed != len(listed):
            yield f"it lists {len(listed):,} IDs, but the index has {indexed:,}"

    def _check_module(self, index: IndexBank, module: IndexedModule) -> None:
        path = layout.events_file(module.name)
        events = self._open(Bank, path)
        ids = {entry.line: entry.resource_id for event in events.values() for entry in event.entries}
        for line, resource_id in ids.items():
            if resource_id and not _owns(index, module.name, resource_id, resource_id):
                raise BankError("bad-package", f"the index does not give ID {resource_id} to `{line}`", path)
        self._line_names.update({resource_id: line for line, resource_id in ids.items() if resource_id})
        for locale in module.text_locales:
            self._open(TextBank, layout.text_file(locale, module.name))
        for locale in module.voice_locales:
            path = layout.voice_file(locale, module.name)
            for voice in self._open(VoiceBank, path).values():
                if ids.get(voice.line, voice.resource_id) != voice.resource_id:
                    raise BankError("bad-package", f"`{voice.line}` has another ID in the event bank", path)
                self._line_names[voice.resource_id] = voice.line
                file = layout.audio_file(locale, module.name, voice.resource_id, index.info.extension)
                self._require(file)
                self.audio[file] = voice.frames, voice.rate, voice.channels

    def _require(self, path: str) -> None:
        if path not in self._paths:
            raise BankError("bad-package", "the banks need this file, but it is missing", path)
        self._needed.add(path)

    def _open(self, kind: type[AnyBank], path: str) -> AnyBank:
        self._require(path)
        bank = kind.from_bytes(self._read(path), path)
        bank.verify()
        return bank

    def _bank_fault(self, fault: BankError) -> Diagnostic:
        return error(fault.code, fault.message, _HINT, Place((self._folder / fault.path).as_posix()))


def _owns(index: IndexBank, module: str, resource_id: int, in_use: int) -> bool:
    owner = index.owner(resource_id)
    return owner is not None and (owner[0].name, owner[1]) == (module, in_use)
