"""What each column makes of a cell. Every reader raises `BadValue`."""

import math
import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from vgt_cli.core import limits
from vgt_cli.core.events import BUSY_RULES, MATCHES, SCOPES, TYPES
from vgt_cli.core.filters import plain_number
from vgt_cli.core.names import event_name_fault, line_name, line_name_fault, module_name_fault, nfc
from vgt_cli.project.nearest import did_you_mean
from vgt_cli.sheets.cells import BadValue, Cell, Typed, narrow, plain_spaces
from vgt_cli.sheets.filters import parse_filter
from vgt_cli.sheets.headers import fold
from vgt_cli.sheets.numerals import read_number, split_range

Reader = Callable[[Cell], Any]

CHOICES = {"type": TYPES, "match": MATCHES, "scope": SCOPES, "busy": BUSY_RULES}
_CHOICE_ALIASES = {
    "random": "ランダム 随机 隨機",
    "shuffle": "シャッフル 洗牌",
    "sequence": "シーケンス 順番 顺序 順序 序列",
    "scene": "シーン 场景 場景",
    "all": "すべて 全て 全部",
    "best": "最適 最佳",
    "global": "グローバル 全体 全局",
    "emitter": "エミッター 发声体 發聲體",
    "interrupt": "割り込み 打断 打斷",
    "queue": "キュー 排队 排隊",
    "drop": "破棄 丢弃 丟棄",
}
_CHOICE_OF = {each: word for word, others in _CHOICE_ALIASES.items() for each in [word, *others.split()]}

_RETYPE = "format the column as Text, then type the value again"
_UNUSABLE = {
    "error": ("excel-error", "is an Excel error", "mend the formula, or type the value"),
    "formula": (
        "unsaved-formula",
        "is a formula with no saved value",
        "open the workbook in Excel and save it, or type the value",
    ),
    "date": ("date-cell", "is a date or a time, which Excel makes of entries like `1-2`", _RETYPE),
    "broken": ("bad-text", "is not valid Unicode", "type it again"),
}
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CSV_DATE = re.compile(
    rf"\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d\d\. {_MONTH}|(\d{{4}}年)?\d\d?月\d\d?日"
    r"|\d{4}/\d\d?/\d\d?|\d\d?[/.]\d\d?[/.](19|20)\d\d"
)
_CSV_EXPONENT = re.compile(r"\d([.,]\d+)?E\+\d\d")


class Span(NamedTuple):
    least: float
    most: float
    whole: bool = False
    unit: str = ""
    """A pattern for what may follow the number."""


_SECONDS = r"s|secs?|seconds?|秒"
SPANS = {
    "order": Span(0, limits.MAX_ORDER - 1, whole=True),
    "probability": Span(0, math.inf, unit="%"),
    "weight": Span(0, math.inf),
    "avoid": Span(0, limits.EVENT_AVOID, whole=True),
    "chance": Span(0, 100, unit="%"),
    "cooldown": Span(0, limits.MAX_SECONDS, unit=_SECONDS),
    "priority": Span(0, limits.MAX_PRIORITY, whole=True),
    "delay": Span(-limits.MAX_SECONDS, limits.MAX_SECONDS, unit=_SECONDS),
    "volume": Span(-limits.MAX_VOLUME_DB, limits.MAX_VOLUME_DB, unit="db"),
    "loops": Span(0, limits.MAX_LOOPS, whole=True),
}


def reader_for(key: str, in_csv: bool) -> Reader:
    kind, _, field = key.partition(":")
    if kind in ("text", "data", "direction"):
        return read_text
    read: Reader
    if kind == "delay":
        read = _read_delay
    elif kind in SPANS:
        read = partial(_read_amount, SPANS[kind])
    elif kind in CHOICES:
        read = partial(_read_choice, CHOICES[kind])
    else:
        read = partial(_read_filter, field) if kind == "if" else _NAME_READERS[kind]
        if in_csv:
            read = partial(_refuse_mangled, read)
    # A column repeats a few values down thousands of rows.
    return lru_cache(maxsize=512)(read)


