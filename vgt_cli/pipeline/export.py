"""Writes what a game's own project needs. It reads the sources, so it needs no build and no encoder."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, InputError, UsageError, error
from vgt_cli.core.files import check_writable, holds, write_file
from vgt_cli.core.locales import voice_chain
from vgt_cli.core.names import natural_order
from vgt_cli.pipeline.export_names import Names, c_header, csharp_source
from vgt_cli.pipeline.export_wwise import RecordedLine, media_of, media_table, source_list
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.paths import Project

_RUNTIME = Path(__file__).parents[1] / "native" / "vgt.h"
_SUFFIXES = {"c": ".h", "csharp": ".cs", "wwise": ".wsources", "unreal": ".csv"}


class Exported(NamedTuple):
    files: dict[Path, bool]
    """Each file, and whether it had to be written."""
    diagnostics: Sequence[Diagnostic]


def export(
    workspace: Workspace,
    target: str,
    output: Path | None,
    *,
    platform: str | None = None,
    locale: str | None = None,
    conversion: str | None = None,
) -> Exported:
    """`output` is a folder, or a file if it has the target's suffix."""
    project, settings = workspace.project, workspace.settings
    output = Path(os.path.abspath(output or project.root / "export"))
    is_file = output.suffix.lower() == _SUFFIXES[target] and not output.is_dir()
    chosen = settings.platform(platform)
    locales = [settings.take_locale(locale)] if locale else []
    remarks: Sequence[Diagnostic] = ()

    if target == "c":
        contents = {"vgt_events.h": c_header(_names(workspace))}
    elif target == "csharp":
        contents = {"VgtEvents.cs": csharp_source(_names(workspace))}
    elif target == "wwise":
        lines, conversion = _recorded_lines(workspace), conversion or chosen.conversion
        contents = {
            "vgt.wsources": source_list(project.root, lines, locales or settings.take_locales, conversion)
        }
    else:
        _check_not_a_sheet(project, output)
        media, lines = media_of(chosen), _recorded_lines(workspace)
        remarks = media.remarks
        contents = {
            f"VgtMedia_{each.replace('-', '_')}.csv": media_table(
                lines, voice_chain(each, settings.voice_fallbacks, settings.source_locale), media
            )
            for each in locales or ([settings.reference_locale] if is_file else settings.voice_locales)
        }

    files = {output if is_file else output / name: content for name, content in contents.items()}
    if target == "c":
        runtime = (output.parent if is_file else output) / _RUNTIME.name
        if runtime == output:
            raise UsageError(error("usage", "`vgt.h` is the runtime's own name", "give -o its folder"))
        files = {runtime: _RUNTIME.read_bytes(), **files}
    # An unchanged header keeps its date, so the game is not compiled again.
    changed = [path for path, content in files.items() if not holds(path, content)]
    check_writable(changed)
    for path in changed:
        write_file(path, files[path])
    return Exported({path: path in changed for path in files}, remarks)


def _check_not_a_sheet(project: Project, output: Path) -> None:
    if any(
        output.resolve().is_relative_to((project.root / each).resolve()) for each in ("configs", "modules")
    ):
        message = f"a CSV file in `{project.shown(output)}` could be taken for an event sheet"
        raise UsageError(error("usage", message, "give -o a folder outside configs/ and modules/"))


def _refuse_errors(found: Iterable[Diagnostic]) -> None:
    """A sheet that cannot be read would silently drop its names from the export."""
    if errors := [each for each in found if each.is_error]:
        raise InputError(*errors)


def _names(workspace: Workspace) -> Names:
    names, found = {}, workspace.diagnostics()
    for module in workspace.modules.values():
        script, faults = workspace.sheets.script(module)
        names[module] = sorted((each.event.name for each in script.events.values()), key=natural_order)
        found += faults
    _refuse_errors(found)
    return names


def _recorded_lines(workspace: Workspace) -> list[RecordedLine]:
    lines, found = [], workspace.diagnostics()
    for module, faults in workspace.load(None, measure=False):
        found += faults
        lines += [
            RecordedLine(module.name, line.ids, {locale: take.file for locale, take in line.takes.items()})
            for line in module.lines.values()
            if line.ids
        ]
    _refuse_errors(found)
    return sorted(lines, key=lambda line: line.ids[0])
