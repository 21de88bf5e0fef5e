"""What an import would do. Planning changes no project file, so a dry run shows exactly the real one."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from vgt_cli.audio.facts import TakeError, TakeFacts, unpack_facts
from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, UsageError, error
from vgt_cli.core.files import holds
from vgt_cli.core.locales import COMMON
from vgt_cli.core.names import module_name_fault, name_key, nfc
from vgt_cli.core.words import same_words
from vgt_cli.pipeline.delivery import Delivered, Destination, Router, Routing, find_delivered
from vgt_cli.pipeline.modules import read_cues, split_suffix
from vgt_cli.pipeline.sent import SentScript, TakeKey, take_key
from vgt_cli.pipeline.take_index import Reading, Seen, read_takes, take_diagnostic
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.locks import RECORDED, SCRATCH, IdRecord, TakeRecord
from vgt_cli.rules.across import check_limit
from vgt_cli.rules.checks import check_audio
from vgt_cli.rules.model import Line, Module, Take, record_for

Action = Literal["added", "replaced", "adopted", "updated", "unchanged"]
"""`updated`: the audio is the same, but its words or its lip sync are new."""

Words = Mapping[TakeKey, str | None]
"""The takes that were asked for, and the words that each was made from, which may not be the sheet's."""


class PlannedTake(NamedTuple):
    destination: Destination
    action: Action
    source: Delivered | None
    """None for a take that is already in `audio/`."""
    target: str
    facts: TakeFacts
    resource_id: int
    record: TakeRecord | None
    """None if the lock file already says all there is to say."""
    new_lipsync: str | None = None
    """Where the source's lip sync goes, if it is not there yet."""
    old_lipsync: str | None = None
    """One that no longer fits the audio."""

    @property
    def copies_audio(self) -> bool:
        return self.action in ("added", "replaced")


@dataclass
class ImportPlan:
    takes: list[PlannedTake] = field(default_factory=list)
    new_ids: list[IdRecord] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    refused: int = 0
    superseded: list[str] = field(default_factory=list)
    """Scratch takes that would play in place of a `common` recording."""


class _Arrival(NamedTuple):
    destination: Destination
    source: Delivered | None
    facts: TakeFacts


def routing_for(
    workspace: Workspace, module: str | None, locale: str | None, new: bool, script: Path | None = None
) -> Routing:
    """Check the command's options against the project."""
    if new and module is None:
        raise UsageError(error("usage", "--new needs --module", "say which module the new lines belong to"))
    if module is not None:
        if fault := module_name_fault(nfc(module)):
            raise UsageError(error("bad-name", f"the module name `{module}` {fault}", "choose another"))
        module = workspace.spelling(module)
    locale = None if locale is None else workspace.settings.take_locale(locale)
    sent = SentScript(workspace, script) if script else None
    if sent and locale and locale not in sent.locales:
        message = f"this script is for {', '.join(sent.locales)}, not {locale}"
        raise InputError(error("bad-script", message, "give the script of these takes", Place(sent.shown)))
    return Routing(module, locale, new, sent)


def plan_delivery(
    workspace: Workspace,
    paths: Sequence[Path],
    routing: Routing,
    *,
    replace: bool = False,
) -> ImportPlan:
    delivered, found = find_delivered(workspace.project, paths)
    return plan_files(workspace, delivered, found, Router(workspace, routing).route, routing, replace)


def plan_files(
    workspace: Workspace,
    delivered: Sequence[Delivered],
    found: list[Diagnostic],
    route: Callable[[Delivered], Destination],
    routing: Routing,
    replace: bool,
) -> ImportPlan:
    """`delivered` and `found` are from `find_delivered`."""
    routed = []
    for file in delivered:
        try:
            routed.append((file, route(file)))
        except InputError as refusal:
            found += refusal.diagnostics
    plan = plan_takes(
        workspace, routed, replace=replace, words=routing.script.words if routing.script else None
    )
    plan.diagnostics[:0] = workspace.settings.apply_rules(found)
    plan.refused += len(delivered) - len(routed)
    return plan


def plan_takes(
    workspace: Workspace,
    routed: Sequence[tuple[Delivered, Destination]],
    *,
    replace: bool = False,
    words: Words | None = None,
    kind: str = RECORDED,
) -> ImportPlan:
    """For files whose destinations are settled."""
    planner = _Planner(workspace, replace, words, kind)
    arrivals = defaultdict(list)
    for arrival in _checked(
        workspace, _without_rivals(routed, planner.plan.diagnostics), planner.plan.diagnostics
    ):
        arrivals[arrival.destination.module].append(arrival)
    for module, faults in workspace.load(sorted(arrivals, key=name_key), measure=True):
        planner.add_module(module, faults, arrivals.pop(module.name))
    planner.plan.refused = len(routed) - len(planner.plan.takes)
    return planner.finish()


