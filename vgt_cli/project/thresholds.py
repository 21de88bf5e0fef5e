"""The `[checks]` table: how far a take may stray before the delivery check remarks on it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    silent_lufs: float = -55.0
    """A take quieter than this is silent."""
    clipped_percent: float = 0.3
    """Of the speech's samples."""
    lead_silence_seconds: float = 1.0
    tail_silence_seconds: float = 1.75
    cut_off_db: float = -10.0
    """The last 20 ms, against the level of the speech."""
    opposite_phase_db: float = 6.0
    """Lost in a mono mix."""
    length_ratio: float = 2.2
    """Either way, against the reference take, without the silence at their ends."""
    length_seconds: float = 1.0
    """A smaller difference is never remarked on, whatever the ratio."""
    loudness_lu: float = 8.0
    """One take against its reference take, beyond what its whole locale differs by."""
    locale_loudness_lu: float = 5.0
    """The median of a module's takes in one locale, against their reference takes."""
