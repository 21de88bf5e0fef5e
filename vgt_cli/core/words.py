"""Wording: whether two texts would be spoken alike, and counts and sizes in messages."""

import re
from unicodedata import category, normalize

# Punctuation that is read aloud, or that changes a number: 1.5 is not 15, nor -5 the same as 5.
_SPOKEN_SIGNS = frozenset("%‰#&@§")
_IN_NUMBER = re.compile(r"(?<=\d)[.:/](?=\d)|(?<=\d),(?=\d{1,2}(?!\d))|(?<![\w-])-(?=\d)")


def spoken_form(text: str) -> str:
    """The text without its case, spacing and punctuation."""
    folded = normalize("NFKC", normalize("NFKC", text).casefold())
    kept = {found.start() for found in _IN_NUMBER.finditer(folded)}
    return "".join(
        letter
        for at, letter in enumerate(folded)
        if category(letter)[0] not in "PZC" or letter in _SPOKEN_SIGNS or at in kept
    )


def same_words(one: str, other: str) -> bool:
    return one == other or spoken_form(one) == spoken_form(other)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def byte_size(size: float) -> str:
    """In decimal units, as `max_size_mb` counts."""
    for unit in ("B", "kB", "MB", "GB"):
        if size < 1000:
            return f"{size:.0f} B" if unit == "B" else f"{size:.1f} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"
