"""Checks that need every module at once."""

from collections.abc import Iterator, Sequence

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, Place, error, warning
from vgt_cli.core.locales import with_parents
from vgt_cli.project.ids import IdBook
from vgt_cli.project.nearest import Speller
from vgt_cli.project.paths import IDS_LOCK
from vgt_cli.project.root import SETTINGS_PLACE
from vgt_cli.project.settings import Settings
from vgt_cli.rules.model import ModuleSummary


def check_limit(count: int, most: int, what: str) -> Iterator[Diagnostic]:
    if count > most:
        message = f"the project has at least {count:,} {what}, past the limit of {most:,}"
        yield error("limit", message, "split it into several projects")


def check_across(modules: Sequence[ModuleSummary], settings: Settings) -> Iterator[Diagnostic]:
    translated = sorted({locale for module in modules for locale in module.text_locales})
    yield from check_limit(sum(module.lines for module in modules), limits.PROJECT_LINES, "lines")
    yield from check_limit(len({*translated, *settings.voice_locales}), limits.PROJECT_LOCALES, "locales")
    for module in modules:
        for locale in translated if module.text_locales else ():
            if not any(step in module.text_columns for step in with_parents(locale)):
                message = f"module `{module.name}` has no {locale} subtitles, though other modules do"
                column = "Text" if locale == settings.source_locale else f"Text:{locale}"
                yield warning("missing-text", message, f"add a {column} column", Place(module.sheet_file))


def check_module_settings(modules: dict[str, str], settings: Settings) -> Iterator[Diagnostic]:
    """`modules` maps each module's key to its name."""
    for key in settings.modules:
        if key not in modules:
            hint = f"{Speller(modules.values()).suggest(key)}it has no effect until there is such a module"
            yield warning("unused-setting", f"[modules.{key}] names no module", hint, SETTINGS_PLACE)


def check_id_conflicts(book: IdBook) -> Iterator[Diagnostic]:
    for resource_id, claims in book.conflicts.items():
        names = [f"{claim.module}/{claim.line}" for claim in claims]
        yield error(
            "id-conflict",
            f"{' and '.join(f'`{name}`' for name in names)} have the same ID, {resource_id}",
            f"say which keeps it: `vgt repair --keep {names[0]}`, or `vgt repair --shipped MANIFEST`",
            Place(f"modules/{claims[0].module}/{IDS_LOCK}"),
        )
