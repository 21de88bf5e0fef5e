"""What each nameless clip was heard to say, kept in the memo as it comes, so that Ctrl-C loses nothing."""

from typing import Any

from vgt_cli.sources.memo import WHOLE_PROJECT, Memo, Table
from vgt_cli.speech.matching import Fit, Match

# A key's first byte picks its part. Only that is written, so saving stays quick however many there are.
_MOST_IN_A_PART = 500


def _restore(stored: Any) -> dict[bytes, Match]:
    return {key: Match(heard, Fit(fit), lines, gain) for key, (heard, fit, lines, gain) in stored.items()}


class KeptMatches:
    """Each key is a digest of the clip, the model and all that was asked. The oldest make way."""

    def __init__(self, memo: Memo) -> None:
        self._memo = memo
        self._parts: dict[str, dict[bytes, Match]] = {}

    def get(self, key: bytes) -> Match | None:
        return self._part(_table(key)).get(key)

    def put(self, key: bytes, match: Match) -> None:
        table = _table(key)
        part = self._part(table)
        part[key] = match
        if len(part) > _MOST_IN_A_PART:
            del part[next(iter(part))]
        self._memo.put(table, (WHOLE_PROJECT,), None, part)

    def _part(self, table: Table[dict[bytes, Match]]) -> dict[bytes, Match]:
        if table.name not in self._parts:
            self._parts[table.name] = self._memo.get(table, (WHOLE_PROJECT,)) or {}
        return self._parts[table.name]


def _table(key: bytes) -> Table[dict[bytes, Match]]:
    return Table(f"matches{key[0]}", _restore)
