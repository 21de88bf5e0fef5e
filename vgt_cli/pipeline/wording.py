"""The words that an actor, or a synthesiser, is given to say."""

import re

from vgt_cli.core.locales import with_parents
from vgt_cli.rules.model import Line

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_UNSPACED = f"{HAN}\u3041-\u3096\u30a1-\u30fa\u30fc\uff66-\uff9d"
_WORD = re.compile(rf"[{_UNSPACED}]|\w[^\s{_UNSPACED}]*")


def words_to_say(line: Line, locale: str) -> str | None:
    """A `de-CH` voice reads the `de` text if it has none of its own, but never another language's."""
    return line.words(locale) or next(filter(None, map(line.words, with_parents(locale))), None)


def word_count(text: str | None) -> int:
    """As studios count: each Chinese or Japanese character is one."""
    return len(_WORD.findall(text)) if text else 0
