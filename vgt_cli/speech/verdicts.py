"""Whether a clip says its line.

The transcript only picks the rivals. Each decision rests on the scores of texts.
"""

import re
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from vgt_cli.core.spoken import spoken_form
from vgt_cli.core.variants import plain_name
from vgt_cli.project.proofs import DOUBTFUL, RIGHT, WRONG, Judgement
from vgt_cli.speech.calibration import Calibration
from vgt_cli.speech.scores import Heard, Score
from vgt_cli.speech.texts import Candidates, has_words, likeness

_RIVALS = 2
# Where the transcript is poor, the line that was said may be far down the list.
_MOST_RIVALS = 10
_MOST_FOR_NAMING = 24
FINALISTS = 3
"""So many of the lines that fit best are worth a closer hearing."""
# A line that is this much less like the transcript than another is not worth scoring.
LIKENESS_SLACK = 0.15
_NEARLY_THE_SAME = 0.8
_FEWEST_SURE_TOKENS = 4
# A text that is likelier than this on silence has little to gain. Whisper makes up "Thank you." for silence.
_STOCK_PHRASE_LOG_PROBABILITY = -12
_UNLIKELY_LOG_PROBABILITY = -2
_PLAIN_LOG_PROBABILITY = -0.25
_STRETCH_TOKENS = 3
_NUMBER = re.compile(r"\d+(?:[.,: ]\d+)*")


class Translation(NamedTuple):
    locale: str
    language: str
    text: str
    is_voiced: bool
    """The project has takes in it, so they could have been mixed up with these."""


class Claim(NamedTuple):
    """What a take is meant to say. Texts are from `as_spoken`."""

    line: str
    text: str
    language: str
    translations: tuple[Translation, ...] = ()


class _Rival(NamedTuple):
    text: str
    score: Score
    line: str | None = None
    translation: Translation | None = None


def judge(heard: Heard, claim: Claim, others: Candidates, limits: Calibration) -> Judgement:
    transcript = heard.transcribe(claim.language)
    own = heard.score(claim.text, claim.language)
    is_weak = own.gain < limits.right_gain
    languages = heard.languages()
    rivals = [
        *_other_lines(heard, claim, others, transcript, is_weak, limits),
        *_other_languages(heard, claim, languages, is_weak),
    ]
    credible = [each for each in rivals if is_credible(each.score, limits)]
    best = max(credible, key=lambda each: each.score.total_gain, default=None)
    lead = best.score.total_gain - own.total_gain if best else 0
    if best and lead >= limits.wrong_lead * (2 if _is_nearly_the_same(claim, best) else 1):
        if best.translation:
            said = heard.transcribe(best.translation.language)
            return Judgement(WRONG, said, spoken_in=best.translation.locale)
        return Judgement(WRONG, transcript, instead=best.line)
    is_worth_hearing_again = own.gain >= 0 and not _fits_all_along(own, limits)
    final = heard.closer().score(claim.text, claim.language) if is_worth_hearing_again else own
    # A word or two give too little to go by, unless far more was said, or they are ruled out.
    is_slight = len(own.on_clip) < _FEWEST_SURE_TOKENS or sum(own.on_silence) > _STOCK_PHRASE_LOG_PROBABILITY
    is_sure = not is_slight or len(transcript) > 3 * len(claim.text)
    if final.gain < (limits.wrong_gain if is_sure else -limits.wrong_gain):
        return Judgement(
            WRONG, transcript, instead=_said_instead(heard, claim, others, transcript, rivals, limits)
        )
    is_in_doubt = (
        not _fits_all_along(final, limits)
        or lead > 0
        or says_otherwise(heard, claim, own, transcript, limits)
        or was_translated(claim, languages)
    )
    return Judgement(DOUBTFUL if is_in_doubt else RIGHT, transcript)


def _fits_all_along(score: Score, limits: Calibration) -> bool:
    return (
        score.gain >= limits.right_gain
        and weakest_stretch(score) >= limits.weakest_gain
        and ending_gain(score) >= limits.ending_gain
    )


def weakest_stretch(score: Score) -> float:
    """The least gain of a few tokens in a row, which is low where words were left out."""
    gains = score.gains
    starts = range(max(1, len(gains) - _STRETCH_TOKENS + 1))
    return min(fmean(gains[start : start + _STRETCH_TOKENS]) for start in starts)


def ending_gain(score: Score) -> float:
    """Near 0 if the take stops early."""
    return fmean(score.gains[-_STRETCH_TOKENS:])


def is_credible(score: Score, limits: Calibration) -> bool:
    """Not a text that fits only in part, or one so short that it fits by chance."""
    return (
        score.gain >= limits.wrong_gain
        and score.total_gain >= limits.wrong_lead
        and weakest_stretch(score) >= limits.weakest_gain
    )


