"""The columns of an event sheet, and the headers that name them."""

import re
from unicodedata import normalize

from vgt_cli.core.locales import COMMON, parse_locale
from vgt_cli.core.names import event_name_fault, nfc
from vgt_cli.project.nearest import Speller
from vgt_cli.sheets.cells import Cell, GridRow, narrow
from vgt_cli.sheets.options import SheetOptions

ALIASES = {
    "Event": "イベント イベント名 事件 事件名 事件名称 事件名稱",
    "Line": "File ファイル ファイル名 ライン 文件 文件名 檔案 檔名 檔案名稱",
    "Module": "モジュール 模块 模組",
    "Type": "タイプ 種類 种类 类型 類型",
    "Order": "順序 順番 顺序",
    "Probability": "確率 概率 機率",
    "Weight": "重み ウェイト 权重 權重",
    "Match": "マッチ 一致 匹配",
    "Avoid": "回避 重複回避 避免重复 避免重複",
    "Scope": "スコープ 範囲 范围 範圍 作用域",
    "Chance": "発生率 再生率 触发率 觸發率",
    "Cooldown": "クールダウン 冷却 冷卻 冷却时间 冷卻時間",
    "Priority": "優先度 优先级 優先級",
    "Busy": "ビジー 再生中 忙碌 占用",
    "Delay": "遅延 ディレイ 延迟 延遲",
    "Volume": "音量 ボリューム",
    "Loops": "ループ ループ回数 循环 循環 循环次数 循環次數",
    "Speaker": "話者 キャラクター 说话人 說話人 角色",
    "Direction": "演技指示 ト書き 表演指导 表演指導",
    "Text": "テキスト セリフ 台詞 字幕 文本 台词",
}
PREFIX_ALIASES = {"Text": ALIASES["Text"], "If": "条件 條件", "Data": "データ 数据 數據 資料"}
EVENT_KEYS = frozenset(("type", "match", "avoid", "scope", "chance", "cooldown", "priority", "busy"))

_IGNORED = re.compile(r"[\s\u200b\u2060\ufeff]+")
# `Delay (s)`, `Volume [dB]`, `Chance %`: only a column's own unit, since `Delay (ms)` is another thing.
_UNITS = {"delay": "s sec seconds 秒", "cooldown": "s sec seconds 秒", "volume": "db"}
_UNITS |= {"probability": "%", "chance": "%"}
_NO_COLON = re.compile(r"(text|if|data)[ _.(\[-]+(.+?)[)\]]?", re.IGNORECASE)


def fold(header: str) -> str:
    """Without case, spaces or width."""
    return _IGNORED.sub("", normalize("NFKC", header)).casefold()


def _by_spelling(aliases: dict[str, str]) -> dict[str, str]:
    return {fold(each): name.lower() for name, others in aliases.items() for each in [name, *others.split()]}


_KEYS = _by_spelling(ALIASES)
_KEYS |= {
    spelling + form.format(unit): key
    for spelling, key in _KEYS.items()
    for unit in _UNITS.get(key, "").split()
    for form in (("({})", "[{}]", "{}") if unit == "%" else ("({})", "[{}]"))
}
_PREFIXES = _by_spelling(PREFIX_ALIASES)


def column_key(header: str) -> str | None:
    """A key as in `Row.columns`, but plain `text` for the Text column; None for no VGT header."""
    if ":" not in header and "：" not in header:
        return _KEYS.get(fold(header))
    prefix, _, name = narrow(header).partition(":")
    kind, name = _PREFIXES.get(fold(prefix)), nfc(name.strip())
    if kind == "text":
        locale = parse_locale(fold(name))
        return f"text:{locale}" if locale and locale != COMMON else None
    return f"{kind}:{name}" if kind and not event_name_fault(name) else None


def title(key: str) -> str:
    """The English header of a column key."""
    return key[0].upper() + key[1:]


def suggestion(header: str) -> str:
    """The opening of a hint for a header that is not known, or nothing."""
    written = narrow(header).strip()
    if (loose := _NO_COLON.fullmatch(written)) and (key := column_key(f"{loose[1]}:{loose[2]}")):
        return f"did you mean `{title(key)}`? "
    prefix, colon, name = written.partition(":")
    if colon and _PREFIXES.get(fold(prefix)) == "text":
        return "a locale follows `Text:`, as in `Text:ja` or `Text:pt-BR`; "
    if (
        len(written) == 2
        and (key := column_key(f"text:{written}"))
        and fold(written) not in ("id", "no", "if")
    ):
        return f"did you mean `{title(key)}`? "
    if fold(prefix) in _PREFIXES and not name:
        return f"a name follows it, as in `{prefix}:mood`; "
    known = _PREFIXES if colon else _KEYS
    opened = [spelling for spelling in known if len(spelling) > 3 and fold(prefix).startswith(spelling)]
    nearest = Speller(known).nearest(fold(prefix)) or opened
    return f"did you mean `{title(known[nearest[0]])}{colon}{name}`? " if nearest else ""


def header_fault(header: str) -> str | None:
    """None for a VGT header, else a hint."""
    if column_key(header):
        return None
    return (
        f"{suggestion(header)}the columns are {', '.join(ALIASES)}, Text:<locale>, If:<field> and Data:<key>"
    )


class Headers:
    """Knows a project's own headers as well as VGT's."""

    def __init__(self, options: SheetOptions) -> None:
        self._own = {fold(theirs): ours for theirs, ours in options.columns}
        self._source_text = f"text:{options.source_locale}"

    def key(self, cell: Cell | None) -> str | None:
        if not isinstance(cell, str):
            return None
        key = column_key(self._own.get(fold(cell), cell) if self._own else cell)
        return self._source_text if key == "text" else key

    def is_header(self, row: GridRow) -> bool:
        return {"event", "line"} <= set(map(self.key, row.cells.values()))
