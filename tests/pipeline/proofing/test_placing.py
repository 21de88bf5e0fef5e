"""Hearing a clip again for the lines that it may be, on scores that are written out."""

from itertools import product

import pytest

from tests.speech.test_matching import LIMITS, Scored
from vgt_cli.pipeline.proofing.listener import Nameless, match_for
from vgt_cli.pipeline.proofing.placing import place_files
from vgt_cli.speech.matching import Fit
from vgt_cli.speech.texts import Candidates

READ = {"a": "Open the gate.", "b": "Who goes there?", "c": "Hold your tongue!", "d": "Pass, friend."}
# These are all more like the poor transcript than the line that was said.
ENDINGS = map("".join, product("acefhiln", repeat=2))
TEXTS = READ | {f"z{at}": f"Old yak, come on {ending}." for at, ending in enumerate(ENDINGS)}


def listen(clips):
    return [match_for(clip.read, ("en", clip.to_beat), clip.candidates, LIMITS) for clip in clips]


def placed(order, gains):
    heard = {name: Scored(text, {text: [3] * 10}) for name, text in READ.items()}
    heard["c"] = Scored("Old yak, come on.", gains)
    files = [Nameless(1, heard[name], "en", Candidates(TEXTS)) for name in order]
    return "".join(line or "-" for line, _ in place_files(files, TEXTS, dict.fromkeys(TEXTS, ""), listen))


@pytest.mark.parametrize(
    ("order", "gains", "lines"),
    [
        ("abcd", {READ["c"]: [3] * 10}, "abcd"),
        ("dcba", {READ["c"]: [3] * 10}, "d-ba"),
        # A stray file in the line's place.
        ("abcd", {}, "ab-d"),
        ("abcd", {READ["c"]: [1] * 10, TEXTS["z0"]: [1.3] * 10}, "ab-d"),
    ],
)
def test_a_line_that_the_transcript_hid_is_found_by_its_place_only_if_it_fits_best(order, gains, lines):
    assert placed(order, gains) == lines


def lines_of(*heard, texts=READ):
    files = [Nameless(1, each, "en", Candidates(texts)) for each in heard]
    return [line for line, _ in place_files(files, texts, dict.fromkeys(texts, ""), listen)]


def unclear(closer_gains, transcript="Mumble"):
    closer = Scored(transcript, closer_gains, on_silence=-4)
    at_first = {text: [0.5] * 10 for text in closer_gains} | {READ["a"]: [1] * 10}
    return Scored("Mumble", at_first, on_silence=-4, when_closer=closer)


GATE = {READ["a"]: [2] * 10}
LIKE_GATE = "Open the crate."


@pytest.mark.parametrize(
    ("heard", "line"),
    [
        (unclear(GATE), "a"),
        (unclear({READ["d"]: [2] * 10}, "Past, Fred"), "d"),
        (unclear({READ["a"]: [1.2] * 10}), None),
        (unclear({READ["a"]: [3] * 2}), None),
        (unclear({READ["a"]: [4] * 4 + [-2] * 3 + [4] * 3}), None),
        (unclear(GATE | {READ["b"]: [1.8] * 10}), None),
        (unclear(GATE, "Open the gate, and run."), None),
        (unclear(GATE | {LIKE_GATE: [3.8] * 10}, LIKE_GATE), None),
        (unclear(GATE | {LIKE_GATE: [3] * 10}, LIKE_GATE), "a"),
    ],
)
def test_an_unclear_file_is_placed_only_if_one_line_fits_when_it_is_heard_closely(heard, line):
    assert lines_of(heard) == [line]


@pytest.mark.parametrize(
    ("gains", "line"),
    [
        ({READ["a"]: [2] * 10}, "a"),
        ({READ["a"]: [3.5] * 3 + [-0.5] * 3 + [2.5] * 4}, None),
        ({READ["a"]: [2] * 4}, None),
    ],
)
def test_a_line_that_stays_unlikely_is_placed_if_it_gains_all_along_and_by_far_the_most(gains, line):
    closer = Scored("Mumble", gains)
    assert lines_of(Scored("Mumble", {READ["a"]: [0.5] * 10}, when_closer=closer)) == [line]


@pytest.mark.parametrize(("gains", "line"), [([3] * 10, "c"), ([1] * 10, None)])
def test_a_line_that_a_garbled_transcript_hid_is_looked_for_further(gains, line):
    heard = Scored("Old yak, come on.", {READ["c"]: gains}, on_silence=-4)
    assert lines_of(heard, texts=dict(list(TEXTS.items())[:30])) == [line]


def test_lines_that_fit_about_equally_are_given_together_only_if_each_fits():
    def heard_closely(gains):
        lines = Candidates(READ)
        (match,) = listen([Nameless(1, unclear(gains), "en", lines, lines.nearest(READ["a"], 1)[0])])
        return match.fit, match.lines

    assert heard_closely(GATE | {READ["b"]: [1.8] * 10}) == (Fit.LIKELY, ("a", "b"))
    assert heard_closely(GATE | {READ["b"]: [0.6] * 30})[0] == Fit.NONE


def test_an_unclear_file_gets_no_line_that_another_file_fits():
    assert lines_of(unclear(GATE), unclear(GATE)) == [None, None]
    assert lines_of(unclear(GATE), Scored(READ["a"], {READ["a"]: [3] * 10})) == [None, "a"]


def test_an_unclear_second_take_does_not_go_to_a_like_line_for_being_free():
    second = unclear(GATE | {READ["b"]: [1.8] * 10})
    assert lines_of(second, Scored(READ["a"], {READ["a"]: [3] * 10})) == [None, "a"]


def test_with_every_line_taken_an_unclear_file_is_left():
    assert lines_of(unclear(GATE), Scored(READ["a"], {READ["a"]: [3] * 10}), texts={"a": READ["a"]}) == [
        None,
        "a",
    ]
