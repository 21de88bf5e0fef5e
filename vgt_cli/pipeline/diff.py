"""Two workbooks, or two packages, compared by what they mean."""

import hashlib
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from vgt_cli.bank import Bank, TextBank
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, UsageError, error, warning
from vgt_cli.core.files import read_input
from vgt_cli.core.names import name_key
from vgt_cli.core.script import ModuleScript
from vgt_cli.pipeline.changes import Change, between, event_changes, field_changes, paired, word_changes
from vgt_cli.pipeline.manifest import read_manifest
from vgt_cli.sheets.collector import collector_paused
from vgt_cli.sheets.discover import is_sheet_file
from vgt_cli.sheets.options import SheetOptions


class Difference(NamedTuple):
    changes: list[Change]
    download: dict[str, int] | None
    """The bytes of new and changed files, by archive; None for workbooks."""
    diagnostics: list[Diagnostic]


@collector_paused()
def compare(old: Path, new: Path, options: SheetOptions) -> Difference:
    for path in (old, new):
        if not path.exists():
            raise InputError(
                error("no-such-file", "there is no such file", "check the path", Place(path.as_posix()))
            )
    sheets = [path.is_file() and is_sheet_file(f"a{path.suffix}") for path in (old, new)]
    if sheets[0] != sheets[1]:
        hint = "give two workbooks, or two packages (their folders, or their manifest.json)"
        raise UsageError(error("usage", "only one of these is a workbook", hint))
    return _compare_workbooks(old, new, options) if sheets[0] else _compare_packages(old, new)


def _compare_workbooks(old: Path, new: Path, options: SheetOptions) -> Difference:
    homes = [path.absolute().parent for path in (new, old)]
    home = next((folder.name for folder in homes if folder.parent.name == "modules"), None)
    found: list[Diagnostic] = []
    before, after = (_scripts(path, home, options, found) for path in (old, new))
    # Away from its module's folder, a workbook's tabs may be named anything.
    lone = len(before) == len(after) == 1 and before.keys() != after.keys()
    if home is None and (lone or any(each.code == "no-module" for each in found)):
        found.clear()
        before, after = (_scripts(path, new.stem, options, found) for path in (old, new))
    changes: list[Change] = []
    for key, script in (before | after).items():
        empty = ModuleScript(script.name)
        changes += _script_changes(script.name, before.get(key, empty), after.get(key, empty))
    # An old version's mistakes are past mending, so they do not fail the comparison.
    return Difference(changes, None, [each._replace(severity="warning") for each in found])


def _scripts(
    path: Path, home: str | None, options: SheetOptions, found: list[Diagnostic]
) -> dict[str, ModuleScript]:
    from vgt_cli.sheets.assemble import assemble
    from vgt_cli.sheets.parse import parse_sheet_file

    parsed = parse_sheet_file(read_input(path), path.as_posix(), home, options)
    errors = [each for each in parsed.diagnostics if each.is_error]
    if not parsed.modules and any(not each.cell for each in errors):
        raise InputError(*errors)
    found += errors
    scripts = {}
    for module, part in parsed.modules.items():
        scripts[name_key(module)], faults = assemble(module, [part])
        found += [each for each in faults if each.is_error]
    return scripts


def _script_changes(module: str, old: ModuleScript, new: ModuleScript) -> Iterator[Change]:
    events = [{key: each.event for key, each in script.events.items()} for script in (old, new)]
    # A speaker belongs to the line here, however many rows play it.
    yield from (each for each in event_changes(module, *events) if each.field != "speaker")
    for key, line in new.lines.items():
        if was := old.lines.get(key):
            notes = [
                {"speaker": each.speaker or None, "direction": each.direction or None} for each in (was, line)
            ]
            yield from field_changes(Change("line", "changed", module, line=line.name), *notes)
    for locale in dict.fromkeys([*new.text_locales, *old.text_locales]):
        texts = [
            {line.name: line.text[locale] for line in script.lines.values() if locale in line.text}
            for script in (old, new)
        ]
        yield from word_changes(module, locale, *texts)


