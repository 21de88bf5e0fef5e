"""Hearing a clip of any length. One that is too long for Whisper is cut at its pauses."""

from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Levenshtein

from vgt_cli.speech.clips import RATE_HZ, Clip
from vgt_cli.speech.engine import LONGEST_CLIP_S, Engine, Hearing
from vgt_cli.speech.scores import Heard, Score

_SHORTEST_PIECE_S = 10
_LONGEST_PIECE_S = 22
_PAUSE = RATE_HZ // 5


def hear_whole(engine: Engine, clip: Clip) -> Heard:
    pieces = [engine.hear(piece) for piece in _cut_at_pauses(clip)]
    return pieces[0] if len(pieces) == 1 else _LongHearing(pieces)


class _LongHearing:
    def __init__(self, pieces: list[Hearing]) -> None:
        self.seconds = sum(piece.seconds for piece in pieces)
        self._pieces = pieces
        self._transcripts: dict[str, list[str]] = {}

    def closer(self) -> "_LongHearing":
        return _LongHearing([piece.closer() for piece in self._pieces])

    def transcribe(self, language: str) -> str:
        if language not in self._transcripts:
            self._transcripts[language] = [piece.transcribe(language) + " " for piece in self._pieces]
        return "".join(self._transcripts[language]).strip()

    def languages(self) -> dict[str, float]:
        return self._pieces[0].languages()

    def score(self, text: str, language: str) -> Score:
        """The text is shared among the pieces by matching it with their transcripts."""
        edits = Levenshtein.opcodes(self.transcribe(language), text)
        on_clip: list[float] = []
        on_silence: list[float] = []
        start = 0
        ends = accumulate(map(len, self._transcripts[language]))
        for piece, heard_end in zip(self._pieces, ends, strict=True):
            matched = (
                min(edit.dest_start + heard_end - edit.src_start, edit.dest_end)
                for edit in edits
                if edit.src_start <= heard_end < edit.src_end
            )
            end = next(matched, len(text))
            if share := text[start:end].strip():
                score = piece.score(share, language)
                on_clip += score.on_clip
                on_silence += score.on_silence
            start = end
        return Score(on_clip, on_silence)


def _cut_at_pauses(clip: Clip) -> list[Clip]:
    pieces = []
    while len(clip) > (LONGEST_CLIP_S - 2) * RATE_HZ:
        first = _SHORTEST_PIECE_S * RATE_HZ
        energies = np.square(clip[first : _LONGEST_PIECE_S * RATE_HZ]).reshape(-1, _PAUSE).sum(axis=1)
        cut = first + int(energies.argmin()) * _PAUSE + _PAUSE // 2
        pieces.append(clip[:cut])
        clip = clip[cut:]
    return [*pieces, clip]
