"""What `configs/vgt.toml` says."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from vgt_cli.bank.layout import BASE_PACK
from vgt_cli.core.diagnostics import Diagnostic, UsageError, error
from vgt_cli.core.events import DEFAULT_MAX_CACHED_EVENTS, DEFAULT_MAX_INSTANCES
from vgt_cli.core.locales import COMMON, parse_locale
from vgt_cli.core.names import name_key
from vgt_cli.project.nearest import did_you_mean
from vgt_cli.project.platform import Platform
from vgt_cli.project.thresholds import Thresholds

QUALITY_RULES = (
    *("silent-take", "clipped-take", "long-silence", "cut-off-take", "opposite-phase", "duplicate-audio"),
    *("length-mismatch", "loudness-mismatch"),
)
# Only warnings can be tuned: an error is something that would make a build wrong.
RULES = (
    *("missing-take", "unused-take", "missing-text", "stale-take", "unimported-take", "stranded-take"),
    *("unknown-column", "hidden-sheet", "struck-row", "ignored-value", "never-plays"),
    *(
        "not-a-wav",
        "unread-sheet",
        "unknown-locale",
        "unused-setting",
        "peak-limited",
        "lost-id",
        *QUALITY_RULES,
    ),
)


@dataclass(frozen=True)
class ModuleSettings:
    max_instances: int = DEFAULT_MAX_INSTANCES
    max_cached_events: int = DEFAULT_MAX_CACHED_EVENTS
    id_ranges: tuple[tuple[int, int], ...] = ()
    pack: str = BASE_PACK
    max_size_mb: float | None = None


@dataclass(frozen=True)
class Settings:
    source_locale: str
    voice_locales: tuple[str, ...]
    reference_locale: str
    """The voice locale that the others are compared with, and that plays when none is chosen."""
    voice_fallbacks: Mapping[str, tuple[str, ...]]
    text_fallbacks: Mapping[str, tuple[str, ...]]
    platforms: Mapping[str, Platform]
    defaults: ModuleSettings
    modules: Mapping[str, ModuleSettings]
    """By `name_key`."""
    take_pattern: re.Pattern[str] | None
    csv_encoding: str | None
    columns: tuple[tuple[str, str], ...]
    rules: Mapping[str, str]
    checks: Thresholds
    cache_dir: str | None
    scratch_command: tuple[str, ...]
    scratch_voices: Mapping[str, str]

    @property
    def take_locales(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.voice_locales, COMMON]))

    def module(self, name: str) -> ModuleSettings:
        return self.modules.get(name_key(name), self.defaults)

    def platform(self, name: str | None = None) -> Platform:
        """The one that `--platform` names, else the first."""
        for platform in self.platforms.values():
            if name is None or name_key(name) == name_key(platform.name):
                return platform
        hint = f"{did_you_mean(name or '', self.platforms)}the settings have {', '.join(self.platforms)}"
        raise UsageError(error("unknown-platform", f"there is no platform `{name}`", hint))

    def take_locale(self, typed: str) -> str:
        """The locale that `--locale` names."""
        locale = parse_locale(typed)
        if locale is None or locale not in self.take_locales:
            hint = (
                f"use one of {', '.join(self.take_locales)}, or add it to voice_locales in configs/vgt.toml"
            )
            raise UsageError(
                error("unknown-locale", f"`{typed}` is not a voice locale of this project", hint)
            )
        return locale

    def apply_rules(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        ruled = []
        for found in diagnostics:
            level = None if found.is_error else self.rules.get(found.code)
            if level != "off":
                ruled.append(found._replace(severity="error") if level == "error" else found)
        return ruled
