"""Which line a clip says, if nothing names it. The transcript picks the candidates, and scores decide."""

from enum import IntEnum
from typing import NamedTuple

from vgt_cli.speech.calibration import Calibration
from vgt_cli.speech.scores import Heard, Score
from vgt_cli.speech.texts import Candidate, Candidates, outline, overhang
from vgt_cli.speech.verdicts import (
    LIKENESS_SLACK,
    Claim,
    ending_gain,
    is_credible,
    says_otherwise,
    was_translated,
    weakest_stretch,
)

_MOST_CANDIDATES = 16
_FEW_LINES = 100
_CLEAR_LIKENESS = 0.6
_LEAST_LEAD = 2
_EVEN_GAIN = 0.5
# A transcript is often wrong by this much at an end: so many letters, or this share of the line.
_LOOSE_LETTERS = 4
_LOOSE_SHARE = 0.2


class Fit(IntEnum):
    NONE = 0
    ROUGH = 1
    """Most of it fits plainly, but a word or its ending does not."""
    LIKELY = 2
    """Enough only if something else points to the same line."""
    SURE = 3


class Match(NamedTuple):
    transcript: str
    fit: Fit = Fit.NONE
    lines: tuple[str, ...] = ()
    """All those with the words that fit best, however poorly; or, heard closely, about as well."""
    total_gain: float = 0

    @property
    def line(self) -> str | None:
        """The one that it surely says. Lines with the same words cannot be told apart by ear."""
        return self.lines[0] if self.fit == Fit.SURE and len(self.lines) == 1 else None


def identify(heard: Heard, language: str, lines: Candidates, limits: Calibration) -> Match:
    transcript = heard.transcribe(language)
    count = _MOST_CANDIDATES if len(lines) > _FEW_LINES else _MOST_CANDIDATES // 2
    scored = _score_nearest(heard, language, lines.nearest(transcript, count), limits)
    if not scored:
        return Match(transcript)
    (best, score), *rest = sorted(scored, key=lambda each: -each[1].total_gain)
    runner_up = max([0, *(each.total_gain for _, each in rest)])
    fit, lead = _fit(score, runner_up, limits), score.total_gain - runner_up
    claim = Claim(best.names[0], best.text, language)
    if fit and overhang(best.text, transcript) > _loose_letters(best.text):
        # Whisper may give up on words that it does hear. Those that are not there gain nothing.
        is_all_there = weakest_stretch(score) >= _EVEN_GAIN and _is_mostly_plain(score, lead, limits)
        fit = Fit.ROUGH if is_all_there else Fit.NONE
    if fit and (
        overruns_or_is_translated(heard, claim, transcript)
        or says_otherwise(heard, claim, score, transcript, limits)
    ):
        fit = Fit.NONE
    return Match(transcript, fit, tuple(best.names), score.total_gain)


def overruns_or_is_translated(heard: Heard, claim: Claim, transcript: str) -> bool:
    """The line scores well in either case, but the clip is no take of it."""
    return overhang(transcript, claim.text) > _loose_letters(claim.text) or (
        claim.language == "en" and was_translated(claim, heard.languages())
    )


def _score_nearest(
    heard: Heard, language: str, nearest: list[Candidate], limits: Calibration
) -> list[tuple[Candidate, Score]]:
    """Once one is plainly said, only those that are nearly as like the transcript are scored."""
    scored = []
    is_found = False
    for each in nearest:
        if is_found and each.likeness < nearest[0].likeness - LIKENESS_SLACK:
            break
        score = heard.score(each.text, language)
        scored.append((each, score))
        is_found |= each.likeness >= _CLEAR_LIKENESS and score.gain >= limits.placing_gain
    return scored


def _fit(score: Score, runner_up: float, limits: Calibration) -> Fit:
    lead = score.total_gain - runner_up
    # Similar lines often stand side by side in a script, so its order cannot choose between two that fit.
    least_lead = limits.placing_lead if runner_up >= limits.wrong_lead else _LEAST_LEAD
    if lead < least_lead:
        return Fit.NONE
    if not is_credible(score, limits) or ending_gain(score) < limits.ending_gain:
        return Fit.ROUGH if _is_mostly_plain(score, lead, limits) else Fit.NONE
    is_plain = (
        score.gain >= limits.placing_gain
        and score.total_gain >= limits.placing_total_gain
        and lead >= limits.placing_lead
    )
    # A muffled take gains less, but gains all along. A line that is only similar has words that do not.
    is_even = (
        score.gain >= limits.right_gain
        and score.total_gain >= 1.5 * limits.placing_total_gain
        and lead >= 2 * limits.placing_lead
        and min(weakest_stretch(score), ending_gain(score) - _EVEN_GAIN) >= 0
    )
    return Fit.SURE if is_plain or is_even else Fit.LIKELY


def _is_mostly_plain(score: Score, lead: float, limits: Calibration) -> bool:
    return (
        score.gain >= limits.right_gain
        and score.total_gain >= limits.placing_total_gain
        and lead >= limits.placing_lead
    )


def _loose_letters(text: str) -> float:
    """With more than this at one end, one is only a part of the other. A score alone often misses that."""
    return max(_LOOSE_LETTERS, _LOOSE_SHARE * len(outline(text)))
