"""A workbook's tabs: openpyxl's cell reader, with what it gets wrong put right.

`load_workbook` is not used. It fails on styles and part names that Excel accepts, finds no tabs in Strict
Open XML, mangles `_x005F_`, and when streaming hides merges and takes an unsaved formula for an empty cell.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from vgt_cli.sheets.cells import Cell, GridRow, Tab, Typed, excerpt, is_comment, refusal, text_cell
from vgt_cli.sheets.formats import format_code, number_cell
from vgt_cli.sheets.merges import Merge, apply_merges
from vgt_cli.sheets.package import MAIN, Package, too_large

_ROW, _CELL, _VALUE, _FORMULA, _INLINE = (MAIN + tag for tag in ("row", "c", "v", "f", "is"))
_TEXT, _RUN, _MERGE = (MAIN + tag for tag in ("t", "r", "mergeCell"))
_EXCEL_ROWS = 2**20
_YES = ("1", "true")


class _Style(NamedTuple):
    format_code: str = "General"
    struck: bool = False


_PLAIN = _Style()


def workbook_tabs(content: bytes, with_comments: bool) -> Iterator[Tab]:
    package = Package(content)
    if "content.xml" in package or "xl/workbook.bin" in package or "Index/Document.iwa" in package:
        raise refusal("sheet-format", "is in another format than its name says", "save it as .xlsx")
    book = package.workbook_part()
    relations = package.relations(book)
    parts = dict(relations.values())
    # Libraries list a string table that they never write, and write one that they never list.
    strings = parts.get("sharedStrings", "xl/sharedStrings.xml")
    reader = _CellReader(package, strings if strings in package else None, parts.get("styles"))
    sheets = []
    for element in package.records(book, {MAIN + "sheet", MAIN + "calcPr"}):
        if element.tag == MAIN + "sheet":
            sheets.append(dict(element.attrib))
        elif element.tag == MAIN + "calcPr":
            reader.never_calculated = element.get("fullCalcOnLoad") in _YES
    if not sheets:
        raise ValueError("it lists no tabs")
    for sheet in sheets:
        name = excerpt(unescape(sheet["name"]), 255)
        link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        # Old macro modules are listed as tabs that point nowhere.
        if link and relations[link][0] == "worksheet" and (with_comments or not is_comment(name)):
            yield Tab(name, reader.rows(relations[link][1]), sheet.get("state", "visible") != "visible")


class _CellReader:
    never_calculated = False
    """A library wrote the file, and may have put 0 for each formula's value."""

    def __init__(self, package: Package, strings_part: str | None, styles_part: str | None) -> None:
        self._package = package
        self._styles = _read_styles(package, styles_part) if styles_part else {}
        self._strings: list[Cell] = []
        self._struck_strings = set()
        for item in package.records(strings_part, {MAIN + "si"}) if strings_part else ():
            cell, struck = _read_string(item)
            if struck:
                self._struck_strings.add(len(self._strings))
            self._strings.append(cell)

    def rows(self, part: str) -> list[GridRow]:
        # A range for the string table makes openpyxl give each string's checked position.
        parser: Any = WorkSheetParser(None, range(len(self._strings)), data_only=True)  # type: ignore[arg-type]
        rows: dict[int, GridRow] = {}
        merges = []
        seen = 0
        for element in self._package.records(part, {_ROW, _MERGE}):
            if element.tag == _ROW:
                if (seen := seen + 1) > _EXCEL_ROWS:
                    raise too_large(f"has a tab past Excel's limit of {_EXCEL_ROWS:,} rows")
                parser.row_counter = int(float(element.get("r", parser.row_counter + 1)))
                if not any(map(len, element)):
                    continue  # only styles, which can run on for a million rows
                parser.col_counter = 0
                row = self._read_row(parser, element)
                if row.cells and rows.setdefault(row.number, row) is not row:
                    raise ValueError(f"row {row.number} is there twice")
            elif element.tag == _MERGE:
                bounds: Any = range_boundaries(element.attrib["ref"])
                merges.append(
                    Merge(bounds[1] or 1, bounds[3] or _EXCEL_ROWS, bounds[0] or 1, bounds[2] or 2**14)
                )
        return apply_merges([rows[number] for number in sorted(rows)], merges)

    def _read_row(self, parser: Any, row: Element) -> GridRow:
        cells: dict[int, Cell] = {}
        struck = []
        for element in row:
            if element.tag != _CELL:
                continue
            if (inline := element.find(_INLINE)) is not None:
                # openpyxl builds an object for every run, at ten times the cost.
                element.remove(inline)
            parsed = parser.parse_cell(element)
            if "r" not in row.attrib:
                parser.row_counter = parsed["row"]
            style = self._styles.get(parsed["style_id"], _PLAIN)
            if inline is not None:
                cell, struck_run = _read_string(inline)
            elif element.get("t") == "s" and parsed["value"] is not None:
                cell, struck_run = self._strings[parsed["value"]], parsed["value"] in self._struck_strings
            else:
                cell, struck_run = self._read_value(element, parsed["value"], style), False
            if cell:
                cells[parsed["column"]] = cell
                if struck_run or style.struck:
                    struck.append(parsed["column"])
        return GridRow(parser.row_counter, cells, struck or ())

    def _read_value(self, element: Element, value: object, style: _Style) -> Cell:
        kind = element.get("t", "n")
        if (formula := element.find(_FORMULA)) is not None:
            saved_empty_text = kind == "str" and element.find(_VALUE) is not None
            placeholder = self.never_calculated and kind == "n" and value == 0
            if placeholder or (value is None and not saved_empty_text):
                return Typed("formula", f"={formula.text or '...'}")
        if kind == "e":
            return Typed("error", str(value or "#VALUE!"))
        if value is None:
            return _decode(element.findtext(_VALUE, ""))  # some libraries put inline text here
        if isinstance(value, bool):
            return Typed("boolean", str(value).upper())
        if isinstance(value, int | float):
            return number_cell(value, style.format_code)
        return _decode(value) if isinstance(value, str) else Typed("date", str(value))


