"""`import --listen`: placing files by their words, and proofing the takes of a plan."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vgt_cli.audio.facts import TakeError, TakeFacts
from vgt_cli.core.diagnostics import Action, Diagnostic, InputError, Remedy, diagnostic, errors_in
from vgt_cli.core.names import natural_order
from vgt_cli.core.references import LineRef
from vgt_cli.core.running.shelf import ShelvedList
from vgt_cli.pipeline.importing.admission import ImportPlan, PlannedTake
from vgt_cli.pipeline.importing.conversion import Converter
from vgt_cli.pipeline.importing.delivery import Delivered, find_delivered
from vgt_cli.pipeline.importing.routing import Router, Routing
from vgt_cli.pipeline.proofing.claims import lines_to_place
from vgt_cli.pipeline.proofing.known_takes import KnownTakes
from vgt_cli.pipeline.proofing.listener import Nameless
from vgt_cli.pipeline.proofing.placing import place_files
from vgt_cli.pipeline.proofing.proof import Proofing
from vgt_cli.project.proofs import DOUBTFUL, RIGHT, Judgement
from vgt_cli.rules.checker import apply_levels
from vgt_cli.rules.takes.proofed import WRONG_LANGUAGE, WRONG_WORDS, wrong_take
from vgt_cli.sources.lookup import parse_line
from vgt_cli.sources.module.model import Module, Take
from vgt_cli.sources.module.proofs import ProofBook
from vgt_cli.sources.take_index import TakeFile, read_takes
from vgt_cli.sources.workspace import Workspace
from vgt_cli.speech.languages import language_for
from vgt_cli.speech.texts import Candidates

_KEPT_OUT = Remedy("listen; if it is right, import it without --listen, and then", Action.ACCEPT)


class _Scope(NamedTuple):
    """Where an unnamed file's line may be."""

    locale: str
    modules: tuple[str, ...]
    """Empty for all."""


class _Usable(NamedTuple):
    file: Delivered
    wav: str
    """The file itself, or its converted copy."""
    facts: TakeFacts


