from typing import Annotated

import typer

from vgt_cli.cli.common import AsJson, Directory, Jobs, PlatformName, Run, Scheduler
from vgt_cli.core.words import counted


def command(
    modules: Annotated[list[str] | None, typer.Argument(metavar="[MODULE]...", help="Default: all.")] = None,
    platform: PlatformName = None,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each thing was rebuilt.")] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Compile the sheets to banks, and transcode any audio that needs it.

    Example: vgt build-modules village --explain
    """
    from vgt_cli.pipeline.build import build
    from vgt_cli.pipeline.workspace import writing

    with Run(directory, as_json) as run:
        run.brief = True
        run.data.update(transcoded=0, banks_written=0)
        target = run.project.settings.platform(platform)
        with writing(run.project, jobs, run.progress) as workspace:
            result = build(workspace, target, modules or (), scheduler=scheduler)
        run.diagnostics += result.diagnostics
        run.data.update(transcoded=result.transcoded, banks_written=result.banks_written)
        if explain:
            run.data["rebuilt"] = [
                {
                    "module": module,
                    "why": why,
                    "files": [{"file": file, "why": cause} for file, cause in files],
                }
                for module, why, files in result.rebuilt
            ]
            for module, why, files in result.rebuilt:
                run.say((module, "bold"), f": {why}", "" if files else ", but no built file had to change")
                for file, cause in files:
                    run.say(f"  {file}", (f": {cause}", "dim"))
        folder = run.project.shown(result.folder)
        if result.banks_written or any(each.files for each in result.rebuilt):
            takes, banks = counted(result.transcoded, "take"), counted(result.banks_written, "bank")
            work = f"{takes} transcoded, {banks} written"
            run.say(("Built ", "bold green"), f"{counted(result.modules, 'module')} in {folder}: {work}.")
        else:
            run.say(("Up to date: ", "bold green"), f"{counted(result.modules, 'module')} in {folder}.")
