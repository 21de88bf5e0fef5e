import numpy as np
import pytest
import soundfile

from tests.speech.voices import MODEL, need_speech, speak
from vgt_cli.speech.calibration import calibration_for
from vgt_cli.speech.clips import RATE_HZ, read_clip
from vgt_cli.speech.models import prepare_model
from vgt_cli.speech.texts import Candidates, as_spoken, has_words
from vgt_cli.speech.verdicts import Claim, judge

STORY = [
    "We should cross the river before it gets dark.",
    "I do not have enough money to buy that horse.",
    "Thank you very much for your help, my friend.",
]


@pytest.fixture
def verdict_on(tmp_path):
    need_speech()
    from vgt_cli.speech.engine import load_engine
    from vgt_cli.speech.long_clips import hear_whole

    model = prepare_model(MODEL)

    def listen(clip):
        heard = hear_whole(load_engine(model), clip)
        limits = calibration_for(model.width)
        return lambda text, others=None: judge(
            heard, Claim("m/a", text, "en"), Candidates(others or {}), limits
        )

    return listen


@pytest.mark.parametrize(
    "text", ["...", "Aaargh!", "Hmm... oh!", "Ha ha ha", "うっ…", "グワーッ!", "啊——", "Ох"]
)
def test_a_grunt_has_no_words(text):
    assert not has_words(text)


@pytest.mark.parametrize("text", ["Ááááá...", "ááááaa", "Äääh, hahmmm", "Chééééchechech", "Hahah", "ぐぐぐ"])
def test_a_grunt_may_be_held_with_accents_or_be_a_laugh(text):
    assert not has_words(text)


@pytest.mark.parametrize("text", ["É.", "Chá?", "Chờ!", "Pomóóóc!", "Nééé", "Hammm"])
def test_an_accent_or_a_held_letter_does_not_make_a_grunt_of_a_word(text):
    assert has_words(text)


@pytest.mark.parametrize("text", ["No!", "Hi", "Oh, he?", "Ahoy", "7", "はい", "いいえ", "好啊", "Да"])
def test_a_short_word_is_no_grunt(text):
    assert has_words(text)


def test_a_text_is_listened_for_as_it_is_spoken():
    assert as_spoken("GET DOWN,||NOW!") == "Get down, now!"
    assert as_spoken("{name}、ＨＰが５だ") == "、HPが5だ"


def test_another_number_is_not_right(verdict_on, tmp_path):
    said = "Bring me 250 gold coins by tomorrow morning."
    verdict = verdict_on(read_clip(speak(tmp_path / "a.wav", said)))
    assert verdict(said).verdict == "right"
    assert verdict(said.replace("250", "900")).verdict != "right"
    assert verdict(said.replace("250", "900"), {"m/b": said}).instead == "m/b"


def test_a_variant_that_sounds_alike_does_not_make_a_take_wrong(verdict_on, tmp_path):
    said = "This is my fiancée, and we are getting married."
    verdict = verdict_on(read_clip(speak(tmp_path / "a.wav", said)))
    assert verdict(said, {"m/a@m": said.replace("fiancée", "fiance")}).verdict == "right"


def test_a_take_that_goes_on_after_its_line_is_not_right(verdict_on, tmp_path):
    verdict = verdict_on(read_clip(speak(tmp_path / "a.wav", " ".join(STORY[:2]))))
    assert verdict(STORY[0]).verdict == "doubtful"


def test_a_long_take_is_heard_to_its_end(verdict_on, tmp_path):
    pause = np.zeros(9 * RATE_HZ, np.float32)
    parts = [part for text in STORY for part in (read_clip(speak(tmp_path / "a.wav", text)), pause)]
    verdict = verdict_on(np.concatenate(parts))
    assert verdict(" ".join(STORY)).verdict == "right"
    assert verdict(" ".join([*STORY[:2], "Seven ships were lost in the storm."])).verdict != "right"


def test_silence_and_a_tone_are_wrong(verdict_on):
    tone = np.sin(np.arange(2 * RATE_HZ, dtype=np.float32) / 5)
    assert [verdict_on(clip)(STORY[0]).verdict for clip in (tone, tone * 0)] == ["wrong", "wrong"]


def test_channels_of_opposite_phase_do_not_cancel(tmp_path):
    tone = np.sin(np.arange(48_000) / 15) / 2
    soundfile.write(tmp_path / "a.wav", np.stack([tone, -tone], axis=1), 48_000)
    clip = read_clip(tmp_path / "a.wav")
    assert (len(clip), clip.max()) == (RATE_HZ, pytest.approx(0.5, abs=0.05))
