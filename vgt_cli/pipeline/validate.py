"""Every problem of a project, in one run."""

from collections.abc import Callable, Iterable

from vgt_cli.core.diagnostics import Diagnostic
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.rules.across import check_across
from vgt_cli.rules.checks import check_module
from vgt_cli.rules.model import Module


def validate(
    workspace: Workspace, also: Callable[[Module], Iterable[Diagnostic]] | None = None
) -> list[Diagnostic]:
    found = workspace.diagnostics()
    summaries = []
    for module, faults in workspace.load(measure=True):
        found += faults
        found += check_module(module, workspace.settings)
        found += also(module) if also else ()
        summaries.append(module.summary())
        workspace.progress("Checking modules", len(summaries), len(workspace.modules))
    found += check_across(summaries, workspace.settings)
    return workspace.settings.apply_rules(found)