class DeliveryProofing(Proofing):
    def __init__(self, workspace: Workspace, model: str | None = None, scheduler: str | None = None) -> None:
        super().__init__(workspace, model, scheduler)
        self.unnamed: dict[str, Judgement] = {}
        """What each file that no sheet names was heard to say, by its path as shown."""

    def place_unnamed(
        self, paths: Sequence[Path], routing: Routing, converter: Converter | None = None
    ) -> Routing:
        """The routing, with a line for each file that no sheet names but whose words are sure."""
        other_formats = converter is not None and converter.other_formats
        placed: dict[str, LineRef] = {}
        for scope, files in self._unnamed_files(paths, routing, other_formats).items():
            language = language_for(scope.locale)
            if language is None:
                continue
            imported = KnownTakes(scope.locale)
            modules = map(imported.note, self._workspace.load(scope.modules or None))
            texts, speakers = lines_to_place(
                modules, scope.locale, routing.script.words if routing.script else {}
            )
            candidates = Candidates(texts)
            # A recorder numbers its files, so their names may give the order of recording.
            usable = self._usable(files, converter)
            clips = [
                Nameless(facts.seconds, partial(self.listener.read, wav, facts), language, candidates)
                for _, wav, facts in usable
            ]
            known = {
                at: match
                for at, each in enumerate(usable)
                if (match := imported.match(each.facts.sha256)) and match.line in texts
            }
            found = place_files(clips, texts, speakers, self.listener.matches, known)
            for each, (line, heard) in zip(usable, found, strict=True):
                self.unnamed[each.file.shown] = Judgement(RIGHT if line else DOUBTFUL, heard, line)
                if line:
                    placed[each.file.path] = parse_line(line)
        return replace(routing, by_ear=lambda file, locale, modules: placed.get(file.path))

    def _usable(self, files: list[Delivered], converter: Converter | None) -> list[_Usable]:
        """In the order of their names. A file that cannot be read or converted stays unplaced."""
        read = self._measured(files)
        converted = converter.convert(self._workspace, files, read) if converter else {}
        copies = {path: each for path, each in converted.items() if isinstance(each, Delivered)}
        read |= self._measured(copies.values())
        usable = []
        for file in sorted(files, key=lambda each: natural_order(each.path)):
            wav = copies.get(file.path, file).path
            with suppress(TakeError):
                if facts := read[wav].facts():
                    usable.append(_Usable(file, wav, facts))
        return usable

    def _measured(self, files: Iterable[Delivered]) -> dict[str, TakeFile]:
        sizes = {file.path: file.stamp[0] for file in files}
        return dict(read_takes(sizes, self._workspace.workers, self._workspace.progress, measure=True))

    def _unnamed_files(
        self, paths: Sequence[Path], routing: Routing, other_formats: bool
    ) -> dict[_Scope, list[Delivered]]:
        unnamed = defaultdict(list)

        def note(file: Delivered, locale: str, modules: list[str]) -> LineRef | None:
            unnamed[_Scope(locale, tuple(modules))].append(file)
            return None

        router = Router(self._workspace, replace(routing, by_ear=note))
        for file in find_delivered(self._workspace.project, paths, other_formats=other_formats)[0]:
            # The plan reports each refusal.
            with suppress(InputError):
                router.route(file)
        return unnamed

    def proof(self, plan: ImportPlan) -> None:
        """Add the findings to the plan, and take out of it the takes that a rule makes an error of."""
        by_module = defaultdict(list)
        for planned in plan.takes:
            by_module[planned.destination.module].append(planned)
        for module in self._workspace.load(list(by_module)):
            self._add_planned(module, by_module[module.name])
        self.listen()

        admitted = []
        for planned in plan.takes:
            findings = self._findings(planned)
            if planned.action == "unchanged" or not errors_in(findings):
                admitted.append(planned)
                plan.diagnostics += findings
            else:
                plan.diagnostics += [each._replace(remedy=_KEPT_OUT) for each in findings]
        # A take's alternates stay out with it, since they count on its record and its ID.
        kept_out = {each.destination for each in plan.takes} - {each.destination for each in admitted}
        plan.alternates = [each for each in plan.alternates if each.destination not in kept_out]
        with_alternates = {each.destination.line_ref for each in plan.alternates}
        unused = {each.resource_id for each in plan.takes if each.destination.line_ref not in with_alternates}
        unused -= {each.resource_id for each in admitted}
        plan.new_ids = [record for record in plan.new_ids if record.id not in unused]
        plan.refused += len(plan.takes) - len(admitted)
        plan.takes = ShelvedList(admitted)
        plan.diagnostics = [self._with_what_was_heard(each) for each in plan.diagnostics]

    def _add_planned(self, module: Module, takes: list[PlannedTake]) -> None:
        root, folder = self._workspace.project.root, self._workspace.folder(module.name)
        locales = {planned.destination.locale for planned in takes}
        books = {locale: ProofBook(root, folder.proof_locks.get(locale, ())) for locale in locales}
        for planned in sorted(takes, key=lambda each: each.destination.locale):
            destination, facts = planned.destination, planned.facts
            line = module.line_named(destination.line)
            line.ids = line.ids or [planned.resource_id]
            old = line.takes.get(destination.locale)
            take = Take(
                locale=destination.locale,
                file=planned.target,
                sha256=facts.sha256,
                facts=facts,
                record=planned.record or (old.record if old and old.sha256 == facts.sha256 else None),
                lipsync=None,
                proofs=books[destination.locale].on_audio(facts.sha256, facts.samples_hash),
            )
            self.add(
                module, line, take, planned.source.path if planned.source else f"{root}/{planned.target}"
            )

    def _findings(self, planned: PlannedTake) -> list[Diagnostic]:
        record = self.records[planned.destination]
        file = planned.source.shown if planned.source else planned.target
        finding = wrong_take(planned.destination, file, record)
        if finding is None:
            return []
        rule = WRONG_LANGUAGE if record.judgement.spoken_in else WRONG_WORDS
        remark = diagnostic(
            rule.code, rule.severity, finding.message, finding.remedy, finding.place, finding.subject
        )
        return apply_levels(self._workspace.settings, [remark])

    def _with_what_was_heard(self, fault: Diagnostic) -> Diagnostic:
        judgement = self.unnamed.get(fault.file or "")
        if fault.code != "unmatched-take" or judgement is None:
            return fault
        return fault._replace(message=f'{fault.message}, and "{judgement.heard}" is not surely any one line')
