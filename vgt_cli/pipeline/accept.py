"""Keeping a take although its line's words have changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, InputError, error
from vgt_cli.core.files import check_writable
from vgt_cli.pipeline.lines import find_line
from vgt_cli.pipeline.lock_writes import LockWrites
from vgt_cli.pipeline.whole import whole_modules
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.locks import RECORDED
from vgt_cli.rules.model import Line, Module, Take


class Accepted(NamedTuple):
    module: str
    line: str
    locale: str
    old: str | None
    """None if the take's words were not known."""
    new: str


def accept(
    workspace: Workspace, lines: Sequence[tuple[str, str]] | None, locale: str | None = None
) -> list[Accepted]:
    """Record that takes stand for the sheets' present words. Hold the write lock.

    `lines` are (module, line) pairs; None means all. Raises InputError, and then nothing has changed.
    """
    locale = locale and workspace.settings.take_locale(locale)
    named = defaultdict(list)
    for module_name, line_name in lines or ():
        named[workspace.module_name(module_name)].append(line_name)
    locks, accepted = LockWrites(workspace), []
    for module in whole_modules(workspace, None if lines is None else list(named), []):
        chosen = {line.name: line for line in (find_line(module, name) for name in named[module.name])}
        if refusals := [each for line in chosen.values() if (each := _refusal(module, line, locale))]:
            raise InputError(*refusals)
        for line in (module.lines if lines is None else chosen).values():
            for take in _takes(line, locale):
                words = line.words(take.locale)
                if words is None or take.record is None or take.is_scratch:
                    continue
                if take.record.words is None or line.is_stale(take):
                    record = module.next_record(line, take.locale, RECORDED, take.sha256, words)
                    locks.add_take(module.name, take.locale, record)
                    accepted.append(Accepted(module.name, line.name, take.locale, take.record.words, words))
    check_writable(locks.targets)
    locks.commit()
    return accepted


def _takes(line: Line, locale: str | None) -> list[Take]:
    return [take for take in line.takes.values() if locale in (None, take.locale)]


def _refusal(module: Module, line: Line, locale: str | None) -> Diagnostic | None:
    takes = _takes(line, locale)
    if any(take.record and not take.is_scratch for take in takes):
        return None
    what = f"{locale} take" if locale else "take"
    if not takes:
        fault, hint = f"has no {what}", "record it, then run `vgt import`"
    elif any(take.is_scratch for take in takes):
        fault, hint = f"has only a scratch {what}", "run `vgt scratch` to speak the new words"
    else:
        fault, hint = f"has a {what} that is not imported", "run `vgt import` with no path to adopt it"
    return error("nothing-to-accept", f"`{module.name}/{line.name}` {fault}", hint, module.place(line))
