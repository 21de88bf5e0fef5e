from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from vgt_cli.cli.common import AsJson, Directory, PlatformName, Run


class Target(StrEnum):
    C = "c"
    CSHARP = "csharp"
    WWISE = "wwise"
    UNREAL = "unreal"


def command(
    target: Annotated[Target, typer.Argument(metavar="TARGET", case_sensitive=False)],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="Default: export/ in the project.")
    ] = None,
    platform: PlatformName = None,
    locale: Annotated[
        str | None, typer.Option("--locale", metavar="TAG", help="For wwise and unreal. Default: all.")
    ] = None,
    conversion: Annotated[
        str | None,
        typer.Option("--conversion", metavar="NAME", help="For wwise: a ShareSet. Default: the platform's."),
    ] = None,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Write files for the game's project: the C runtime, event constants, or lists for Wwise and Unreal.

    c writes vgt.h and vgt_events.h, and csharp the same constants. wwise writes a .wsources list of the
    takes, and unreal a media table for each language.

    Example: vgt export c -o ../game/src/vgt
    """
    from vgt_cli.pipeline.export import export
    from vgt_cli.pipeline.workspace import reading

    with Run(directory, as_json) as run:
        run.data["files"] = []
        with reading(run.project, None, run.progress) as workspace:
            exported = export(
                workspace, target, output, platform=platform, locale=locale, conversion=conversion
            )
        run.diagnostics += exported.diagnostics
        run.data["files"] = [str(path) for path in exported.files]
        for path, is_new in exported.files.items():
            run.say(("Wrote " if is_new else "Up to date: ", "bold green"), run.project.shown(path))
