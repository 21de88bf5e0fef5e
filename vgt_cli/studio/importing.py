"""Plans an import for the page, and carries out only the plan that the page has shown."""

import os
from pathlib import Path
from typing import NamedTuple

from vgt_cli.audio.facts import unpack_facts
from vgt_cli.core.diagnostics import InputError, error
from vgt_cli.core.progress import Progress
from vgt_cli.pipeline.delivery import Destination, Router, find_delivered
from vgt_cli.pipeline.faults import as_vgt_error
from vgt_cli.pipeline.import_apply import apply_import, transcode_imported
from vgt_cli.pipeline.import_plan import ImportPlan, plan_adoption, plan_files, routing_for
from vgt_cli.pipeline.lines import find_line
from vgt_cli.pipeline.stamps import stamp_of
from vgt_cli.pipeline.state import digest
from vgt_cli.pipeline.workspace import Workspace, reading, writing
from vgt_cli.project.paths import Project
from vgt_cli.studio.activity import Json
from vgt_cli.studio.wording import as_dropped, worded


class Choices(NamedTuple):
    folder: Path | None
    """The dropped files. None adopts what was saved into `audio/`."""
    script: Path | None
    module: str | None
    line: str | None
    """The row that one WAV was dropped on."""
    locale: str | None
    new: bool
    replace: bool


def preview(project: Project, choices: Choices, progress: Progress) -> Json:
    with reading(project, progress=progress) as workspace:
        return _shown(workspace, _plan(workspace, choices))


def confirm(project: Project, choices: Choices, seal: str, platform: str | None, progress: Progress) -> Json:
    """If the project has changed so that the plan is another, nothing is done and that one is returned."""
    target = project.settings.platform(platform)
    with writing(project, progress=progress) as workspace:
        plan = _plan(workspace, choices)
        shown = _shown(workspace, plan)
        if shown["seal"] != seal:
            return shown
        apply_import(workspace, plan)
        try:
            transcoded, faults = transcode_imported(workspace, plan, target)
        except Exception as failure:
            # The takes are in by now, and the page must say so.
            transcoded, faults = 0, as_vgt_error(failure, project.root).diagnostics
    shown["diagnostics"] += [worded(each) for each in faults]
    return shown | {"imported": True, "transcoded": transcoded}


def _plan(workspace: Workspace, choices: Choices) -> ImportPlan:
    routing = routing_for(workspace, choices.module, choices.locale, choices.new, choices.script)
    if choices.folder is None:
        return plan_adoption(workspace, routing)
    delivered, found = find_delivered(workspace.project, sorted(choices.folder.iterdir()))
    delivered = [file._replace(shown=as_dropped(file.shown)) for file in delivered]
    if choices.line is None:
        return plan_files(
            workspace, delivered, found, Router(workspace, routing).route, routing, choices.replace
        )
    if len(delivered) != 1 or not (routing.module and routing.locale):
        raise InputError(error("no-takes", "a row takes exactly one WAV", "drop a delivery on Import"))
    module = workspace.load_one(workspace.module_name(routing.module))
    row = Destination(module.name, find_line(module, choices.line).name, routing.locale)
    return plan_files(workspace, delivered, found, lambda _: row, routing, choices.replace)


def _shown(workspace: Workspace, plan: ImportPlan) -> Json:
    takes, sealed = [], []
    for take in plan.takes:
        target = os.path.join(workspace.project.root, take.target)
        replaces = take.action == "replaced"
        shown = {
            **take.destination._asdict(),
            "action": take.action,
            "source": take.source.shown if take.source else take.target,
            "target": take.target,
            "id": take.resource_id,
            "seconds": take.facts.seconds,
            "old_seconds": _seconds(workspace, take.destination.module, take.target) if replaces else None,
            "words": take.record and take.record.words,
        }
        takes.append(shown)
        lost = stamp_of(target) if replaces else None
        sealed.append(digest(shown, take.facts.sha256, take.record, take.new_lipsync, take.old_lipsync, lost))
    return {
        "takes": takes,
        "diagnostics": list(map(worded, plan.diagnostics)),
        "refused": plan.refused,
        "superseded": len(plan.superseded),
        "seal": digest(sealed, plan.superseded).hex(),
    }


def _seconds(workspace: Workspace, module: str, file: str) -> float | None:
    packed = workspace.takes.files(workspace.folder(module))[file].facts
    return unpack_facts(packed).seconds if packed else None
