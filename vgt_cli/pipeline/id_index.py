"""Each module's view of the resource IDs. The lock files are parsed only when one has changed."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from vgt_cli.bank.container import IdRange
from vgt_cli.core.diagnostics import Diagnostic
from vgt_cli.core.names import name_key
from vgt_cli.pipeline.state import State, code_stamp, digest, pack, unpack
from vgt_cli.pipeline.survey import Survey
from vgt_cli.project.ids import IdBook, NumberedLine, owner_key, runs
from vgt_cli.project.locks import IdRecord, parse_ids
from vgt_cli.project.paths import Project
from vgt_cli.rules.across import check_id_conflicts


class _View(NamedTuple):
    name: str
    stamp: bytes
    ranges: tuple[tuple[int, int, int], ...]
    """First, last, and the ID that an alias stands for."""
    packed: bytes


class IdIndex:
    def __init__(self, project: Project, survey: Survey, state: State, rehash: bool) -> None:
        self._root = project.root
        self._locks = [
            (folder.ids_lock, folder.name) for folder in survey.folders.values() if folder.ids_lock
        ]
        self._retired = survey.retired_lock
        stamps = [stamped for stamped, _ in self._locks] + ([self._retired] if self._retired else [])
        version = (code_stamp(), survey.stamp(stamps))
        saved = None if rehash else state.load(version, "ids")
        if saved is None:
            book, damage = self._read
            saved = [*damage, *check_id_conflicts(book)], _views(book)
            state.save(saved, version, "ids")
        self.diagnostics = [Diagnostic(*each) for each in saved[0]]
        self._views = {key: _View(*view) for key, view in saved[1].items()}

    @property
    def book(self) -> IdBook:
        return self._read[0]

    def modules(self) -> dict[str, str]:
        """The key and name of each module that has a line with an ID."""
        return {key: view.name for key, view in self._views.items() if view.ranges}

    def stamp(self, key: str) -> bytes:
        return self._views[key].stamp if key in self._views else b""

    def ranges(self, module: str) -> list[IdRange]:
        view = self._views.get(name_key(module))
        return [
            IdRange(first, last, module, alias_of) for first, last, alias_of in (view.ranges if view else ())
        ]

    def lines(self, key: str) -> tuple[dict[str, NumberedLine], dict[str, tuple[str, str]]]:
        """By line key: the module's numbered lines, and where each name that it once had has gone."""
        if key not in self._views:
            return {}, {}
        lines, renamed = unpack(self._views[key].packed)
        return {line_key: NumberedLine(*line) for line_key, line in lines.items()}, renamed

    @cached_property
    def _read(self) -> tuple[IdBook, list[Diagnostic]]:
        records: list[IdRecord] = []
        damage: list[Diagnostic] = []
        for stamped, module in [*self._locks, *([(self._retired, None)] if self._retired else [])]:
            read, faults = parse_ids((self._root / stamped[0]).read_bytes(), stamped[0], module)
            records += read
            damage += faults
        return IdBook(records), damage


def _views(book: IdBook) -> dict[str, _View]:
    renamed: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for resource_id, owner in book.owners.items():
        if len(book.history[resource_id]) > 1:
            for module_key, line_key in sorted(set(map(owner_key, book.lineage(owner))) - {owner_key(owner)}):
                renamed[module_key][line_key] = (owner.module, owner.line)

    views = {}
    for key in {*book.lines, *renamed}:
        claims = book.lines.get(key, {})
        lines = {line_key: (each[0].line, [claim.id for claim in each]) for line_key, each in claims.items()}
        ranges = [(first, last, 0) for first, last in runs(ids[0] for _, ids in lines.values())]
        ranges += [(alias, alias, ids[0]) for _, ids in lines.values() for alias in ids[1:]]
        packed = pack([lines, renamed.get(key, {})])
        name = next((each[0].module for each in claims.values()), key)
        views[key] = _View(name, digest(packed), tuple(ranges), packed)
    return dict(sorted(views.items()))
