from typing import Annotated

import typer

from vgt_cli.cli.common import AsJson, Directory, Run
from vgt_cli.core.diagnostics import UsageError, error
from vgt_cli.core.words import counted

_MOST_LISTED = 50


def command(
    lines: Annotated[
        list[str] | None, typer.Argument(metavar="[MODULE/LINE]...", help="Whose takes are still good.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every stale take.")] = False,
    locale: Annotated[
        str | None, typer.Option("--locale", metavar="TAG", help="Only this language. Default: all.")
    ] = None,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Keep takes whose words have changed since they were recorded.

    Example: vgt accept village/guard/hello_01 --locale ja
    """
    from vgt_cli.pipeline.accept import accept
    from vgt_cli.pipeline.lines import split_line
    from vgt_cli.pipeline.workspace import writing

    with Run(directory, as_json) as run:
        if every == bool(lines):
            hint = "`vgt validate` lists the stale takes"
            raise UsageError(error("usage", "give either MODULE/LINE or --all", hint))
        named = [split_line(line) for line in lines] if lines else None
        with writing(run.project, None, run.progress) as workspace:
            accepted = accept(workspace, named, locale)
        run.data["accepted"] = [each._asdict() for each in accepted]
        for each in accepted[:_MOST_LISTED]:
            was = "unknown words" if each.old is None else f'"{each.old}"'
            run.say((f"{each.module}/{each.line} ({each.locale})", "cyan"), f': {was} -> "{each.new}"')
        if accepted[_MOST_LISTED:]:
            run.say((f"... and {len(accepted) - _MOST_LISTED:,} more; --json lists them all", "dim"))
        if accepted:
            run.say((f"Accepted {counted(len(accepted), 'take')}.", "bold green"))
        else:
            run.say("No recording is stale, so nothing changed.")
