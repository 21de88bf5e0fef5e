"""Suggestions for a mistyped name."""

from collections.abc import Iterable
from unicodedata import normalize

from vgt_cli.core.names import name_key


def _plain(name: str) -> str:
    """Full-width digits and letters are the likeliest difference of all on a Japanese keyboard."""
    return name_key(name if name.isascii() else normalize("NFKC", name))


class Speller:
    """Prepares the known names once, for callers with many typos to look up."""

    def __init__(self, known: Iterable[str], least_likeness: float = 0.6) -> None:
        self._least_likeness = least_likeness
        self._names = list(dict.fromkeys(known))
        self._keys = [_plain(name) for name in self._names]

    def nearest(self, typed: str, most: int = 1) -> list[str]:
        if not self._names:
            return []
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = process.extract(
            _plain(typed),
            self._keys,
            scorer=OSA.normalized_similarity,
            limit=most,
            score_cutoff=self._least_likeness,
        )
        return [self._names[index] for _, _, index in found]

    def suggest(self, typed: str, most: int = 1) -> str:
        """The opening of a hint, or nothing if no name is near."""
        names = self.nearest(typed, most)
        return f"did you mean {' or '.join(f'`{name}`' for name in names)}? " if names else ""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    return Speller(known).suggest(typed)