def plan_adoption(workspace: Workspace, routing: Routing) -> ImportPlan:
    """For the takes that were saved straight into `audio/`."""
    planner = _Planner(workspace, True, routing.script.words if routing.script else None, RECORDED)
    names = [workspace.module_name(routing.module)] if routing.module else None
    found = [
        each
        for each in workspace.diagnostics(names)
        if "/audio/" in (each.file or "") or each.code == "bad-name"
    ]
    for module, faults in workspace.load(names, measure=True):
        about_takes = [each for each in faults if (each.file or "").startswith(f"{module.folder}/audio/")]
        found += about_takes
        planner.plan.refused += sum(each.is_error for each in about_takes)
        arrivals = [
            _Arrival(Destination(module.name, line.name, locale), None, take.facts)
            for line in module.lines.values()
            for locale, take in line.takes.items()
            if take.facts and not line.is_stranded and routing.locale in (None, locale)
        ]
        planned = len(planner.plan.takes)
        planner.add_module(module, faults, arrivals)
        planner.plan.refused += len(arrivals) - (len(planner.plan.takes) - planned)
    planner.plan.diagnostics[:0] = workspace.settings.apply_rules(found)
    return planner.finish()


def _without_rivals(
    routed: Iterable[tuple[Delivered, Destination]], found: list[Diagnostic]
) -> Iterator[tuple[Delivered, Destination]]:
    rivals = defaultdict(list)
    for file, destination in routed:
        rivals[tuple(map(name_key, destination))].append((file, destination))
    for group in rivals.values():
        if len(group) == 1:
            yield group[0]
            continue
        for at, (file, (module, line, locale)) in enumerate(group):
            message = f"this and {group[at - 1][0].shown} are both the {locale} take of `{module}/{line}`"
            found.append(
                error("duplicate-take", message, "import only the one that you want", Place(file.shown))
            )


def _checked(
    workspace: Workspace, routed: Iterable[tuple[Delivered, Destination]], found: list[Diagnostic]
) -> Iterator[_Arrival]:
    files = list(routed)
    readings = [Reading(file.path, file.stamp[0], True) for file, _ in files]
    seen: dict[str, Seen] = {
        reading.path: each for reading, each in read_takes(readings, workspace.workers, workspace.progress)
    }
    for file, destination in files:
        _, _, facts, fault = seen[file.path]
        if fault:
            found.append(error(*fault, Place(file.shown)))
        elif facts:
            try:
                if file.lipsync:
                    read_cues(workspace.project.root, file.lipsync)
            except TakeError as bad_cues:
                found.append(take_diagnostic(bad_cues, workspace.project.shown(file.lipsync or "")))
            else:
                yield _Arrival(destination, file, unpack_facts(facts))


