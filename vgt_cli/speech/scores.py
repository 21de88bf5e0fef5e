"""What the engine says of a text. Importing this loads no model."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, Protocol


class Score(NamedTuple):
    """How well a text fits a clip: the log-probability of each of its tokens, given those before."""

    on_clip: Sequence[float]
    on_silence: Sequence[float]

    @property
    def log_probability(self) -> float:
        return fmean(self.on_clip)

    @property
    def gains(self) -> list[float]:
        return [heard - unheard for heard, unheard in zip(self.on_clip, self.on_silence, strict=True)]

    @property
    def total_gain(self) -> float:
        return sum(self.on_clip) - sum(self.on_silence)

    @property
    def gain(self) -> float:
        """How much likelier the clip makes a token than silence does. Near 0 or less for other words."""
        return self.total_gain / len(self.on_clip)


class TimedToken(NamedTuple):
    """`text[first:last]` is the token. A character of several tokens counts as one token."""

    first: int
    last: int
    start_s: float
    end_s: float
    log_probability: float


class Heard(Protocol):
    """A clip that has been listened to. Each `language` is one of Whisper's codes."""

    @property
    def seconds(self) -> float: ...

    def transcribe(self, language: str) -> str: ...

    def score(self, text: str, language: str) -> Score: ...

    def languages(self) -> Mapping[str, float]: ...

    def closer(self) -> "Heard":
        """The clip heard again in a whole window, as Whisper was trained: better, for four times the CPU."""
        ...
