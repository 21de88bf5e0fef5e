"""Puts right what merging two branches can leave: one ID on two lines, and takes under an old name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, error
from vgt_cli.core.names import name_key
from vgt_cli.pipeline.lines import load_whole, split_line, whole_module
from vgt_cli.pipeline.manifest import read_manifest
from vgt_cli.pipeline.modules import take_records
from vgt_cli.pipeline.relocation import Relocation
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.ids import IdBook, owner_key
from vgt_cli.project.locks import LIVE, RETIRED, IdRecord
from vgt_cli.project.nearest import did_you_mean
from vgt_cli.rules.model import Line, Module, Take, record_for


@dataclass
class Repairs:
    renumbered: list[tuple[IdRecord, int | None]] = field(default_factory=list)
    """Each claim that was given up, and the ID that its line has now."""
    moves: list[tuple[str, str]] = field(default_factory=list)
    records: int = 0
    """Take records that followed their line to another module."""
    diagnostics: list[Diagnostic] = field(default_factory=list)


def repair(workspace: Workspace, keep: Sequence[str], shipped: Path | None) -> Repairs:
    if damage := [each for each in workspace.ids.diagnostics if each.code != "id-conflict"]:
        raise InputError(*damage)
    done = Repairs()
    if keepers := _keepers(workspace.ids.book, keep, shipped):
        # The moves are planned again afterwards, but a read-only file should stop the whole repair.
        _reunion(workspace, Repairs()).check()
        _settle(workspace, keepers, done)
        workspace = workspace.again()
    done.diagnostics += workspace.ids.diagnostics
    _reunion(workspace, done).apply()
    return done


def _named(book: IdBook, typed: str) -> list[tuple[str, str]]:
    """The keys of the line that `--keep` names, or of all the lines of the module that it names."""
    if module := whole_module(typed):
        keys = [(name_key(module), line) for line in book.lines.get(name_key(module), ())]
    else:
        keys = [owner_key(claim) for claim in book.claims(*split_line(typed))]
    if not keys:
        rivals = (f"{each.module}/{each.line}" for claims in book.conflicts.values() for each in claims)
        hint = did_you_mean(typed, rivals) + "`vgt validate` names the lines that share an ID"
        raise InputError(error("unknown-line", f"`{typed}` has no resource ID", hint))
    return keys


def _keepers(book: IdBook, keep: Sequence[str], shipped: Path | None) -> dict[int, IdRecord | None]:
    """For each contested ID that the options decide, the claim that stands, if any does."""
    named = {key for typed in keep for key in _named(book, typed)}
    lines = read_manifest(shipped).lines if shipped else []
    released = {each: line for line in lines for each in (line.id, *line.aliases)}

    keepers: dict[int, IdRecord | None] = {}
    for resource_id, claims in book.conflicts.items():
        chosen = [claim for claim in claims if owner_key(claim) in named]
        if not chosen and (was := released.get(resource_id)):
            exact = [
                claim for claim in claims if owner_key(claim) == (name_key(was.module), name_key(was.line))
            ]
            chosen = exact or [claim for claim in claims if book.has_been(claim, was.module, was.line)]
        elif not chosen and shipped:
            # No player has this ID, so either line may keep it.
            chosen = claims[:1]
        if len(chosen) == 1:
            keepers[resource_id] = chosen[0]

    # The line that shipped has since lost the ID, and another branch gave it out again: nobody may keep it.
    for resource_id, was in released.items():
        claims = book.standing(resource_id)
        if (
            claims
            and any(book.has_been(each, was.module, was.line) for each in book.history[resource_id])
            and not any(book.has_been(claim, was.module, was.line) for claim in claims)
            and not any(owner_key(claim) in named for claim in claims)
        ):
            keepers[resource_id] = None
    return keepers


def _settle(workspace: Workspace, keepers: dict[int, IdRecord | None], done: Repairs) -> None:
    """Each loser gets its new ID before it loses the old one, so it is never without."""
    book, change = workspace.ids.book, Relocation(workspace)
    losers: dict[str, list[IdRecord]] = defaultdict(list)
    for resource_id, keeper in keepers.items():
        for claim in book.standing(resource_id):
            if claim != keeper:
                losers[claim.module].append(claim)
                outranking = (
                    book.revised(keeper, LIVE)
                    if keeper and claim.origin == keeper.origin
                    else book.revised(claim, RETIRED)
                )
                change.then.add_id(outranking)

    for name, claims in sorted(losers.items()):
        module = load_whole(workspace, name)
        lost = {(claim.id, name_key(claim.line)) for claim in claims}
        lines = {key: module.lines[key] for _, key in sorted(lost)}
        for key, line in lines.items():
            line.ids = [each for each in line.ids if (each, key) not in lost]
        unnumbered = [line.name for line in lines.values() if line.takes and not line.ids]
        for record in book.allocate(name, unnumbered, workspace.settings):
            change.first.add_id(record)
            lines[name_key(record.line)].ids = [record.id]
        for line in lines.values():
            for locale, take in line.takes.items():
                if take.record and take.record.id not in line.ids:
                    change.first.add_take(name, locale, take.record._replace(id=line.ids[0]))
        done.renumbered += [(claim, lines[name_key(claim.line)].id) for claim in claims]
    change.apply()


def _reunion(workspace: Workspace, done: Repairs) -> Relocation:
    """Brings takes and their records to the lines that were renamed without them."""
    book, change = workspace.ids.book, Relocation(workspace)
    travelled = [owner for each, owner in book.owners.items() if len(book.history[each]) > 1]
    keys = {name_key(record.module) for owner in travelled for record in book.lineage(owner)}
    modules = {key: load_whole(workspace, name) for key, name in workspace.modules.items() if key in keys}
    old_records = {
        key: take_records(workspace.project.root, folder, [])
        for key, folder in workspace.survey.folders.items()
        if key in keys
    }

    def carry_record(module: Module, line: Line, take: Take) -> None:
        if record_for(module.records(line, take.locale), take.sha256):
            return
        homes = {name_key(each.module) for resource_id in line.ids for each in book.history[resource_id]}
        records = [
            record
            for home in sorted(homes & old_records.keys())
            for resource_id in line.ids
            for record in old_records[home].get(take.locale, {}).get(resource_id, ())
        ]
        if record := record_for(records, take.sha256):
            change.first.add_take(module.name, take.locale, record)
            done.records += 1

    for module in modules.values():
        for line, take in module.numbered_takes():
            carry_record(module, line, take)
    for module in modules.values():
        for stranded in module.lines.values():
            if not (stranded.renamed_to and stranded.is_stranded):
                continue
            home = modules[name_key(stranded.renamed_to[0])]
            line = home.lines[name_key(stranded.renamed_to[1])]
            for locale, take in stranded.takes.items():
                if (rival := line.takes.setdefault(locale, take)) is take:
                    carry_record(home, line, take)
                    change.move_take(take, home.name, line.name)
                elif rival.sha256 == take.sha256:
                    change.set_take_aside(take)
                else:
                    message = f"this and {rival.file} are both the {locale} take of `{home.name}/{line.name}`"
                    hint = "delete the one that you do not want, then run `vgt repair` again"
                    done.diagnostics.append(error("duplicate-take", message, hint, Place(take.file)))
    done.moves = change.moves
    return change