class _Package:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.manifest = read_manifest(path)
        self.folder = path if path.is_dir() else path.parent
        self.absent = {name for name in self.manifest.archives if not (self.folder / name).is_file()}
        self.names = {str(each.id): (each.module, each.line) for each in self.manifest.lines}
        self._stack = stack
        self._open: dict[str, zipfile.ZipFile] = {}

    def takes(self) -> dict[tuple[str, str], str]:
        """The hash of each, by ID and locale."""
        parts = ((path.split("/"), content) for path, content in self.manifest.files.items())
        return {
            (each[3].partition(".")[0], each[1]): content.sha256 for each, content in parts if len(each) == 4
        }

    def lacks(self, path: str) -> bool:
        return self.manifest.archive_of.get(path) in self.absent

    def read(self, path: str) -> bytes | None:
        """None if the package has no such file."""
        if (name := self.manifest.archive_of.get(path)) is None:
            return None
        listed = self.manifest.files[path]
        try:
            if name not in self._open and name in self.manifest.archives:
                self._open[name] = self._stack.enter_context(zipfile.ZipFile(self.folder / name))
            with self._open[name].open(path) as member:
                content = member.read(listed.size + 1)
            if hashlib.sha256(content).hexdigest() == listed.sha256:
                return content
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError, RuntimeError):
            pass
        place = Place((self.folder / name).as_posix())
        message = f"this does not hold `{path}` as the manifest lists it"
        raise InputError(
            error("bad-package", message, "copy the package again; `vgt verify` checks it", place)
        )


def _compare_packages(old_path: Path, new_path: Path) -> Difference:
    changes: list[Change] = []
    download, unread = Counter[str](), defaultdict(set)
    with ExitStack() as stack:
        old, new = _Package(old_path, stack), _Package(new_path, stack)
        for path, _, content in paired(old.manifest.files, new.manifest.files):
            if content:
                download[new.manifest.archive_of[path]] += content.size
            if path.startswith(("events/", "text/")):
                for package in (lacking := [each for each in (old, new) if each.lacks(path)]):
                    unread[package.folder].add(package.manifest.archive_of[path])
                if not lacking:
                    changes += _bank_changes(path, old.read(path), new.read(path))
    for _, was, now in paired(old.names, new.names):
        if was and now:
            changes.append(
                Change("line", "changed", now[0], None, now[1], None, "name", "/".join(was), "/".join(now))
            )
    for (number, locale), before, after in paired(old.takes(), new.takes()):
        module, line = new.names.get(number) or old.names.get(number) or ("", number)
        changes.append(between(Change("take", "changed", module, line=line, locale=locale), before, after))
    hint = "put the archives beside their manifest"
    remarks = [
        warning(
            "missing-archive", "this is not here, so its events and words are not compared", hint, Place(file)
        )
        for file in sorted((folder / name).as_posix() for folder, names in unread.items() for name in names)
    ]
    return Difference(
        sorted(changes, key=lambda each: name_key(each.module)), dict(sorted(download.items())), remarks
    )


def _bank_changes(path: str, old: bytes | None, new: bytes | None) -> Iterator[Change]:
    kind, *folders, file = path.split("/")
    module = file.removesuffix(".vgt")
    if kind == "text":
        texts = [dict(TextBank.from_bytes(content, path)) if content else {} for content in (old, new)]
        yield from word_changes(module, "/".join(folders), *texts)
        return
    banks = [Bank.from_bytes(content, path) if content else None for content in (old, new)]
    if old and new:
        settings = [
            {name: getattr(bank, name) for name in ("max_instances", "max_cached_events")} for bank in banks
        ]
        yield from field_changes(Change("module", "changed", module), *settings)
    else:
        yield Change("module", "added" if new else "removed", module)
    events = [{name_key(name): event for name, event in (bank or {}).items()} for bank in banks]
    yield from event_changes(module, *events)
