"""Do the sheets, the takes and the subtitles of one module agree?"""

from collections.abc import Iterator

from vgt_cli.core.diagnostics import Diagnostic, Place, warning
from vgt_cli.core.locales import COMMON, with_parents
from vgt_cli.project.nearest import Speller
from vgt_cli.project.settings import Settings
from vgt_cli.rules.model import Line, Module, Take

# Looking for near names costs the product of the two counts; past this it is no longer a few typos.
_MOST_COMPARISONS = 20_000_000


def check_coverage(module: Module, settings: Settings) -> list[Diagnostic]:
    lines = module.lines.values()
    unused = [line for line in lines if line.takes and line.ids and not line.script]
    unrecorded = [line for line in lines if line.script and not line.takes]
    affordable = len(unrecorded) * len(lines) <= _MOST_COMPARISONS
    # A typo leaves the right take unused, unless other rows play it too.
    spare = Speller(line.name for line in unused if affordable)
    recorded = Speller((line.name for line in lines if affordable and unrecorded and line.takes), 0.85)
    wanted = Speller(line.name for line in unrecorded if affordable and unused)

    found: list[Diagnostic] = []
    for line in lines:
        if line.script:
            suggestion = "" if line.takes else spare.suggest(line.name) or _typo_of(line, recorded)
            found += _missing_takes(module, line, settings, suggestion)
            found += _missing_text(module, line, settings)
        elif line.takes and line.ids:
            found.append(_unused(module, line, wanted))
        for take in line.takes.values():
            if take.record is None:
                found.append(_unimported(module, line, take))
            elif line.is_stale(take):
                found.append(_stale(module, line, take))
    return found


def _typo_of(line: Line, recorded: Speller) -> str:
    """`hello_03` beside a recorded `hello_02` is the next variation, not a typo."""
    nearest = recorded.nearest(line.name)
    if nearest and _without_digits(nearest[0]) != _without_digits(line.name):
        return recorded.suggest(line.name)
    return ""


def _without_digits(name: str) -> str:
    return "".join(letter for letter in name if not letter.isdigit())


def _missing_takes(module: Module, line: Line, settings: Settings, suggestion: str) -> Iterator[Diagnostic]:
    for locale in settings.voice_locales:
        if locale in line.takes or COMMON in line.takes:
            continue
        if line.renamed_to:
            hint = f"it was renamed to `{'/'.join(line.renamed_to)}`; update this cell"
        elif module.records(line, locale):
            hint = f"it had one: restore {module.folder}/audio/{locale}/{line.name}.wav, or import it again"
        else:
            hint = f"{suggestion}record it, then run `vgt import`"
        yield warning("missing-take", f"`{line.name}` has no {locale} take", hint, module.place(line))


def _missing_text(module: Module, line: Line, settings: Settings) -> Iterator[Diagnostic]:
    assert line.script
    text, source = line.script.text, settings.source_locale
    if not text:
        # Grunts have no words, and a line with none has nothing to translate.
        expected = (
            [] if COMMON in line.takes else [each for each in module.script.text_locales if each == source]
        )
    else:
        expected = module.script.text_locales
    for locale in expected:
        if locale not in text and not any(parent in text for parent in with_parents(locale)):
            column = "Text" if locale == source else f"Text:{locale}"
            message = f"`{line.name}` has no {locale} subtitle"
            yield warning(
                "missing-text", message, f"fill in its {column} cell", line.script.place(f"text:{locale}")
            )


def _unused(module: Module, line: Line, wanted: Speller) -> Diagnostic:
    if nearest := wanted.nearest(line.name):
        hint = f"a sheet names `{nearest[0]}`; correct that cell, or use `vgt rename`"
    else:
        hint = f"add a row for it (`vgt draft {module.name}` writes some), or use `vgt remove`"
    return warning("unused-take", f"no sheet names `{line.name}`", hint, module.place(line))


def _unimported(module: Module, line: Line, take: Take) -> Diagnostic:
    if line.is_stranded and line.renamed_to:
        message = f"`{line.name}` was renamed to `{'/'.join(line.renamed_to)}`, but this take stayed behind"
        return warning("stranded-take", message, "run `vgt repair`", Place(take.file))
    if not line.ids:
        message = "this take has no resource ID yet, so it is not built"
    elif module.records(line, take.locale):
        message = "this take has changed since it was imported"
    else:
        message = "this take has not been imported"
    return warning("unimported-take", message, "run `vgt import` with no path to adopt it", Place(take.file))


def _stale(module: Module, line: Line, take: Take) -> Diagnostic:
    assert line.script and take.record
    message = (
        f'the {take.locale} take of `{line.name}` was made for "{take.record.words}", '
        f'but the sheet now says "{line.words(take.locale)}"'
    )
    if take.is_scratch:
        hint = "run `vgt scratch` to speak the new words"
    else:
        hint = (
            f"record it again, or keep it with `vgt accept {module.name}/{line.name} --locale {take.locale}`"
        )
    written_in = next(each for each in with_parents(take.locale) if each in line.script.text)
    return warning("stale-take", message, hint, line.script.place(f"text:{written_in}"))