def _said_instead(
    heard: Heard, claim: Claim, others: Candidates, transcript: str, rivals: list[_Rival], limits: Calibration
) -> str | None:
    """For a take that is wrong in any case, so that looking further can raise no false alarm."""
    if line := _stands_out(rivals, limits):
        return line
    further = [
        _Rival(each.text, heard.score(each.text, claim.language), line=each.names[0])
        for each in others.nearest(transcript, _MOST_FOR_NAMING)[_MOST_RIVALS:]
        if claim.line not in each.names
    ]
    lines = sorted(
        (each for each in [*rivals, *further] if each.line), key=lambda each: -each.score.total_gain
    )
    if (line := _stands_out([*rivals, *further], limits)) or not lines or lines[0].score.total_gain <= 0:
        return line
    closer = heard.closer()
    finalists = [each._replace(score=closer.score(each.text, claim.language)) for each in lines[:FINALISTS]]
    return _stands_out([*finalists, *(each for each in rivals if each.translation)], limits)


def _stands_out(rivals: list[_Rival], limits: Calibration) -> str | None:
    """The line that fits better than any other: far better, if it fits unevenly."""
    ranked = sorted(rivals, key=lambda each: -each.score.total_gain)
    if not ranked or ranked[0].score.gain < limits.wrong_gain:
        return None
    runner_up = max([0, *(each.score.total_gain for each in ranked[1:])])
    least_lead = limits.wrong_lead * (1 if is_credible(ranked[0].score, limits) else 2)
    return ranked[0].line if ranked[0].score.total_gain - runner_up >= least_lead else None


def _other_lines(
    heard: Heard, claim: Claim, others: Candidates, transcript: str, is_weak: bool, limits: Calibration
) -> Iterator[_Rival]:
    own_form = spoken_form(claim.text)
    nearest = [
        each for each in others.nearest(transcript, _MOST_RIVALS) if spoken_form(each.text) != own_form
    ]
    if not is_weak:
        least = likeness(claim.text, transcript) - LIKENESS_SLACK
        nearest = [each for each in nearest[:_RIVALS] if each.likeness >= least]
    is_found = False
    for count, each in enumerate(nearest, 1):
        score = heard.score(each.text, claim.language)
        yield _Rival(each.text, score, line=each.names[0])
        is_found |= score.gain >= limits.placing_gain and is_credible(score, limits)
        if is_found and count >= _RIVALS:
            return


def _other_languages(
    heard: Heard, claim: Claim, languages: Mapping[str, float], is_weak: bool
) -> Iterator[_Rival]:
    """Whisper translates, so a French take fits its English text. It fits its French text better."""
    own_form = spoken_form(claim.text)
    ranked = sorted(claim.translations, key=lambda each: -languages[each.language])
    for rank, each in enumerate(ranked):
        is_likelier = languages[each.language] > languages[claim.language]
        is_suspect = (each.is_voiced and (is_weak or is_likelier)) or (rank == 0 and is_likelier)
        if is_suspect and spoken_form(each.text) != own_form:
            yield _Rival(each.text, heard.score(each.text, each.language), translation=each)


def _is_nearly_the_same(claim: Claim, rival: _Rival) -> bool:
    """Such as a line's variants, which may differ only in an ending that is hardly heard."""
    is_variant = rival.line is not None and plain_name(rival.line) == plain_name(claim.line)
    return is_variant or likeness(claim.text, rival.text) >= _NEARLY_THE_SAME


def says_otherwise(heard: Heard, claim: Claim, own: Score, transcript: str, limits: Calibration) -> bool:
    """Whether the transcript tells against the line, however well that scores."""
    return says_more_or_other_numbers(heard, claim, own, transcript, limits) or _says_other_words(
        heard, claim, own, transcript, limits
    )


def says_more_or_other_numbers(
    heard: Heard, claim: Claim, own: Score, transcript: str, limits: Calibration
) -> bool:
    return _says_more(claim.text, transcript) or _says_other_numbers(heard, claim, own, transcript, limits)


def _says_more(text: str, transcript: str) -> bool:
    """A score cannot tell that the take goes on after the line. Numbers may be written out in full."""
    return len(transcript) > 1.6 * len(text) + 8 + 8 * sum(map(str.isdigit, text))


def _says_other_numbers(heard: Heard, claim: Claim, own: Score, transcript: str, limits: Calibration) -> bool:
    """One wrong number hardly lowers a line's gain, so it is scored with the numbers that were heard."""
    written, said = _NUMBER.findall(claim.text), _NUMBER.findall(transcript)
    if len(written) != len(said) or re.findall(r"\d", claim.text) == re.findall(r"\d", transcript):
        return False
    numbers = iter(said)
    as_heard = heard.score(_NUMBER.sub(lambda _: next(numbers), claim.text), claim.language)
    return sum(as_heard.on_clip) - sum(own.on_clip) >= limits.wrong_lead / 2


def _says_other_words(heard: Heard, claim: Claim, own: Score, transcript: str, limits: Calibration) -> bool:
    """A line gains from the words that it shares with another sentence, which need be in no script."""
    if own.log_probability > _UNLIKELY_LOG_PROBABILITY or not has_words(transcript):
        return False
    if likeness(claim.text, transcript) >= _NEARLY_THE_SAME:
        return False
    as_heard = heard.score(transcript, claim.language)
    return as_heard.log_probability >= _PLAIN_LOG_PROBABILITY and as_heard.gain >= limits.placing_gain


def was_translated(claim: Claim, languages: Mapping[str, float]) -> bool:
    """Whisper translates well only into English."""
    return claim.language == "en" and languages["en"] < 0.05
