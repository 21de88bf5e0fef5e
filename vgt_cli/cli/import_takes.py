from pathlib import Path
from typing import Annotated

import typer

from vgt_cli.cli.common import AsJson, Directory, Jobs, PlatformName, Run, Scheduler
from vgt_cli.cli.proof import Listen, ModelName, report_listening
from vgt_cli.cli.reject import report_rejected
from vgt_cli.core.words import counted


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
    convert: Annotated[
        bool, typer.Option("--convert", help="Take FLAC, AIFF, Ogg and MP3 files too, as WAV.")
    ] = False,
    alternates: Annotated[
        bool, typer.Option("--alternates", help="Keep every _tk and _alt file of a line, for `vgt select`.")
    ] = False,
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
    listen: Listen = False,
    model: ModelName = None,
    platform: PlatformName = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Check, copy, number and transcode WAVs.

    Example: vgt import delivery/ja --replace
    """
    from vgt_cli.cli.import_report import report_import
    from vgt_cli.core.nearest import did_you_mean
    from vgt_cli.pipeline.importing.apply import apply_import, transcode_imported
    from vgt_cli.pipeline.importing.conversion import Converter
    from vgt_cli.pipeline.importing.plan import plan_adoption, plan_delivery
    from vgt_cli.pipeline.importing.routing import routing_for
    from vgt_cli.pipeline.production.reject import reject_as_script_says
    from vgt_cli.sources.workspace import WritableWorkspace, reading, writing

    with Run(directory, as_json) as run, Converter(other_formats=convert) as converter:
        target = run.project.settings.platform(platform)
        with (reading if dry_run else writing)(run.project, jobs, run.progress) as workspace:
            routing = routing_for(
                workspace, module, locale, new, script and run.input_path(script), alternates=alternates
            )
            delivery = [*map(run.input_path, paths or ())]
            if listen:
                from vgt_cli.pipeline.proofing.delivery import DeliveryProofing

                proofing = DeliveryProofing(workspace, model, scheduler)
                routing = proofing.place_unnamed(delivery, routing, converter)
            if paths:
                plan = plan_delivery(workspace, delivery, routing, replace=replace, converter=converter)
            else:
                plan = plan_adoption(workspace, routing)
            if listen:
                proofing.proof(plan)
            run.diagnostics += plan.diagnostics
            if isinstance(workspace, WritableWorkspace):
                apply_import(workspace, plan)
            report_rejected(run, reject_as_script_says(workspace, routing, plan), dry_run=dry_run)
            report_import(run, plan, dry_run)
            if listen:
                report_listening(run, proofing, plan)
            if routing.module and plan.takes and routing.module not in workspace.modules.values():
                near = did_you_mean(routing.module, workspace.modules.values()).worded()
                run.say((f"`{routing.module}` is a new module", "bold yellow"), f"; {near}" if near else ".")
            if not (dry_run or no_transcode):
                run.data["transcoded"], faults = transcode_imported(workspace, plan, target, scheduler)
                run.diagnostics += faults
                if run.data["transcoded"]:
                    run.say(f"Transcoded {counted(run.data['transcoded'], 'take')} for {target.name}.")
