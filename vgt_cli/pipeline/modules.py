"""Joins a module's script, IDs, take records and files by line."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from vgt_cli.audio.facts import TakeError, unpack_facts
from vgt_cli.audio.lipsync import LIPSYNC_SUFFIXES, read_lipsync
from vgt_cli.core.diagnostics import Diagnostic, Place, error, warning
from vgt_cli.core.names import line_name_fault, name_key, nfc
from vgt_cli.pipeline.survey import ModuleFolder, is_junk, is_wav
from vgt_cli.pipeline.take_index import take_diagnostic
from vgt_cli.project.locks import TakeRecord, parse_takes
from vgt_cli.rules.model import Line, Module, Take, record_for

if TYPE_CHECKING:
    from vgt_cli.pipeline.workspace import Workspace

_OTHER_AUDIO = re.compile(r"\.(aac|aif[cf]?|bwf|caf|flac|m4a|mp[34]|og[ag]|opus|rf64|w64|wave|wem|wma)")


def split_suffix(path: str) -> tuple[str, str]:
    """The path without its suffix, and the suffix in lower case."""
    stem, dot, suffix = path.rpartition(".")
    return (stem, f".{suffix.lower()}") if dot and "/" not in suffix else (path, "")


def other_audio(shown: str) -> Iterator[Diagnostic]:
    """A warning, if this is audio but no WAV."""
    if _OTHER_AUDIO.fullmatch(suffix := split_suffix(shown)[1]):
        yield warning(
            "not-a-wav", f"{suffix} files are not used as takes", "export it as a .wav file", Place(shown)
        )


def read_cues(root: Path, file: str) -> list[tuple[float, str]]:
    """Raises TakeError."""
    return read_lipsync((root / file).read_bytes(), split_suffix(file)[1])


def load_module(workspace: "Workspace", name: str, measure: bool) -> tuple[Module, list[Diagnostic]]:
    folder = workspace.folder(name)
    script, faults = workspace.sheets.script(name)
    lines = {key: Line(line.name, line) for key, line in script.lines.items()}
    numbered, renamed = workspace.ids.lines(name_key(name))
    for key, (line_name, ids) in numbered.items():
        if key not in lines:
            lines[key] = Line(line_name)
        lines[key].ids = ids

    module = Module(name, folder.path, script, lines, take_records(workspace.project.root, folder, faults))
    for locale in sorted(folder.audio_folders):
        faults += _add_takes(workspace, module, folder, locale, measure)
    for key, target in renamed.items():
        if key in lines and not lines[key].ids:
            lines[key].renamed_to = target
    return module, faults


def take_records(
    root: Path, folder: ModuleFolder, faults: list[Diagnostic]
) -> dict[str, dict[int, list[TakeRecord]]]:
    by_locale: dict[str, dict[int, list[TakeRecord]]] = {}
    for locale, files in folder.takes_locks.items():
        by_id = by_locale[locale] = defaultdict(list)
        for file in files:
            records, damage = parse_takes((root / file).read_bytes(), file)
            faults += damage
            for record in records:
                by_id[record.id].append(record)
    return by_locale


def _add_takes(
    workspace: "Workspace", module: Module, folder: ModuleFolder, locale: str, measure: bool
) -> Iterator[Diagnostic]:
    audio, seen_files = folder.audio_folders[locale], workspace.takes.files(folder)
    paths = sorted(each[0] for each in folder.audio_files(locale) if not is_junk(each[0]))
    beside = {}
    for path in paths:
        if not is_wav(path):
            stem, suffix = split_suffix(path)
            if suffix in LIPSYNC_SUFFIXES:
                beside[name_key(stem)] = f"{audio}/{path}"
            yield from other_audio(f"{audio}/{path}")

    for path in filter(is_wav, paths):
        file, name = f"{audio}/{path}", nfc(path[:-4])
        key = name_key(name)
        line = module.lines.get(key)
        if line is None:
            if fault := line_name_fault(name):
                yield error("bad-name", f"the line name `{name}` {fault}", "rename the file", Place(file))
                continue
            line = module.lines[key] = Line(name)
        if locale in line.takes:
            message = f"this is the same name as {line.takes[locale].file}"
            yield error("duplicate-name", message, "keep one of the two files", Place(file))
            continue

        seen = seen_files[file]
        if measure and seen.fault:
            yield error(*seen.fault, Place(file))
        facts = unpack_facts(seen.facts) if measure and seen.facts else None
        record = record_for(module.records(line, locale), seen.sha256)
        line.takes[locale] = Take(locale, file, seen.sha256, facts, record, beside.get(key))
        if key in beside:
            try:
                read_cues(workspace.project.root, beside[key])
            except TakeError as fault:
                yield take_diagnostic(fault, beside[key])
