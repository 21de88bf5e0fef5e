"""Brings a platform's build up to date. With any error, nothing is written and the last build stands."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, InputError, has_errors
from vgt_cli.core.files import check_writable
from vgt_cli.core.names import name_key
from vgt_cli.pipeline.encoding import Encoding
from vgt_cli.pipeline.outputs import Outputs
from vgt_cli.pipeline.stamps import Stamp, stamp_of
from vgt_cli.pipeline.state import code_stamp, digest
from vgt_cli.pipeline.tables import index_banks
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.platform import Platform
from vgt_cli.project.settings import QUALITY_RULES
from vgt_cli.rules.across import check_across
from vgt_cli.rules.model import ModuleSummary

if TYPE_CHECKING:
    from vgt_cli.pipeline.module_build import ModuleBuild

_REASONS = {
    "sheets": "its rows changed",
    "ids": "its IDs changed",
    "takes": "its takes or their records were touched",
    "settings": "the settings changed",
    "encoder": "the encoder changed",
}


class Rebuilt(NamedTuple):
    module: str
    why: str
    files: Sequence[tuple[str, str]]
    """Each file that was written or removed, and why."""


@dataclass
class BuildResult:
    folder: Path
    diagnostics: list[Diagnostic]
    """Only warnings."""
    modules: int = 0
    transcoded: int = 0
    banks_written: int = 0
    rebuilt: list[Rebuilt] = field(default_factory=list)


class _Last(NamedTuple):
    """What a module was last built from."""

    inputs: dict[str, bytes]
    outputs: bytes
    events_json: Stamp | None
    audio_format: tuple[str, str]
    summary: ModuleSummary
    diagnostics: Sequence[Diagnostic]


def build(
    workspace: Workspace,
    platform: Platform,
    modules: Sequence[str] = (),
    *,
    scheduler: str | None = None,
    folder: Path | None = None,
) -> BuildResult:
    """Build the named modules, or all. Hold the write lock. Raises InputError with all diagnostics."""
    return _Build(
        workspace, platform, scheduler, folder or workspace.project.build_folder(platform.name)
    ).run(modules)


class _Build:
    def __init__(self, workspace: Workspace, platform: Platform, scheduler: str | None, folder: Path) -> None:
        self._workspace = workspace
        self._settings = settings = workspace.settings
        self._platform = platform
        self._encoding = Encoding(workspace, platform, scheduler)
        self._outputs = Outputs(folder)
        self._state_name = ("build", workspace.project.shown(folder))
        saved = workspace.state.load(code_stamp(), *self._state_name) or {}
        self._last = {name: _Last(*last) for name, last in saved.items()}
        # Judging the audio means reading all of it, which a build does only if the verdict can stop it.
        self._judge_audio = any(settings.rules.get(code) == "error" for code in QUALITY_RULES)
        self._shared_settings = repr(
            (platform, settings.source_locale, settings.voice_locales, self._judge_audio)
            + ((settings.reference_locale, settings.checks) if self._judge_audio else ())
        )

    def run(self, typed: Sequence[str]) -> BuildResult:
        workspace = self._workspace
        chosen, kept = self._choose(typed)
        inputs = {name: self._inputs(name) for name in chosen}
        reasons = {name: why for name in chosen if (why := self._why_rebuild(name, inputs[name]))}
        plans, found = self._plan(list(reasons))
        summaries = [
            plans[name].summary if name in plans else ModuleSummary(*self._last[name].summary)
            for name in workspace.modules.values()
            if name in inputs or name in kept
        ]
        general = [*workspace.diagnostics(chosen if typed else None)]
        general += [] if typed else check_across(summaries, self._settings)

        def diagnostics() -> list[Diagnostic]:
            every = list(general)
            for name in chosen:
                every += (
                    found[name]
                    if name in found
                    else (Diagnostic(*each) for each in self._last[name].diagnostics)
                )
            ruled = self._settings.apply_rules(every)
            if has_errors(ruled):
                raise InputError(*ruled)
            return ruled

        result = BuildResult(self._outputs.folder, diagnostics(), len(chosen))
        if plans:
            general += self._encoding.ensure([encode for plan in plans.values() for encode in plan.encodes])
            for name, plan in plans.items():
                found[name] += plan.remarks()
            result.diagnostics = diagnostics()

        self._write(plans, summaries, result)
        result.transcoded = self._encoding.transcoded
        audio_format = (self._platform.codec, self._platform.extension)
        for name, plan in plans.items():
            result.banks_written += plan.banks_written
            files = [*plan.changes, *((path, "it is no longer needed") for path in plan.obsolete)]
            result.rebuilt.append(Rebuilt(name, reasons[name], files))
            outputs, text = self._outputs.stamp(name), stamp_of(plan.events_json)
            self._last[name] = _Last(inputs[name], outputs, text, audio_format, plan.summary, found[name])
        if plans or len(summaries) != len(self._last):
            last = {each.name: self._last[each.name] for each in summaries}
            workspace.state.save(last, code_stamp(), *self._state_name)
        return result

    def _choose(self, typed: Sequence[str]) -> tuple[list[str], set[str]]:
        """The modules to bring up to date, and the others that stay in the build as they are."""
        every = list(self._workspace.modules.values())
        if not typed:
            return every, set()
        named = {self._workspace.module_name(name) for name in typed}
        built = self._outputs.modules
        audio_format = (self._platform.codec, self._platform.extension)
        # An index may list only modules that are whole, in its own format, and hold the IDs that it says.
        kept = {
            name
            for name in built.intersection(every) - named
            if (last := self._last.get(name))
            and (last.outputs, last.audio_format) == (self._outputs.stamp(name), audio_format)
            and last.inputs["ids"] == self._workspace.ids.stamp(name_key(name))
        }
        return [name for name in every if name in named or (name in built and name not in kept)], kept

    def _inputs(self, name: str) -> dict[str, bytes]:
        workspace, key = self._workspace, name_key(name)
        own = self._settings.module(name)
        return {
            "sheets": workspace.sheets.stamp(key),
            "ids": workspace.ids.stamp(key),
            "takes": workspace.folder(name).takes_stamp,
            "settings": digest(self._shared_settings, own.max_instances, own.max_cached_events),
            "encoder": digest(self._encoding.stamp),
        }

    def _why_rebuild(self, name: str, inputs: dict[str, bytes]) -> str | None:
        last = self._last.get(name)
        if last is None:
            return "this VGT has not built it here before"
        if changed := [_REASONS[part] for part in inputs if inputs[part] != last.inputs.get(part)]:
            return "; ".join(changed)
        text = self._workspace.folder(name).events_json
        if last.outputs != self._outputs.stamp(name) or last.events_json != (text and text[1:]):
            return "its built files were changed or removed"
        return "everything is checked for a package" if self._workspace.rehash else None

    def _plan(self, names: list[str]) -> tuple[dict[str, "ModuleBuild"], dict[str, list[Diagnostic]]]:
        if not names:
            return {}, {}
        from vgt_cli.pipeline.module_build import ModuleBuild
        from vgt_cli.rules.checks import check_module

        workspace = self._workspace
        plans, found = {}, {}
        measure = self._judge_audio or self._encoding.needs_measurements
        for module, faults in workspace.load(names, measure=measure):
            found[module.name] = faults + check_module(module, self._settings, judge_audio=self._judge_audio)
            plans[module.name] = ModuleBuild(workspace, module, self._platform, self._encoding, self._outputs)
            workspace.progress("Planning modules", len(plans), len(names))
        return plans, found

    def _write(
        self, plans: dict[str, "ModuleBuild"], summaries: list[ModuleSummary], result: BuildResult
    ) -> None:
        workspace, outputs = self._workspace, self._outputs
        indexes = index_banks(summaries, workspace.ids, self._settings, self._platform)
        obsolete = [*outputs.strays, *(path for plan in plans.values() for path in plan.obsolete)]
        for name in sorted(outputs.modules - {each.name for each in summaries}):
            files = sorted(outputs.files(name))
            obsolete += files
            result.rebuilt.append(
                Rebuilt(name, "it is gone", [(path, "it is no longer needed") for path in files])
            )
        survey = workspace.survey
        in_use = {workspace.folder(name).path for name in workspace.modules.values()}
        orphans = [
            workspace.project.root / each.events_json[0]
            for each in (*survey.folders.values(), *survey.generated_only)
            if each.events_json and each.path not in in_use
        ]
        if not (plans or obsolete or orphans) and outputs.has_indexes(indexes):
            return

        check_writable(
            [
                *orphans,
                *(outputs.folder / path for path in obsolete),
                *(t for p in plans.values() for t in p.targets()),
            ]
        )
        with outputs.unfinished(indexes) as indexes_written:
            # First, because on Windows a new name may differ from an old one only by case.
            outputs.remove(obsolete)
            for orphan in orphans:
                orphan.unlink()
                with suppress(OSError):
                    orphan.parent.rmdir()
            for done, plan in enumerate(plans.values(), 1):
                plan.write()
                workspace.progress("Writing modules", done, len(plans))
        result.banks_written += len(indexes_written)
