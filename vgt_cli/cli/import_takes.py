from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vgt_cli.cli.common import AsJson, Directory, Jobs, PlatformName, Run, Scheduler
from vgt_cli.cli.terminal import table_lines
from vgt_cli.core.words import counted

if TYPE_CHECKING:
    from vgt_cli.pipeline.import_plan import ImportPlan

_ACTIONS = ("added", "replaced", "adopted", "updated", "unchanged")
_MOST_LISTED = 20


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="WAV files or folders. None: adopt what was saved into audio/."
        ),
    ] = None,
    module: Annotated[
        str | None, typer.Option("--module", metavar="NAME", help="Look only in this module.")
    ] = None,
    locale: Annotated[
        str | None, typer.Option("--locale", metavar="TAG", help="The takes' language.")
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Files that no sheet names become lines of --module.")
    ] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Let retakes replace existing takes.")] = False,
    script: Annotated[
        Path | None,
        typer.Option("--script", metavar="SENT.xlsx", help="Take the words from the studio's script."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and show the plan; change nothing.")
    ] = False,
    no_transcode: Annotated[
        bool, typer.Option("--no-transcode", help="Leave transcoding to the build.")
    ] = False,
    platform: PlatformName = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Check, copy, number and transcode WAVs.

    Example: vgt import delivery/ja --replace
    """
    from vgt_cli.pipeline.import_apply import apply_import, transcode_imported
    from vgt_cli.pipeline.import_plan import plan_adoption, plan_delivery, routing_for
    from vgt_cli.pipeline.workspace import reading, writing
    from vgt_cli.project.nearest import did_you_mean

    with Run(directory, as_json) as run:
        target = run.project.settings.platform(platform)
        with (reading if dry_run else writing)(run.project, jobs, run.progress) as workspace:
            routing = routing_for(workspace, module, locale, new, script and run.input_path(script))
            if paths:
                plan = plan_delivery(workspace, [*map(run.input_path, paths)], routing, replace=replace)
            else:
                plan = plan_adoption(workspace, routing)
            run.diagnostics += plan.diagnostics
            if not dry_run:
                apply_import(workspace, plan)
            report_import(run, plan, dry_run)
            if routing.module and plan.takes and routing.module not in workspace.modules.values():
                near = did_you_mean(routing.module, workspace.modules.values())
                run.say(
                    (f"`{routing.module}` is a new module", "bold yellow"), f"; {near}".rstrip("; ") or "."
                )
            if not (dry_run or no_transcode):
                run.data["transcoded"], faults = transcode_imported(workspace, plan, target, scheduler)
                run.diagnostics += faults
                if run.data["transcoded"]:
                    run.say(f"Transcoded {counted(run.data['transcoded'], 'take')} for {target.name}.")


def report_import(run: Run, plan: "ImportPlan", dry_run: bool) -> None:
    counts = Counter[str](take.action for take in plan.takes)
    run.data.update({action: counts[action] for action in _ACTIONS}, refused=plan.refused, transcoded=0)
    run.data["takes"] = [
        {
            **take.destination._asdict(),
            "id": take.resource_id,
            "action": take.action,
            "source": take.source.shown if take.source else take.target,
        }
        for take in plan.takes
    ]
    changed = [take for take in plan.takes if take.action != "unchanged"]
    if changed and (dry_run or len(changed) <= _MOST_LISTED):
        rows = [
            [take.action, "/".join(take.destination[:2]), take.destination.locale, str(take.resource_id)]
            + ([take.source.shown if take.source else take.target] if dry_run else [])
            for take in changed
        ]
        for line in table_lines(["Take", "Line", "Locale", "ID", "From"][: len(rows[0])], rows, right=[3]):
            run.say(*line)
    parts = [f"{counts[action]:,} {action}" for action in _ACTIONS if counts[action]]
    parts += [f"{plan.refused:,} refused"] if plan.refused else []
    opening = "Dry run, so nothing changed" if dry_run else f"Imported {counted(len(changed), 'take')}"
    run.say(
        (opening, "bold yellow" if plan.refused else "bold green"), f": {', '.join(parts)}." if parts else "."
    )
