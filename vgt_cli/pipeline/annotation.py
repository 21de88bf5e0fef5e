"""A copy of the sheets that shows each problem in its cell."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from vgt_cli.core.diagnostics import Diagnostic
from vgt_cli.pipeline.report_files import check_workbook_target, write_workbook
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.sheets.options import SheetOptions

_KIND = "annotated copy"
# Excel crawls under many more notes, and nobody would read them.
_MOST_OF_A_CODE = 2_000


def check_annotation_target(workspace: Workspace, target: Path) -> None:
    check_workbook_target(workspace, target, _KIND)


def write_annotated(workspace: Workspace, diagnostics: Sequence[Diagnostic], target: Path) -> None:
    """Holds the sheets that have problems, or a project's only sheet."""
    from vgt_cli.sheets.annotate import annotate_files

    diagnostics = list(_thinned(diagnostics))
    settings, faulty = workspace.settings, {each.file for each in diagnostics}
    sheets = [file.stamped[0] for file in workspace.survey.sheets]
    files = {
        name: (workspace.project.root / name).read_bytes()
        for name in sheets
        if name in faulty or len(sheets) == 1
    }
    options = SheetOptions(settings.source_locale, settings.csv_encoding, settings.columns)
    write_workbook(workspace, target, _KIND, annotate_files(files, diagnostics, options))


def _thinned(diagnostics: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    by_code = defaultdict(list)
    for each in diagnostics:
        by_code[each.code].append(each)
    for code, group in by_code.items():
        yield from group[:_MOST_OF_A_CODE]
        if rest := group[_MOST_OF_A_CODE:]:
            message, hint = f"{len(rest):,} more are left out", "`vgt validate --json` lists them all"
            yield Diagnostic(code, rest[0].severity, None, None, None, message, hint)
