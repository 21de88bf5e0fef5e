"""A second try for a clip that `identify` left unclear, among the lines that no other clip has."""

from collections.abc import Sequence
from functools import cache
from itertools import starmap

from vgt_cli.speech.calibration import Calibration
from vgt_cli.speech.matching import Fit, Match, overruns_or_is_translated
from vgt_cli.speech.scores import Heard, Score
from vgt_cli.speech.texts import Candidate, Candidates, has_words
from vgt_cli.speech.verdicts import (
    FINALISTS,
    Claim,
    is_credible,
    says_more_or_other_numbers,
    weakest_stretch,
)

_NEAREST = 12
# If none of those fits, the transcript is too garbled to rank them well, and this many more are tried.
_FURTHEST = 48
_LEAST_GAIN = 1.45
_LEAST_LEAD = 4
_WEAKEST_GAIN = -1.5
_LEAST_LOG_PROBABILITY = -3.5
# A transcript that is this likely, and this much likelier than the line, is what was said.
_PLAIN_LOG_PROBABILITY = -0.35
_PLAINER_BY = 1.3


def identify_closely(
    heard: Heard, language: str, unclaimed: Candidates, to_beat: Candidate, limits: Calibration
) -> Match:
    """`to_beat` fitted best at the first try. The fit is LIKELY or NONE.

    Lines that fit about equally are given together, as those with the same words are. A voice may choose.
    """
    closer = heard.closer()
    transcript = closer.transcribe(language)
    likest = unclaimed.nearest(transcript, 1)
    ranked = _ranked(heard, language, unclaimed, [transcript, heard.transcribe(language)], limits)
    finalists = {each.names[0]: each for each in (to_beat, *likest, *ranked[:FINALISTS])}
    scored = [(each, closer.score(each.text, language)) for each in finalists.values()]
    scored.sort(key=lambda each: -each[1].total_gain)
    most = scored[0][1].total_gain
    tied = [(each, score) for each, score in scored if score.total_gain > most - _LEAST_LEAD]
    runner_up = max([0, *(score.total_gain for _, score in scored[len(tied) :])])

    def is_likely(line: Candidate, score: Score) -> bool:
        claim = Claim(line.names[0], line.text, language)
        return (
            _fits(score, score.total_gain - runner_up, limits)
            and not overruns_or_is_translated(closer, claim, transcript)
            and not says_more_or_other_numbers(closer, claim, score, transcript, limits)
            and not _is_plainly_other(closer, language, score, transcript)
        )

    fit = Fit.LIKELY if all(starmap(is_likely, tied)) else Fit.NONE
    return Match(transcript, fit, tuple(name for each, _ in tied for name in each.names), most)


def _ranked(
    heard: Heard, language: str, lines: Candidates, transcripts: Sequence[str], limits: Calibration
) -> list[Candidate]:
    """The best first. The short window is enough to choose the few that are worth the whole one."""
    score = cache(lambda text: heard.score(text, language))

    def may_fit(text: str) -> bool:
        return is_credible(score(text), limits) and score(text).gain >= _LEAST_GAIN

    found = {each.text: each for heard_as in transcripts for each in lines.nearest(heard_as, _NEAREST)}
    if not any(map(may_fit, found)):
        far = {
            each.text: each for heard_as in transcripts for each in lines.most_in_common(heard_as, _FURTHEST)
        }
        # Among so many, some gain a little by chance, and would only eat into the best one's lead.
        if any(map(may_fit, far)):
            found |= far
    return sorted(found.values(), key=lambda each: -score(each.text).total_gain)


def _fits(score: Score, lead: float, limits: Calibration) -> bool:
    # A mumble or an odd name stays unlikely, but gains all along. A similar line has words that do not.
    is_even = weakest_stretch(score) >= 0 and lead >= 2 * limits.placing_lead
    return (
        lead >= _LEAST_LEAD
        and score.gain >= _LEAST_GAIN
        and score.total_gain >= limits.close_total_gain
        and weakest_stretch(score) >= _WEAKEST_GAIN
        and (score.log_probability >= _LEAST_LOG_PROBABILITY or is_even)
    )


def _is_plainly_other(heard: Heard, language: str, score: Score, transcript: str) -> bool:
    """A mumbled take fits its line about as well as any words do. A clear one of a like sentence does not."""
    if not has_words(transcript):
        return False
    as_heard = heard.score(transcript, language).log_probability
    return as_heard > max(_PLAIN_LOG_PROBABILITY, score.log_probability + _PLAINER_BY)
