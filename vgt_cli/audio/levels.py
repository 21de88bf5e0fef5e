"""The one gain that takes audio to a platform's loudness without passing its peak limit."""

import math
from typing import NamedTuple

from vgt_cli.project.platform import Platform

_CLOSE_ENOUGH_LU = 0.25
_PEAK_MARGIN_DB = 0.2


class Level(NamedTuple):
    gain_db: float = 0.0
    peak_limited_lu: float = 0.0
    """How far under the loudness target the peak limit keeps it."""


def sets_level(platform: Platform) -> bool:
    return platform.loudness_lufs is not None or platform.peak_dbtp is not None


def choose_level(lufs: float | None, dbtp: float | None, platform: Platform) -> Level:
    """In steps of 0.1 dB, so that no machine's rounding and no small retake changes the gain."""
    if dbtp is None or not sets_level(platform):
        return Level()
    headroom_db = math.floor(((platform.peak_dbtp or 0.0) - dbtp) * 10) / 10
    if platform.loudness_lufs is None or lufs is None:
        return Level(min(0.0, headroom_db))
    wanted_db = round(platform.loudness_lufs - lufs, 1)
    return Level(min(wanted_db, headroom_db), round(max(0.0, wanted_db - headroom_db), 1))


def correct_level(lufs: float | None, dbtp: float | None, platform: Platform) -> Level:
    """From measuring a lossy encoding: the change of gain for another try, or 0 if this one will do.

    With a change of 0, `peak_limited_lu` is the encoding's own shortfall.
    """
    if dbtp is None:
        return Level()
    headroom_db = (platform.peak_dbtp or 0.0) - dbtp
    wanted_db = 0.0 if platform.loudness_lufs is None or lufs is None else platform.loudness_lufs - lufs
    is_close = abs(wanted_db) <= _CLOSE_ENOUGH_LU
    # A codec's peaks jump about with the gain, so aim under the limit and do not chase the last tenths.
    change_db = min(wanted_db, headroom_db - _PEAK_MARGIN_DB)
    is_limited = wanted_db > 0 and headroom_db < min(wanted_db, 0.5) + _PEAK_MARGIN_DB
    if headroom_db >= 0 and (is_close or is_limited):
        return Level(0.0, 0.0 if is_close else round(wanted_db, 1))
    return Level(
        round(change_db, 1), round(wanted_db - change_db, 1) if platform.loudness_lufs is not None else 0.0
    )
