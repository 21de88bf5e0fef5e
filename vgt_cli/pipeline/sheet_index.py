"""Which sheet files feed which modules. A file is parsed only when its bytes are new."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, error
from vgt_cli.core.files import file_sha256
from vgt_cli.core.names import name_key
from vgt_cli.core.progress import Progress
from vgt_cli.core.script import ModuleScript
from vgt_cli.core.workers import Workers
from vgt_cli.pipeline.state import State, code_stamp, digest
from vgt_cli.pipeline.survey import SheetFile, Survey
from vgt_cli.project.paths import Project
from vgt_cli.rules.across import check_limit
from vgt_cli.sheets.options import SheetOptions

# Below this, starting worker processes costs more than the parsing that they would share.
_PARALLEL_BYTES = 400_000


class _Known(NamedTuple):
    stamp: bytes
    sha256: bytes
    diagnostics: tuple[Diagnostic, ...]
    modules: dict[str, bytes]
    """Each module that the file feeds, and the digest of its rows."""


class _Parse(NamedTuple):
    root: Path
    file: SheetFile
    options: SheetOptions


_Parsed = tuple[bytes, list[Diagnostic], dict[str, bytes], dict[str, int]]


def _parse(task: _Parse) -> _Parsed:
    from vgt_cli.sheets.parse import parse_sheet_file

    shown, size, *_ = task.file.stamped
    if size > limits.WORKBOOK_UNZIPPED_BYTES:
        return b"", [error("limit", "the file is past the limit of 2 GiB", "split it", Place(shown))], {}, {}
    content = (task.root / shown).read_bytes()
    return hashlib.sha256(content).digest(), *parse_sheet_file(
        content, shown, task.file.home_module, task.options
    )


class SheetIndex:
    def __init__(
        self,
        project: Project,
        survey: Survey,
        state: State,
        workers: Workers,
        progress: Progress,
        rehash: bool,
    ) -> None:
        settings = project.settings
        self._root = project.root
        self._state = state
        self._options = SheetOptions(settings.source_locale, settings.csv_encoding, settings.columns)
        self._version = (code_stamp(), self._options)
        self._files = {file.stamped[0]: file for file in survey.sheets}
        self._rows: dict[str, dict[str, bytes]] = {}

        saved = state.load(self._version, "sheets") or {}
        self._known: dict[str, _Known] = {}
        stamps = {shown: survey.stamp([file.stamped]) for shown, file in self._files.items()}
        changed = []
        for shown, file in self._files.items():
            known = _Known(*saved[shown]) if shown in saved else None
            if known and (
                (known.stamp == stamps[shown] and not rehash)
                or known.sha256.hex() == file_sha256(self._root / shown)
            ):
                diagnostics = tuple(Diagnostic(*each) for each in known.diagnostics)
                self._known[shown] = known._replace(stamp=stamps[shown], diagnostics=diagnostics)
            else:
                changed.append(_Parse(self._root, file, self._options))

        least_lines: dict[str, int] = defaultdict(int)
        parallel = sum(task.file.stamped[1] for task in changed) >= _PARALLEL_BYTES
        parsed = workers.map(_parse, changed) if parallel else ((task, _parse(task)) for task in changed)
        for done, (task, (sha256, found, rows, counts)) in enumerate(parsed, 1):
            # Refuse as soon as the limit is certainly passed, not after reading and checking all the rest.
            for module, count in counts.items():
                least_lines[name_key(module)] = max(count, least_lines[name_key(module)])
            if faults := list(check_limit(sum(least_lines.values()), limits.PROJECT_LINES, "lines")):
                raise InputError(*faults)
            shown = task.file.stamped[0]
            state.save(rows, (self._version, sha256), "rows", shown)
            digests = {module: digest(packed) for module, packed in rows.items()}
            self._known[shown] = _Known(stamps[shown], sha256, tuple(found), digests)
            progress("Reading sheets", done, len(changed))
        self._known = dict(sorted(self._known.items()))
        state.save(self._known, self._version, "sheets")

        self.feeds: dict[str, list[tuple[str, str]]] = defaultdict(list)
        """A module's key to each file that feeds it, with the module's name as that file spells it."""
        for shown, known in self._known.items():
            for module in known.modules:
                self.feeds[name_key(module)].append((shown, module))

    def diagnostics(self) -> Iterator[Diagnostic]:
        return (found for known in self._known.values() for found in known.diagnostics)

    def stamp(self, key: str) -> bytes:
        return digest([self._known[shown].modules[module] for shown, module in self.feeds.get(key, ())])

    def script(self, name: str) -> tuple[ModuleScript, list[Diagnostic]]:
        from vgt_cli.sheets.assemble import assemble

        parts = [self._rows_of(shown).get(module) for shown, module in self.feeds.get(name_key(name), ())]
        return assemble(name, [part for part in parts if part is not None])

    def outline(self, name: str) -> tuple[Sequence[str], Sequence[str]]:
        """The names of a module's lines, and its text locales: all that routing a delivery needs."""
        version = (self._version, self.stamp(name_key(name)))
        outline: tuple[Sequence[str], Sequence[str]] | None = self._state.load(version, "outline", name)
        if outline is None:
            script, _ = self.script(name)
            outline = [line.name for line in script.lines.values()], script.text_locales
            self._state.save(outline, version, "outline", name)
        return outline

    def _rows_of(self, shown: str) -> dict[str, bytes]:
        rows: dict[str, bytes] | None = self._rows.get(shown)
        if rows is None:
            rows = self._state.load((self._version, self._known[shown].sha256), "rows", shown)
        if rows is None:
            sha256, _, rows, _ = _parse(_Parse(self._root, self._files[shown], self._options))
            self._state.save(rows, (self._version, sha256), "rows", shown)
        if len(rows) > 1:
            self._rows[shown] = rows
        return rows
