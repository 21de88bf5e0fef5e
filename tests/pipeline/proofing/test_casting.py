"""Telling lines with the same words apart by voice, on synthetic speakers."""

from functools import partial

import pytest

from tests.pipeline.proofing.conftest import DOOR, configure, flagged
from tests.speech.voices import need_speech, speak
from vgt_cli.pipeline.proofing.casting import Cast
from vgt_cli.pipeline.proofing.listener import Nameless
from vgt_cli.speech.clips import read_clip

MAN, WOMAN = "en-us", "en-us+f3"
SENTENCES = [
    "We should cross the river before it gets dark.",
    "I do not have enough money to buy that horse.",
    "Thank you very much for your help, my friend.",
    "Seven ships were lost in the great storm.",
    "Please put the yellow flowers on the kitchen table.",
    "The king will see you tomorrow morning.",
    "Nobody has lived in that house for many years.",
    "My brother works in the city all summer.",
    "There is a letter for you at the post office.",
    "Bring me a glass of water and some bread.",
    "The children are playing in the garden.",
    "This road goes north to the mountains.",
]
TWINS = {"guard_door": "Guard", "guard_again": "Guard", "maid_door": "MAID", "nobody_door": ""}


@pytest.fixture
def line_for(tmp_path):
    def file(text, voice):
        return Nameless(
            1, partial(read_clip, speak(tmp_path / voice / f"{text}wav", text, voice)), "en", None
        )

    def choose(voice, lines, *, known=SENTENCES):
        speakers = {text: ("Guard", "Maid")[at % 2] for at, text in enumerate(known)}
        files = [file(text, MAN if who == "Guard" else WOMAN) for text, who in speakers.items()]
        return Cast(files, known, speakers | TWINS).line_for(file(DOOR, voice), lines)

    return choose


def test_a_file_goes_to_the_line_of_the_one_who_speaks_in_it(line_for):
    assert [line_for(voice, ["guard_door", "maid_door"]) for voice in (MAN, WOMAN)] == [
        "guard_door",
        "maid_door",
    ]


def test_a_voice_cannot_choose_between_one_speakers_lines(line_for):
    lines = ["guard_door", "guard_again", "maid_door"]
    assert [line_for(voice, lines) for voice in (MAN, WOMAN)] == [None, "maid_door"]


def test_a_line_with_no_speaker_could_be_anyones(line_for):
    assert line_for(MAN, ["guard_door", "nobody_door"]) is None


def test_too_few_examples_settle_nothing(line_for):
    assert line_for(MAN, ["guard_door", "maid_door"], known=SENTENCES[:9]) is None


def test_two_parts_in_one_voice_are_not_told_apart_though_one_has_far_more_lines(tmp_path):
    texts = [f"{first} {second}" for first in SENTENCES[:10] for second in SENTENCES[6:]]
    speakers = {text: "Guard" if at % 12 else "Maid" for at, text in enumerate(texts)}
    files = [
        Nameless(1, partial(read_clip, speak(tmp_path / f"{at}.wav", text)), "en", None)
        for at, text in enumerate([*texts, *SENTENCES])
    ]
    cast = Cast(files[: len(texts)], texts, speakers | TWINS)
    assert {cast.line_for(file, ["guard_door", "maid_door"]) for file in files[len(texts) :]} == {None}


def test_import_places_shuffled_files_with_the_same_words_by_their_voices(game):
    need_speech()
    configure(game)
    lines = [(f"l{at}", text, ("Guard", "Maid")[at % 2]) for at, text in enumerate([*SENTENCES, DOOR, DOOR])]
    game.sheet("inn", ["Event", "Line", "Text", "Speaker"], *([name, name, *rest] for name, *rest in lines))
    for at, (name, text, speaker) in enumerate(lines):
        speak(game.delivery / f"{at * 9 % 14:02}-{name}x.wav", text, MAN if speaker == "Guard" else WOMAN)
    result = game.run("import", game.delivery, "--listen", "--no-transcode", "-j", "1")
    assert flagged(result, "unmatched-take") == set()
    assert all(take["source"].endswith(f"-{take['line']}x.wav") for take in result["takes"])
    assert len(result["takes"]) == len(lines)