class _Planner:
    def __init__(self, workspace: Workspace, replace: bool, words: Words | None, kind: str) -> None:
        if workspace.ids.diagnostics:
            raise InputError(*workspace.ids.diagnostics)
        self._workspace = workspace
        self._replace = replace
        self._words = words
        self._kind = kind
        self.plan = ImportPlan()

    def finish(self) -> ImportPlan:
        if self.plan.new_ids:
            book, modules = self._workspace.ids.book, {name_key(each.module) for each in self.plan.new_ids}
            if faults := [
                *check_limit(len(book.owners) + len(self.plan.new_ids), limits.PROJECT_LINES, "lines"),
                *check_limit(len({*self._workspace.modules, *modules}), limits.PROJECT_MODULES, "modules"),
            ]:
                raise InputError(*faults)
        return self.plan

    def add_module(self, module: Module, faults: list[Diagnostic], arrivals: list[_Arrival]) -> None:
        if damage := [each for each in faults if each.is_error and (each.file or "").endswith(".lock")]:
            self.plan.diagnostics += damage
            return
        accepted = []
        for arrival in arrivals:
            _, name, locale = arrival.destination
            line = module.lines.setdefault(name_key(name), Line(name))
            old = line.takes.get(locale)
            if self._kind == SCRATCH and (COMMON in line.takes or (old and not old.is_scratch)):
                continue
            if self._is_asked_for(arrival, old) and self._may_enter(arrival, old):
                accepted.append((arrival, line, old))
        refused = self._judge(module, accepted)
        accepted = [
            each for each in accepted if each[1].takes[each[0].destination.locale].file not in refused
        ]

        unnumbered = {name_key(line.name): line for _, line, _ in accepted if not line.ids}
        if unnumbered:
            names = [line.name for line in unnumbered.values()]
            try:
                records = self._workspace.ids.book.allocate(module.name, names, self._workspace.settings)
            except InputError as exhausted:
                self.plan.diagnostics += exhausted.diagnostics
                records = []
            self.plan.new_ids += records
            for record in records:
                unnumbered[name_key(record.line)].ids = (record.id,)
        self.plan.takes += [self._planned(module, *each) for each in accepted if each[1].ids]
        for arrival, line, _ in accepted:
            if arrival.destination.locale == COMMON and line.ids:
                self.plan.superseded += [take.file for take in line.takes.values() if take.is_scratch]

    def _is_asked_for(self, arrival: _Arrival, old: Take | None) -> bool:
        """New audio that the script does not list has no known words, and may not be this line at all."""
        if self._words is None or take_key(*arrival.destination) in self._words:
            return True
        if old and old.record and old.sha256 == arrival.facts.sha256:
            return True
        module, line, locale = arrival.destination
        message = f"the script does not ask for the {locale} take of `{module}/{line}`"
        hint = "import it with its own script, or without --script if it says what the sheet says now"
        place = Place(arrival.source.shown if arrival.source else old.file if old else None)
        self.plan.diagnostics.append(error("not-in-script", message, hint, place))
        return False

    def _may_enter(self, arrival: _Arrival, old: Take | None) -> bool:
        if old is None or old.sha256 == arrival.facts.sha256 or old.is_scratch or self._replace:
            return True
        module, line, locale = arrival.destination
        assert arrival.source
        message = f"`{module}/{line}` already has a different {locale} take"
        hint = "if this is a retake, import it with --replace"
        self.plan.diagnostics.append(error("take-exists", message, hint, Place(arrival.source.shown)))
        return False

    def _judge(self, module: Module, accepted: list[tuple[_Arrival, Line, Take | None]]) -> set[str | None]:
        """Run the delivery check as if the takes were in, and return the files that its rules refuse."""
        fresh = set()
        for (destination, source, facts), line, old in accepted:
            if old is None or old.sha256 != facts.sha256 or old.record is None:
                file = source.shown if source else old.file if old else ""
                line.takes[destination.locale] = Take(
                    destination.locale, file, facts.sha256, facts, None, None
                )
                fresh.add(file)
        if not fresh or self._kind == SCRATCH:
            return set()
        settings = self._workspace.settings
        remarks = settings.apply_rules(each for each in check_audio(module, settings) if each.file in fresh)
        self.plan.diagnostics += remarks
        return {each.file for each in remarks if each.is_error}

    def _planned(self, module: Module, arrival: _Arrival, line: Line, old: Take | None) -> PlannedTake:
        (_, _, locale), source, facts = arrival
        destination = Destination(module.name, line.name, locale)
        audio = self._workspace.folder(module.name).audio_folder(locale)
        target = old.file if old else f"{audio}/{line.name}.wav"
        same_audio = old is not None and old.sha256 == facts.sha256
        known = record_for(module.records(line, locale), facts.sha256)
        record = self._record(module, line, destination, facts.sha256, known)

        new_lipsync, old_lipsync = None, old.lipsync if old else None
        if source and source.lipsync:
            new_lipsync = target[:-4] + split_suffix(source.lipsync)[1]
            if old_lipsync == new_lipsync:
                old_lipsync = None
                if holds(
                    os.path.join(self._workspace.project.root, new_lipsync), Path(source.lipsync).read_bytes()
                ):
                    new_lipsync = None
        elif same_audio:
            old_lipsync = None

        action: Action = "added" if old is None else "replaced"
        if same_audio:
            action = "adopted" if known is None else "updated" if record or new_lipsync else "unchanged"
        return PlannedTake(
            destination, action, source, target, facts, line.ids[0], record, new_lipsync, old_lipsync
        )

    def _record(
        self, module: Module, line: Line, destination: Destination, sha256: str, known: TakeRecord | None
    ) -> TakeRecord | None:
        locale = destination.locale
        words = (self._words or {}).get(take_key(*destination), line.words(locale))
        # Audio seen before still says the words that it was made for, whatever the sheet says now.
        if known and self._kind == RECORDED and not _corrects(module, line, locale, known, words):
            return None
        kind = known.kind if known else self._kind
        if known and known.words == words:
            return None
        return module.next_record(line, locale, kind, sha256, words)


def _corrects(module: Module, line: Line, locale: str, known: TakeRecord, words: str | None) -> bool:
    """Whether `words` replace those of a known take: unknown ones, or ones that came from the sheet.

    So a script can show that a take is stale, but an old take that is delivered again stays stale.
    """
    if known.words is None or words is None or known.kind == SCRATCH:
        return known.words is None
    # If it had these words once, `accept` has moved it on since.
    had_them = any(each[3:] == (known.sha256, words) for each in module.records(line, locale))
    in_sheet = same_words(known.words, line.words(locale) or "")
    return in_sheet and not had_them and not same_words(known.words, words)
