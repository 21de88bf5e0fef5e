"""The workbook that a writer starts from."""

from collections.abc import Mapping, Sequence
from typing import Any

from vgt_cli.sheets.cells import column_letter, is_comment
from vgt_cli.sheets.values import CHOICES, SPANS

# In the order they are laid out: a header, its width, and its note.
_COLUMNS = {
    "Module": (16, "The event's module. Empty: the one whose folder holds this workbook."),
    "Event": (22, "The name the game plays. Empty: the event above continues. Start with # to leave it out."),
    "Type": (
        12,
        "random: any entry. shuffle: each once before any repeats. sequence: the next on each call. "
        "scene: all in turn. Empty: sequence if Order is filled, else random.",
    ),
    "Line": (28, "The take's file name, without .wav. It may hold folders: guard/hello_01."),
    "Speaker": (14, "Who says the line."),
    "Text": (48, "The subtitle. Add a column such as Text:ja for each other language."),
    "Direction": (24, "How to say it; shown to the actor."),
    "Order": (9, "Place in a sequence or scene. Equal Orders are alternatives. All empty: row order."),
    "Probability": (13, "Percent among the alternatives. Empty cells share what is left of 100."),
    "Weight": (10, "Instead of Probability: relative, and empty means 1."),
    "If": (14, "Plays only if the game's value fits: angry, angry|sad, !calm, <30, >=2, 10..20."),
    "Match": (9, "all: every entry whose filters hold. best: of those, the ones with the most filters."),
    "Avoid": (9, "Do not repeat the last N picks. Empty: 0, or 1 for shuffle."),
    "Scope": (10, "Whose history and cooldown count: global (default), or each emitter's own."),
    "Chance": (10, "Percent of calls that play at all. Empty: 100."),
    "Cooldown": (12, "Seconds before the event can play again."),
    "Priority": (10, "0 to 100; the higher wins. Empty: 50."),
    "Busy": (11, "If the emitter is already speaking: interrupt (default), queue or drop."),
    "Delay": (10, "Seconds before the line, or a range: 0.2..0.6. Negative overlaps, in a scene."),
    "Volume": (10, "A change in dB, such as -3."),
    "Loops": (9, "How many times it plays. Empty: 1. 0: endless."),
    "Data": (16, "Any text, handed to the game with the line."),
}
_ALWAYS = (
    "Event",
    "Type",
    "Line",
    "Speaker",
    "Text",
    "Direction",
    "Order",
    "Probability",
    "Cooldown",
    "Delay",
)
_WRAPPED = ("Text", "Direction")
_LAST_ROW = 2**20


def starter_workbook(
    tab: str, rows: Sequence[Mapping[str, object]], text_locales: Sequence[str] = ()
) -> bytes:
    """`rows` are keyed by English header. The same arguments give the same bytes."""
    from openpyxl import Workbook

    from vgt_cli.sheets.writing import fit_row_heights, fit_to_page, put, tab_name, workbook_bytes

    used = [header for row in rows for header in row]
    headers = list(dict.fromkeys([*_ALWAYS, *(f"Text:{locale}" for locale in text_locales), *used]))
    rank = {kind: index for index, kind in enumerate(_COLUMNS)}
    headers.sort(key=lambda header: rank.get(header.partition(":")[0], len(rank)))

    book = Workbook()
    sheet: Any = book.active
    # A tab named like a comment would not be read.
    sheet.title = tab_name(f"_{tab}" if is_comment(tab) else tab)
    for column, header in enumerate(headers, 1):
        values = [row.get(header) for row in rows]
        number_format, alignment = _dress_column(sheet, column, header, values)
        for number, value in enumerate(values, 2):
            cell = sheet.cell(number, column)
            put(cell, None if value == "" else value)
            cell.number_format, cell.alignment = number_format, alignment
    sheet.freeze_panes = "B2"
    sheet.row_dimensions[1].height = 22
    sheet.print_title_rows = "1:1"
    fit_row_heights(sheet)
    fit_to_page(sheet)
    return workbook_bytes(book)


def _dress_column(sheet: Any, column: int, header: str, values: list[object]) -> tuple[str, Any]:
    """Gives the column's number format and alignment, which rows added later get too."""
    from openpyxl.styles import Alignment
    from openpyxl.worksheet.datavalidation import DataValidation

    from vgt_cli.sheets.writing import TEXT_FORMAT, note, put_header

    kind, letter = header.partition(":")[0], column_letter(column)
    width, help_text = _COLUMNS.get(kind, (20, ""))
    put_header(sheet.cell(1, column), header)
    if help_text:
        sheet.cell(1, column).comment = note(help_text)
    longest = 0 if kind in _WRAPPED else max((len(str(value or "")) for value in values), default=0)
    whole = sheet.column_dimensions[letter]
    whole.width = min(60, max(width, len(header) + 3, longest + 2))
    # Text for all but plain numbers, or Excel makes 7 of `007` and a date of `1-2`.
    numeric = kind.lower() in SPANS and kind != "Delay"
    number_format = "General" if numeric else TEXT_FORMAT
    alignment = Alignment(horizontal="left", vertical="top", wrap_text=kind in _WRAPPED)
    whole.number_format, whole.alignment = number_format, alignment
    if choices := CHOICES.get(kind.lower()):
        drop_down = DataValidation(type="list", formula1=f'"{",".join(choices)}"', allow_blank=True)
        drop_down.showErrorMessage, drop_down.error = True, f"Choose one of: {', '.join(choices)}."
        drop_down.add(f"{letter}2:{letter}{_LAST_ROW}")
        sheet.add_data_validation(drop_down)
    return number_format, alignment
