"""Loading modules for work that would be wrong if a sheet, an ID or a take's record were overlooked."""

from collections.abc import Iterator, Sequence

from vgt_cli.core.diagnostics import Diagnostic, InputError
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.rules.model import Module


def named_modules(workspace: Workspace, typed: Sequence[str] | None) -> list[str] | None:
    """The modules that a command names, each once; None for all."""
    return list(dict.fromkeys(map(workspace.module_name, typed))) if typed else None


def named_locales(workspace: Workspace, typed: Sequence[str] | None) -> list[str]:
    """The locales that a command names, each once; by default, every voice locale."""
    settings = workspace.settings
    return list(dict.fromkeys(map(settings.take_locale, typed or settings.voice_locales)))


def whole_modules(
    workspace: Workspace, names: Sequence[str] | None, errors: list[Diagnostic], *, measure: bool = False
) -> Iterator[Module]:
    """Raises InputError for a sheet or a lock file that cannot be read. Lesser faults go to `errors`."""
    general = [each for each in workspace.diagnostics(names) if each.is_error]
    if unreadable := [each for each in general if each.hides_rows]:
        raise InputError(*unreadable)
    errors += general
    count = len(workspace.modules if names is None else names)
    for done, (module, found) in enumerate(workspace.load(names, measure=measure), 1):
        errors += (own := [each for each in found if each.is_error])
        if damage := [each for each in own if (each.file or "").endswith(".lock")]:
            raise InputError(*damage)
        yield module
        workspace.progress("Reading modules", done, count)