def check_usable(cell: Cell) -> None:
    if isinstance(cell, Typed) and cell.kind in _UNUSABLE:
        raise BadValue(*_UNUSABLE[cell.kind])


def read_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    check_usable(cell)
    if not cell.exact:
        raise BadValue("number-as-text", "is a number that Excel shows in another way", _RETYPE)
    return cell.shown


def _refuse_mangled(read: Reader, cell: Cell) -> Any:
    """In a CSV file only its spelling gives away a name that Excel took for a date or a huge number."""
    if isinstance(cell, str):
        hint = "type it again; to keep it as typed, use an .xlsx file with the column formatted as Text"
        if _CSV_DATE.fullmatch(cell):
            raise BadValue(*_UNUSABLE["date"][:2], hint)
        if _CSV_EXPONENT.fullmatch(cell):
            raise BadValue("number-as-text", "is a long number that Excel has rounded", hint)
    return read(cell)


def _read_name(spell: Callable[[str], str], fault_of: Callable[[str], str | None], cell: Cell) -> str:
    name = spell(plain_spaces(read_text(cell)))
    if fault := fault_of(name):
        raise BadValue("bad-name", fault, "choose another name")
    return name


_NAME_READERS: dict[str, Reader] = {
    "event": partial(_read_name, nfc, event_name_fault),
    "line": partial(_read_name, line_name, line_name_fault),
    "module": partial(_read_name, nfc, module_name_fault),
    "speaker": lambda cell: nfc(plain_spaces(read_text(cell))),
}


def _read_choice(choices: tuple[str, ...], cell: Cell) -> str:
    written = read_text(cell)
    word = _CHOICE_OF.get(fold(written))
    if word is None or word not in choices:
        listed = ", ".join(f"`{each}`" for each in choices)
        raise BadValue("bad-choice", "is not known", f"{did_you_mean(written, choices)}write one of {listed}")
    return word


def _read_amount(span: Span, cell: Cell) -> float:
    check_usable(cell)
    if isinstance(cell, str):
        bare = re.sub(rf"(?i)({span.unit})$", "", narrow(cell).strip())
        number = read_number(bare, small=span.unit in ("%", "db"))
    else:
        number = cell.number if cell.kind == "number" or (cell.kind, span.unit) == ("percent", "%") else None
    kind = "a whole number" if span.whole else "a number"
    bounds = f"from {span.least:,} to {span.most:,}" if span.most < math.inf else "of 0 or more"
    hint = f"write {kind} {bounds}, or leave the cell empty"
    if number is None or not math.isfinite(number) or (span.whole and number % 1):
        raise BadValue("bad-number", f"is not {'a whole' if span.whole else 'a plain'} number", hint)
    if number < span.least:
        raise BadValue(
            "bad-number", f"is below the limit of {span.least:,}" if span.least else "is negative", hint
        )
    if number > span.most:
        raise BadValue("bad-number", f"is above the limit of {span.most:,}", hint)
    return int(number) if span.whole else number


def _read_delay(cell: Cell) -> tuple[float, float]:
    ends: list[Any] = split_range(narrow(cell)) if isinstance(cell, str) else [cell]
    try:
        seconds = [_read_amount(SPANS["delay"], end) for end in ends]
    except BadValue as fault:
        if fault.message.startswith("is not a plain"):
            fault.hint = "write seconds, as in `0.3`, or a range, as in `0.2..0.6`"
        raise
    if seconds[0] > seconds[-1]:
        raise BadValue("bad-number", "runs from high to low", "put the lower number first")
    return seconds[0], seconds[-1]


def _read_filter(field: str, cell: Cell) -> tuple[str, Any]:
    if isinstance(cell, str):
        return parse_filter(field, cell)[1:]
    check_usable(cell)
    if cell.kind == "boolean":
        return "in", [cell.shown.lower()]
    if cell.kind == "percent" or not math.isfinite(cell.number):
        raise BadValue("bad-filter", "is not a plain number", "write the number as the game sends it")
    # `007` is kept, since the game may send it as a word; `1,000` and `$5` are only dress.
    return "in", [cell.shown if plain_number(cell.shown) == cell.number else f"{cell.number:.15g}"]
