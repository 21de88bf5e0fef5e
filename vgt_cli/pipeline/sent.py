"""The script that went to the studio, in terms of the project as it is now."""

from pathlib import Path

from vgt_cli.core.diagnostics import InputError, Place, error
from vgt_cli.core.files import read_input
from vgt_cli.core.names import name_key
from vgt_cli.core.words import same_words
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.sheets.options import SheetOptions

TakeKey = tuple[str, str, str]


def take_key(module: str, line: str, locale: str) -> TakeKey:
    return name_key(module), name_key(line), locale


class SentScript:
    def __init__(self, workspace: Workspace, path: Path) -> None:
        from vgt_cli.sheets.sent_script import read_sent_script

        settings, book = workspace.settings, workspace.ids.book
        self.shown = workspace.project.shown(path)
        self.words: dict[TakeKey, str | None] = {}
        """For each take that it asks for, by the line's present name; None where it gave no words."""
        self.renamed: dict[tuple[str, str], tuple[str, str]] = {}
        """A module and a line as the script names them, to what they are called now."""
        options = SheetOptions(settings.source_locale, settings.csv_encoding)
        for row in read_sent_script(read_input(path), self.shown, options):
            key = take_key(row.module, row.line, row.locale)
            owner = book.owners.get(row.id or 0)
            now = take_key(owner.module, owner.line, row.locale) if owner else key
            if owner and now != key and book.has_been(owner, row.module, row.line):
                self.renamed[row.module, row.line], key = (owner.module, owner.line), now
            if not same_words(self.words.setdefault(key, row.text) or "", row.text or ""):
                message = f"the {row.locale} take of `{row.module}/{row.line}` is listed with two wordings"
                raise InputError(error("bad-script", message, "keep the row that was recorded", row.place))
        self.locales = sorted({key[2] for key in self.words})
        if not any(locale in settings.take_locales for locale in self.locales):
            message = f"this script is for {', '.join(self.locales)}, which is no voice locale here"
            hint = "give another script, or add it to voice_locales in configs/vgt.toml"
            raise InputError(error("bad-script", message, hint, Place(self.shown)))
