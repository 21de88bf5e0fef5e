"""Telling a few known speakers apart, by the average shape of their spectrum. It needs no model."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from vgt_cli.speech.clips import HOP, Clip, log_mel

VoicePrint = NDArray[np.float32]

FEWEST_EXAMPLES = 5
"""Of each speaker. So many of a clip's nearest examples must all be of one speaker."""

_BANDS = 80
_COEFFICIENTS = 24
# 20 dB, on the scale of `log_mel`.
_SPEECH_UNDER_LOUDEST = 0.5
_LEAST_SHARE_TOLD_APART = 0.8


def voice_print(clip: Clip) -> VoicePrint:
    """The mean cepstrum of the speech, without the first coefficient, which is only its level."""
    levels = log_mel(clip, len(clip) // HOP + 2, _BANDS)
    loudest = levels.max(axis=0)
    spectrum = levels[:, loudest >= loudest.max() - _SPEECH_UNDER_LOUDEST].mean(axis=1)
    cosines = np.cos(np.pi / _BANDS * np.outer(np.arange(1, _COEFFICIENTS + 1), np.arange(_BANDS) + 0.5))
    return np.asarray(cosines @ spectrum, np.float32)


class Voices:
    def __init__(self, examples: Mapping[str, Sequence[VoicePrint]]) -> None:
        """By speaker, each with at least `FEWEST_EXAMPLES`."""
        self._speakers = np.array([speaker for speaker, prints in examples.items() for _ in prints])
        self._prints = np.array([each for prints in examples.values() for each in prints])
        self._spread = self._prints.std(axis=0) + 1e-6
        # One actor may play two parts in one voice. Each example is nearest to itself, so the next is taken.
        self._are_distinct = all(
            np.mean([self._nearest(each)[1] == speaker for each in prints]) >= _LEAST_SHARE_TOLD_APART
            for speaker, prints in examples.items()
        )

    def speaker_of(self, voice: VoicePrint) -> str | None:
        """None if it is not plain."""
        speakers = set(self._nearest(voice)[:FEWEST_EXAMPLES])
        return str(speakers.pop()) if self._are_distinct and len(speakers) == 1 else None

    def _nearest(self, voice: VoicePrint) -> NDArray[np.str_]:
        """The speakers of the examples, nearest first."""
        distances = np.square((self._prints - voice) / self._spread).sum(axis=1)
        return np.asarray(self._speakers[distances.argsort()])
