"""Renaming and removing lines and modules."""

from collections.abc import Iterable
from typing import NamedTuple

from vgt_cli.core.diagnostics import InputError, Place, UsageError, error
from vgt_cli.core.names import line_name, line_name_fault, module_name_fault, name_key, nfc
from vgt_cli.pipeline.relocation import Relocation
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.ids import IdBook
from vgt_cli.project.locks import LIVE, MOVED, RETIRED
from vgt_cli.project.nearest import did_you_mean
from vgt_cli.rules.model import Line, Module


class Outcome(NamedTuple):
    ids: list[int]
    moves: list[tuple[str, str]]
    cells: list[Place]
    """Those that still name what has gone. VGT never rewrites a workbook."""


def split_line(typed: str) -> tuple[str, str]:
    """`MODULE/LINE`, as the commands take it."""
    module, _, line = nfc(typed).replace("\\", "/").partition("/")
    if not module or not line:
        raise UsageError(
            error("usage", f"`{typed}` names no line", "write MODULE/LINE, such as village/guard/hello_01")
        )
    return module, line_name(line)


def whole_module(typed: str) -> str | None:
    """The module, if `MODULE[/LINE]` names no line."""
    module = typed.replace("\\", "/").rstrip("/")
    return None if "/" in module else module


def find_line(module: Module, name: str) -> Line:
    if line := module.lines.get(name_key(name)):
        return line
    hint = (
        did_you_mean(name, (each.name for each in module.lines.values()))
        + f"`vgt list {module.name}` shows its lines"
    )
    raise InputError(error("unknown-line", f"module `{module.name}` has no line `{name}`", hint))


def sound_book(workspace: Workspace) -> IdBook:
    if workspace.ids.diagnostics:
        raise InputError(*workspace.ids.diagnostics)
    return workspace.ids.book


def load_whole(workspace: Workspace, name: str) -> Module:
    """Refuses a module in which a take or a record could be overlooked."""
    module, faults = next(workspace.load([name]))
    if faults := [each for each in faults if each.code in ("bad-lock", "newer-version", "duplicate-name")]:
        raise InputError(*faults)
    return module


def rename(workspace: Workspace, old_typed: str, new_typed: str) -> Outcome:
    (old_module, old_name), (new_module, new_name) = split_line(old_typed), split_line(new_typed)
    for name, fault in ((new_module, module_name_fault(new_module)), (new_name, line_name_fault(new_name))):
        if fault:
            raise InputError(error("bad-name", f"the name `{name}` {fault}", "choose another"))
    book = sound_book(workspace)
    arrived = [] if book.claims(old_module, old_name) else book.claims(new_module, new_name)
    resumed = any(book.has_been(claim, old_module, old_name) for claim in arrived)
    # A module that has lost its only line is a module no more.
    source = load_whole(workspace, (workspace.spelling if resumed else workspace.module_name)(old_module))
    same_module = name_key(source.name) == name_key(new_module)
    target = source if same_module else load_whole(workspace, workspace.spelling(new_module))
    respelt = same_module and name_key(old_name) == name_key(new_name)
    there = None if respelt else target.lines.get(name_key(new_name))
    line = source.lines.get(name_key(old_name), Line(old_name)) if resumed else find_line(source, old_name)
    if not line.ids and not resumed:
        hint = "it has no take yet, so just change its cells; or run `vgt import` first"
        if line.renamed_to:
            hint = f"it is now `{'/'.join(line.renamed_to)}`; rename that"
        raise InputError(error("unknown-line", f"`{source.name}/{line.name}` has no resource ID", hint))
    if there and (there.takes.keys() & line.takes.keys() if resumed else there.ids or there.takes):
        hint = "choose another name, or `vgt remove` that line first"
        raise InputError(error("line-exists", f"there is already a line `{target.name}/{there.name}`", hint))

    change = Relocation(workspace)
    if resumed:
        claims, new_name = arrived, arrived[0].line
        line.ids = [claim.id for claim in claims]
    else:
        claims = [
            claim if same_module and claim.line == new_name else book.revised(claim, LIVE)
            for claim in book.claims(source.name, line.name)
        ]
    for locale in () if same_module else source.take_records:
        for record in source.records(line, locale):
            change.first.add_take(target.name, locale, record)
    for claim in claims:
        change.then.add_id(claim._replace(module=target.name, line=new_name))
    # Without this, deleting the new module's folder would bring the old name back to life.
    for claim in () if same_module else claims:
        change.then.add_id(claim._replace(state=MOVED, module=source.name, line=line.name))
    for take in line.takes.values():
        change.move_take(take, target.name, new_name)
    change.apply()
    return Outcome(list(line.ids), change.moves, [] if respelt else _cells([line]))


def remove(workspace: Workspace, typed: str) -> Outcome:
    book = sound_book(workspace)
    change = Relocation(workspace)
    if name := whole_module(typed):
        folder = workspace.survey.folders.get(name_key(name))
        module = workspace.load_one(folder.name if folder else workspace.module_name(name))
        lines = list(module.lines.values())
        _refuse_to_orphan(workspace, module)
        key = name_key(module.name)
        records = [
            each for history in book.history.values() for each in history if name_key(each.module) == key
        ]
        retirements = [
            book.revised(claim, RETIRED) for line in lines for claim in book.claims(module.name, line.name)
        ]
        change.first.add_retired(sorted([*records, *retirements]))
        if (workspace.project.root / module.folder).exists():
            change.set_aside(module.folder)
        cells = [cell for cell in _cells(lines) if not (cell.file or "").startswith(f"{module.folder}/")]
    else:
        module_name, name = split_line(typed)
        module = load_whole(workspace, workspace.module_name(module_name))
        lines = [line := find_line(module, name)]
        for claim in book.claims(module.name, line.name):
            change.first.add_id(book.revised(claim, RETIRED))
        for take in line.takes.values():
            change.set_take_aside(take)
        cells = _cells(lines)
    change.apply()
    return Outcome(sorted(each for line in lines for each in line.ids), change.moves, cells)


def _refuse_to_orphan(workspace: Workspace, module: Module) -> None:
    for key, files in workspace.sheets.feeds.items():
        for file, other in files if key != name_key(module.name) else ():
            if file.startswith(f"{module.folder}/"):
                message = f"this sheet also has rows for module `{other}`, which would go with it"
                raise InputError(
                    error("sheet-in-use", message, "move the sheet or those rows first", Place(file))
                )


def _cells(lines: Iterable[Line]) -> list[Place]:
    return [row.place() for line in lines if line.script for row in line.script.rows]
