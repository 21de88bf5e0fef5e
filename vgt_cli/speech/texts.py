"""A line's text as it is listened for, and finding the lines that a transcript resembles."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple
from unicodedata import combining, normalize

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from vgt_cli.core.digests import digest
from vgt_cli.core.spoken import spoken_form, without_unspoken

_SOUND_ALIKE = str.maketrans("bdgqzvwyjm", "ptkksffiin")
_WORD = re.compile(r"[^\W_]+")
_DRAWN_OUT = re.compile(r"(.)\1+")
_HELD = re.compile(r"(.)\1\1")
_ACCENT = re.compile("[\u0300-\u036f]")
_KANA_HOLDS = re.compile("[ぁぃぅぇぉっー]")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
# Matched against one word, with each run of a letter cut to one.
_GRUNT = re.compile(
    r"""[aeou]h?|[aou]h[aou]h?|[eu]h?m|m?h?m|mh|er[m]?|[au]r?gh?|[gb]r|pf+t?|ps+t?|sh|z|ow|ouch|au|uf|[pw]hew
    |h[aeu]hm?|m?(?:c?h[ao])+h?|(?:c?h[ei]){2,}(?:c?h)?|gah|h?ngh?|h?yah|hmph
    |[аоуэ]х?|х?м|(?:х[аеи])+|[あうえおんぐくはふへひむわ]|[うぐ][わおあぐはふ]|[ぎきひ]ゃあ?|あは|えへ|はあ|ふ[んう]
    |[啊呃嗯哦噢唔哈嘿呵哼哎唉呀哇嗷呜嗚嘻咳]+|[아어으윽악앗음흠하헉]|으[악윽아]""",
    re.VERBOSE,
)


def as_spoken(text: str) -> str:
    """Give it a text without its markup. Whisper writes neither wide digits nor whole lines in capitals."""
    text = without_unspoken(normalize("NFC", text))
    text = re.sub("[０-９Ａ-Ｚａ-ｚ\uff66-\uff9f]+", lambda wide: normalize("NFKC", wide[0]), text)
    is_shouted = text.isupper() and sum(map(str.isupper, text)) > len(text) / 2
    return text.capitalize() if is_shouted else text


def has_words(text: str) -> bool:
    """False for `...`, and for grunts such as `Aaargh!` or `うっ`, which have no one spelling."""
    words = _WORD.findall(_KANA_HOLDS.sub("", text.casefold().translate(_TO_HIRAGANA)))
    return not all(map(_is_grunt, words))


def _is_grunt(word: str) -> bool:
    # An accent makes a word of `é` or `chá`, but is only more length in `áááá`.
    plain = normalize("NFC", _ACCENT.sub("", normalize("NFD", word)))
    return bool(_GRUNT.fullmatch(_DRAWN_OUT.sub(r"\1", plain if _HELD.search(plain) else word)))


def outline(text: str) -> str:
    """Without what a transcript often gets wrong: spaces, punctuation, accents, voicing, the kind of kana."""
    letters = normalize("NFD", spoken_form(text).translate(_TO_HIRAGANA))
    return "".join(letter for letter in letters if not combining(letter)).translate(_SOUND_ALIKE)


def likeness(one: str, other: str) -> float:
    """From 0 to 1."""
    return Levenshtein.normalized_similarity(outline(one), outline(other))


def edits(one: str, other: str) -> int:
    return Levenshtein.distance(outline(one), outline(other))


def overhang(text: str, other: str) -> int:
    """How many letters `text` has at one of its ends, beyond what `other` has."""
    letters, others = outline(text), outline(other)
    shorter = [part for at in range(1, len(letters)) for part in (letters[:at], letters[at:])]
    nearest = process.extractOne(others, [letters, *shorter], scorer=Levenshtein.distance)
    assert nearest
    return Levenshtein.distance(letters, others) - int(nearest[1])


class Candidate(NamedTuple):
    text: str
    names: list[str]
    """Of all the lines with these words."""
    likeness: float


class Candidates:
    """Lines of one language that a clip might say."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` are by the name of their line, and from `as_spoken`."""
        names: dict[str, list[str]] = {}
        for name, text in texts.items():
            if has_words(text):
                names.setdefault(spoken_form(text), []).append(name)
        self._names = list(names.values())
        self._texts = [texts[group[0]] for group in self._names]
        self._outlines = [outline(text) for text in self._texts]

    def __len__(self) -> int:
        return len(self._texts)

    @cached_property
    def digest(self) -> bytes:
        return digest(self._texts, self._names)

    def nearest(self, transcript: str, count: int) -> list[Candidate]:
        return self._best(transcript, count, Levenshtein.normalized_similarity)

    def most_in_common(self, transcript: str, count: int) -> list[Candidate]:
        """By the letters that they share in order, which bears a garbled transcript better than `nearest`."""
        return self._best(transcript, count, Indel.normalized_similarity)

    def _best(self, transcript: str, count: int, scorer: Callable[..., float]) -> list[Candidate]:
        matches = process.extract(outline(transcript), self._outlines, scorer=scorer, limit=count)
        return [Candidate(self._texts[index], self._names[index], alike) for _, alike, index in matches]

    def may_open(self, transcript: str, least_likeness: float) -> bool:
        """Whether a longer line starts much as the transcript does."""
        heard = outline(transcript)
        openings = [each[: len(heard)] for each in self._outlines if len(each) > len(heard)]
        scorer = Levenshtein.normalized_similarity
        return process.extractOne(heard, openings, scorer=scorer, score_cutoff=least_likeness) is not None
