"""The thresholds for each size of Whisper. `benchmarks/speech.py` tunes and tests them."""

from typing import NamedTuple


class Calibration(NamedTuple):
    """Gains are as in `Score`. A lead is one text's total gain less another's."""

    wrong_gain: float
    """Below this, the take says other words."""
    right_gain: float
    """Below this, it is in doubt."""
    weakest_gain: float
    """If a few tokens together gain less than this, words may be missing."""
    ending_gain: float
    """If the last few gain less than this, the take may be cut short."""
    wrong_lead: float
    """A rival that leads by this much is what the take says."""
    placing_gain: float
    placing_total_gain: float
    placing_lead: float
    """A nameless file goes to a line only if that reaches all three."""
    close_total_gain: float
    """Or if it gains this much when it is heard more closely, and no other file fits the line."""
    silence_s: float = 8
    """The window of silence that gains are against. A short one is quicker, but only `base` can bear it."""
    needs_ending: bool = False
    """Unless a short window is given the ending of a whole one, the model repeats what it has heard."""


_BASE = Calibration(
    wrong_gain=0.65,
    right_gain=1.2,
    weakest_gain=-1.2,
    ending_gain=0.0,
    wrong_lead=5,
    placing_gain=1.6,
    placing_total_gain=10,
    placing_lead=5,
    close_total_gain=14,
    silence_s=2,
)
_TINY = _BASE._replace(wrong_gain=0.55, right_gain=1.1, silence_s=8)
_SMALL = _BASE._replace(wrong_gain=0.8, right_gain=1.6, placing_gain=2.1, close_total_gain=7, silence_s=8)
_TURBO = _SMALL._replace(wrong_gain=1.0, needs_ending=True)
_BY_WIDTH = {384: _TINY, 512: _BASE, 768: _SMALL, 1280: _TURBO}


def calibration_for(width: int) -> Calibration:
    """Any other model gets those of the nearest size: `medium` those of `small`, and `large` of `turbo`."""
    return _BY_WIDTH[min(_BY_WIDTH, key=lambda known: abs(known - width))]
