import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from vgt_cli.cli import reports
from vgt_cli.cli.common import AsJson, Directory, Jobs, Run, Strict
from vgt_cli.cli.terminal import write_line


class Format(StrEnum):
    text = "text"
    github = "github"
    junit = "junit"


class _Validation(Run):
    """Here the diagnostics are the output, even those of settings that cannot be read."""

    style = Format.text
    every = False

    def show_diagnostics(self) -> None:
        if self.style is Format.junit:
            print(reports.junit_xml(self.diagnostics, self.strict))
            return
        if self.style is Format.github:
            reports.write_github(self.diagnostics, sys.stdout, self.root)
        else:
            reports.write_text(self.diagnostics, sys.stdout, every=self.every)
        write_line(sys.stdout, (reports.tally(self.diagnostics), "bold green" if self.ok else "bold red"))


def command(
    strict: Strict = False,
    style: Annotated[Format, typer.Option("--format", help="How to print the problems.")] = Format.text,
    every: Annotated[bool, typer.Option("--all", help="List every repeat of a problem.")] = False,
    annotate: Annotated[
        Path | None,
        typer.Option("--annotate", metavar="OUT.xlsx", help="Copy the sheets, with each problem marked."),
    ] = None,
    jobs: Jobs = None,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Report every problem of the sheets, takes and IDs. Changes nothing.

    Example: vgt validate --strict --format github
    """
    from vgt_cli.pipeline.annotation import check_annotation_target, write_annotated
    from vgt_cli.pipeline.validate import validate
    from vgt_cli.pipeline.workspace import reading

    with _Validation(directory, as_json) as run:
        run.strict, run.style, run.every = strict, style, every
        with reading(run.project, jobs, run.progress) as workspace:
            if annotate:
                check_annotation_target(workspace, annotate)
            run.diagnostics += validate(workspace)
            if annotate:
                write_annotated(workspace, run.diagnostics, annotate)
                run.data["path"] = str(annotate.absolute())
                if style is not Format.junit:
                    run.say(f"Wrote {annotate}.")
