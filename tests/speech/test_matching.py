"""The decisions alone, on scores that are written out. The pipeline's tests make them with the real model."""

from typing import NamedTuple

import pytest

from vgt_cli.speech.calibration import calibration_for
from vgt_cli.speech.matching import Fit, identify
from vgt_cli.speech.scores import Score
from vgt_cli.speech.texts import Candidates
from vgt_cli.speech.verdicts import Claim, judge

LIMITS = calibration_for(768)
RIVER, MONEY = "We should cross the river before it gets dark.", "I have no money to buy that horse."
LINES = Candidates({"m/river": RIVER, "m/money": MONEY})


class Scored(NamedTuple):
    transcript: str
    gains: dict
    seconds: float = 3
    on_silence: float = -6
    when_closer: "Scored | None" = None

    def closer(self):
        return self.when_closer or self

    def transcribe(self, language):
        return self.transcript

    def languages(self):
        return {"en": 1}

    def score(self, text, language):
        gains = self.gains.get(text, [-0.5] * 10)
        return Score([self.on_silence + gain for gain in gains], [self.on_silence] * len(gains))


@pytest.mark.parametrize(
    ("transcript", "gains", "fit"),
    [
        (RIVER, [3] * 10, Fit.SURE),
        (RIVER, [1.7] * 10, Fit.SURE),
        (RIVER, [3] * 3 + [-1] * 3 + [3] * 4, Fit.LIKELY),
        (RIVER, [1] * 10, Fit.LIKELY),
        (RIVER, [0.5] * 10, Fit.NONE),
        (RIVER, [5] * 7 + [-0.5] * 3, Fit.ROUGH),
        (RIVER, [2] * 7 + [-0.5] * 3, Fit.NONE),
        ("We should cross the river", [3] * 10, Fit.ROUGH),
        ("We should cross the river", [5] * 5 + [0] * 4 + [3], Fit.NONE),
        ("We should cross. " + RIVER, [3] * 10, Fit.NONE),
    ],
)
def test_only_a_whole_line_that_fits_all_along_is_sure(transcript, gains, fit):
    assert identify(Scored(transcript, {RIVER: gains}), "en", LINES, LIMITS).fit == fit


def test_of_two_lines_that_fit_alike_neither_is_likely():
    assert (
        identify(Scored("Mumble", {RIVER: [1.3] * 10, MONEY: [1] * 10}), "en", LINES, LIMITS).fit == Fit.NONE
    )


def test_a_wrong_take_is_named_for_a_line_that_fits_unevenly_only_if_that_stands_out():
    def instead(gains):
        judgement = judge(Scored("Mumble", {RIVER: gains}), Claim("m/money", MONEY, "en"), LINES, LIMITS)
        assert judgement.verdict == "wrong"
        return judgement.instead

    assert instead([4] * 3 + [-2] * 3 + [4] * 4) == "m/river"
    assert instead([2] * 3 + [-2] * 3 + [2] * 4) is None


@pytest.mark.parametrize(
    ("on_silence", "gain", "verdict"), [(-2, 0.2, "doubtful"), (-2, -1, "wrong"), (-6, 0.2, "wrong")]
)
def test_a_phrase_that_whisper_expects_of_silence_is_not_wrong_for_gaining_little(on_silence, gain, verdict):
    heard = Scored("Tank you.", {"Thank you.": [gain] * 4}, on_silence=on_silence)
    assert judge(heard, Claim("m/thanks", "Thank you.", "en"), LINES, LIMITS).verdict == verdict


def test_a_line_that_shares_some_words_with_what_is_plainly_said_is_neither_right_nor_placed():
    said = "Nobody should swim there when it gets dark."

    def outcome(gain_as_heard):
        heard = Scored(said, {RIVER: [2.5] * 10, said: [gain_as_heard] * 10})
        verdict = judge(heard, Claim("m/river", RIVER, "en"), LINES, LIMITS).verdict
        return verdict, identify(heard, "en", LINES, LIMITS).fit

    assert outcome(5.9) == ("doubtful", Fit.NONE)
    assert outcome(5) == ("right", Fit.SURE)


def test_a_short_line_that_is_far_down_the_list_is_named_if_it_fits_all_along():
    lines = Candidates({"m/hit": "Hit!"} | {f"m/{at}": f"Mumble {at}" for at in range(12)})
    judgement = judge(Scored("Mumble", {"Hit!": [2.4] * 3}), Claim("m/money", MONEY, "en"), lines, LIMITS)
    assert (judgement.verdict, judgement.instead) == ("wrong", "m/hit")


@pytest.mark.parametrize(
    ("first", "closer", "verdict"),
    [
        ([1] * 10, [3] * 10, "right"),
        ([3] * 7 + [-0.5] * 3, [3] * 10, "right"),
        ([0.3] * 10, [1] * 10, "doubtful"),
        ([1] * 10, [0.3] * 10, "wrong"),
        # What is plain at first, either way, is not heard again.
        ([3] * 10, [0.3] * 10, "right"),
        ([-0.3] * 10, [3] * 10, "wrong"),
    ],
)
def test_an_unclear_take_gets_the_verdict_of_a_closer_hearing(first, closer, verdict):
    heard = Scored(RIVER, {RIVER: first}, when_closer=Scored(RIVER, {RIVER: closer}))
    assert judge(heard, Claim("m/river", RIVER, "en"), LINES, LIMITS).verdict == verdict


def test_a_closer_hearing_does_not_clear_the_doubt_that_a_rival_casts():
    heard = Scored("Mumble", {RIVER: [1] * 10, MONEY: [1.3] * 10}, when_closer=Scored("", {RIVER: [3] * 10}))
    assert judge(heard, Claim("m/river", RIVER, "en"), LINES, LIMITS).verdict == "doubtful"


@pytest.mark.parametrize(("closer", "line"), [([2] * 10, "m/river"), ([0.4] * 10, None)])
def test_a_wrong_take_that_is_unclear_is_named_by_a_closer_hearing(closer, line):
    heard = Scored("Mumble", {RIVER: [0.4] * 10}, when_closer=Scored("Mumble", {RIVER: closer}))
    judgement = judge(heard, Claim("m/money", MONEY, "en"), LINES, LIMITS)
    assert (judgement.verdict, judgement.instead) == ("wrong", line)