def _read_string(item: Element) -> tuple[Cell, bool]:
    """Its runs joined, without furigana, and whether any is struck through."""
    text, struck = "", False
    for child in item:
        if child.tag == _TEXT:
            text += child.text or ""
        elif child.tag == _RUN:
            run = child.findtext(_TEXT, "")
            text += run
            struck |= bool(run.strip()) and _is_struck(child.find(MAIN + "rPr"))
    return _decode(text), struck


def _decode(text: str) -> Cell:
    if "_x" in text:
        text = unescape(text)
        try:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            return Typed("broken", excerpt(text))
    return text_cell(text)


def _is_struck(font: Element | None) -> bool:
    strike = None if font is None else font.find(MAIN + "strike")
    return strike is not None and strike.get("val", "1") in _YES


def _read_styles(package: Package, part: str) -> dict[int, _Style]:
    custom: dict[int, str] = {}
    struck_fonts: set[int] = set()
    uses: list[tuple[int, int]] = []
    for group in package.records(part, {MAIN + "numFmts", MAIN + "fonts", MAIN + "cellXfs"}):
        if group.tag == MAIN + "numFmts":
            custom = {int(each.attrib["numFmtId"]): each.get("formatCode") or "General" for each in group}
        elif group.tag == MAIN + "fonts":
            struck_fonts = {index for index, font in enumerate(group) if _is_struck(font)}
        elif group.tag == MAIN + "cellXfs":
            uses = [(int(each.get("numFmtId", 0)), int(each.get("fontId", 0))) for each in group]
    return {
        index: _Style(format_code(format_id, custom), font in struck_fonts)
        for index, (format_id, font) in enumerate(uses)
    }
