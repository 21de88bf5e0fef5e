from typing import Annotated

import typer

from vgt_cli.cli.common import AsJson, Directory, Run
from vgt_cli.core.words import counted


def command(
    module: Annotated[str, typer.Argument(metavar="MODULE")],
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Write a starter sheet for the takes that no sheet names. hit_01 and hit_02 become the event hit.

    Example: vgt draft combat
    """
    from vgt_cli.pipeline.draft import draft
    from vgt_cli.pipeline.workspace import writing

    with Run(directory, as_json) as run:
        with writing(run.project, None, run.progress) as workspace:
            file, events, lines = draft(workspace, module)
        run.data.update(path=file and str(run.project.root / file), events=events, lines=lines)
        if file:
            run.say(
                ("Wrote ", "bold green"), f"{file}: {counted(events, 'event')} of {counted(lines, 'line')}."
            )
        else:
            run.say("The sheets name every take of this module, so there is nothing to draft.")
