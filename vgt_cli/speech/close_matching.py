"""A second try for a clip that `identify` left unclear, among the lines that no other clip has."""

from vgt_cli.speech.calibration import Calibration
from vgt_cli.speech.matching import Fit, Match, overruns_or_is_translated
from vgt_cli.speech.scores import Heard, Score
from vgt_cli.speech.texts import Candidate, Candidates, has_words
from vgt_cli.speech.verdicts import (
    FINALISTS,
    Claim,
    says_more_or_other_numbers,
    weakest_stretch,
)

_NEAREST = 12
_LEAST_GAIN = 1.45
_LEAST_LEAD = 4
_WEAKEST_GAIN = -1.5
_LEAST_LOG_PROBABILITY = -3.5
# A transcript that is this likely, and this much likelier than the line, is what was said.
_PLAIN_LOG_PROBABILITY = -0.6
_PLAINER_BY = 1.3


def identify_closely(
    heard: Heard, language: str, unclaimed: Candidates, to_beat: Candidate, limits: Calibration
) -> Match:
    """`to_beat` fitted best at the first try. The fit is LIKELY or NONE."""
    closer = heard.closer()
    transcript = closer.transcribe(language)
    likest = unclaimed.nearest(transcript, _NEAREST)
    nearest = {each.text: each for each in likest + unclaimed.nearest(heard.transcribe(language), _NEAREST)}
    # The short window is enough to choose the few that are worth the whole one.
    ranked = sorted(nearest.values(), key=lambda each: -heard.score(each.text, language).total_gain)
    finalists = {each.names[0]: each for each in (to_beat, *likest[:1], *ranked[:FINALISTS])}
    scored = [(each, closer.score(each.text, language)) for each in finalists.values()]
    (best, score), *rest = sorted(scored, key=lambda each: -each[1].total_gain)
    lead = score.total_gain - max([0, *(each.total_gain for _, each in rest)])
    claim = Claim(best.names[0], best.text, language)
    is_likely = (
        lead >= _LEAST_LEAD
        and _fits(score, limits)
        and not overruns_or_is_translated(closer, claim, transcript)
        and not says_more_or_other_numbers(closer, claim, score, transcript, limits)
        and not _is_plainly_other(closer, language, score, transcript)
    )
    return Match(transcript, Fit.LIKELY if is_likely else Fit.NONE, tuple(best.names), score.total_gain)


def _fits(score: Score, limits: Calibration) -> bool:
    return (
        score.gain >= _LEAST_GAIN
        and score.total_gain >= limits.close_total_gain
        and weakest_stretch(score) >= _WEAKEST_GAIN
        and score.log_probability >= _LEAST_LOG_PROBABILITY
    )


def _is_plainly_other(heard: Heard, language: str, score: Score, transcript: str) -> bool:
    """A mumbled take fits its line about as well as any words do. A clear one of a like sentence does not."""
    if not has_words(transcript):
        return False
    as_heard = heard.score(transcript, language).log_probability
    return as_heard > max(_PLAIN_LOG_PROBABILITY, score.log_probability + _PLAINER_BY)
