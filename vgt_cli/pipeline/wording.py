"""Counting the words of a line."""

import re

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_UNSPACED = f"{HAN}\u3041-\u3096\u30a1-\u30fa\u30fc\uff66-\uff9d"
_WORD = re.compile(rf"[{_UNSPACED}]|\w[^\s{_UNSPACED}]*")


def word_count(text: str | None) -> int:
    """As studios count: each Chinese or Japanese character is one."""
    return len(_WORD.findall(text)) if text else 0
