"""All the checks of one module."""

from collections.abc import Iterator

from vgt_cli.core.diagnostics import Diagnostic
from vgt_cli.project.settings import Settings
from vgt_cli.rules.coverage import check_coverage
from vgt_cli.rules.model import Module
from vgt_cli.rules.quality import CheckedTake, check_quality
from vgt_cli.rules.reachability import check_reachability


def check_module(module: Module, settings: Settings, *, judge_audio: bool = True) -> list[Diagnostic]:
    """To judge the audio, the module must have been loaded with measurements."""
    return [
        *check_coverage(module, settings),
        *check_reachability(module.script),
        *(check_audio(module, settings) if judge_audio else ()),
    ]


def check_audio(module: Module, settings: Settings) -> list[Diagnostic]:
    return check_quality(list(_measured_takes(module, settings)), settings.checks)


def _measured_takes(module: Module, settings: Settings) -> Iterator[CheckedTake]:
    for line in module.lines.values():
        # A synthesiser's length and level say nothing about an actor's.
        real = {locale: take for locale, take in line.takes.items() if not take.is_scratch}
        reference = real.get(settings.reference_locale)
        for locale, take in real.items():
            if take.facts:
                against = reference.facts if reference and reference is not take else None
                yield CheckedTake(line.name, locale, take.file, take.facts, line.words(locale), against)
