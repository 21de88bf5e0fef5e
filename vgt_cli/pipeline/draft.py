"""A starter sheet for the takes that no sheet names."""

import itertools
import re
from typing import NamedTuple

from vgt_cli.core.diagnostics import InputError
from vgt_cli.core.files import write_file
from vgt_cli.core.names import name_key, natural_order
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.sheets.template import starter_workbook

_VARIATION = re.compile(r"[-_ .＿/]*\d+$")


class Draft(NamedTuple):
    file: str | None
    """None if every take is named already."""
    events: int
    lines: int


def draft(workspace: Workspace, typed: str) -> Draft:
    """Always a new file: VGT never rewrites a workbook."""
    name = workspace.module_name(typed)
    if faults := [each for each in workspace.diagnostics([name]) if each.hides_rows]:
        raise InputError(*faults)
    module = workspace.load_one(name)
    unnamed = [
        line.name for line in module.lines.values() if line.takes and not (line.script or line.is_stranded)
    ]
    events: dict[str, list[str]] = {}
    for line in sorted(unnamed, key=natural_order):
        events.setdefault(name_key(_event_for(line)), []).append(line)
    if not events:
        return Draft(None, 0, 0)

    rows = [{"Event": _event_for(lines[0]), "Line": line} for lines in events.values() for line in lines]
    settings = workspace.settings
    translated = dict.fromkeys([*settings.voice_locales, *module.script.text_locales])
    names = itertools.chain(["events", "draft"], (f"draft-{number}" for number in itertools.count(2)))
    folder = workspace.project.root / module.folder
    taken = {path.stem.lower() for path in folder.iterdir() if path.suffix != ".json"}
    file = f"{next(stem for stem in names if stem not in taken)}.xlsx"
    locales = [locale for locale in translated if locale != settings.source_locale]
    write_file(folder / file, starter_workbook(name, rows, locales), durable=True)
    return Draft(f"{module.folder}/{file}", len(events), len(rows))


def _event_for(line: str) -> str:
    event = _VARIATION.sub("", line) or line
    return f"_{event}" if event.startswith(("#", "＃")) else event
