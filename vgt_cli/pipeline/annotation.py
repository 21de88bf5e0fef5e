"""A copy of the sheets that shows each problem in its cell."""

from collections.abc import Sequence
from pathlib import Path

from vgt_cli.core.diagnostics import Diagnostic
from vgt_cli.pipeline.report_files import check_workbook_target, write_workbook
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.sheets.options import SheetOptions

_KIND = "annotated copy"


def check_annotation_target(workspace: Workspace, target: Path) -> None:
    check_workbook_target(workspace, target, _KIND)


def write_annotated(workspace: Workspace, diagnostics: Sequence[Diagnostic], target: Path) -> None:
    """Holds the sheets that have problems, or a project's only sheet."""
    from vgt_cli.sheets.annotate import annotate_files

    settings, faulty = workspace.settings, {each.file for each in diagnostics}
    sheets = [file.stamped[0] for file in workspace.survey.sheets]
    files = {
        name: (workspace.project.root / name).read_bytes()
        for name in sheets
        if name in faulty or len(sheets) == 1
    }
    options = SheetOptions(settings.source_locale, settings.csv_encoding, settings.columns)
    write_workbook(workspace, target, _KIND, annotate_files(files, diagnostics, options))
