import json
import shutil
import sys

import pytest

from tests.speech.voices import MODEL, need_speech, speak
from vgt_cli.core.diagnostics import VgtError
from vgt_cli.speech import models
from vgt_cli.speech.clips import read_clip
from vgt_cli.speech.languages import LANGUAGES, language_for
from vgt_cli.speech.models import prepare_model

SAID = "Open the door and wait for me outside."


@pytest.fixture(scope="module")
def engine():
    need_speech()
    from vgt_cli.speech.engine import load_engine

    return load_engine(prepare_model(MODEL))


@pytest.fixture(scope="module")
def hearing(engine, tmp_path_factory):
    return engine.hear(read_clip(speak(tmp_path_factory.mktemp("speech") / "door.wav", SAID)))


@pytest.fixture
def model_folder(engine, tmp_path, monkeypatch):
    from huggingface_hub import hf_hub_download

    monkeypatch.setenv("VGT_MODEL_DIR", str(tmp_path / "cache"))
    folder = tmp_path / "whisper"
    folder.mkdir()
    for file in models._SOURCE_FILES:
        shutil.copyfile(hf_hub_download("openai/whisper-tiny", file), folder / file)
    return folder


def refusal(name):
    with pytest.raises(VgtError) as caught:
        prepare_model(str(name))
    return caught.value.diagnostics[0]


def test_the_words_that_are_said_gain_and_others_do_not(hearing):
    assert "door" in hearing.transcribe("en")
    assert hearing.score(SAID, "en").gain > 2
    assert hearing.score("Seven ships were lost in the storm.", "en").gain < 0.5
    assert set(hearing.languages()) == LANGUAGES


def test_a_window_with_an_ending_is_heard_as_well_and_silence_is_heard_again(engine, tmp_path, monkeypatch):
    """`turbo` needs the ending. It is too large for a test, so the smallest model is given one."""
    clip = read_clip(speak(tmp_path / "door.wav", SAID))
    plain, on_silence = engine.hear(clip), engine.hear(clip * 0).transcribe("en")
    tokens = engine.text_tokens(SAID, "en")
    monkeypatch.setattr(engine, "calibration", engine.calibration._replace(needs_ending=True))
    ended = engine.hear(clip)
    assert ended.log_probabilities(tokens, "en") != plain.log_probabilities(tokens, "en")
    assert "door" in ended.transcribe("en")
    assert engine.hear(clip * 0).transcribe("en") == on_silence


def test_a_model_has_one_name_in_the_locks_however_it_is_asked_for():
    asked = "turbo", "openai/whisper-large-v3-turbo", "openai/whisper-medium", "studio/own"
    assert list(map(models.short_name, asked)) == ["turbo", "turbo", "medium", "studio/own"]


@pytest.mark.parametrize("by_character", [False, True])
def test_tokens_spell_the_text_in_order_of_time(hearing, by_character):
    tokens = hearing.align(SAID, "en", by_character=by_character)
    assert "".join(SAID[each.first : each.last] for each in tokens) == SAID
    starts = [each.start_s for each in tokens]
    assert starts == sorted(starts)
    outside = next(each for each in tokens if each.last > SAID.index("outside"))
    assert 0.45 < outside.start_s / hearing.seconds < 0.8


def test_a_character_of_several_tokens_stays_whole(hearing):
    text = "憂鬱な<|en|>霧"
    assert "".join(text[each.first : each.last] for each in hearing.align(text, "ja")) == text


@pytest.mark.parametrize(
    ("locale", "language"), [("zh-Hant", "zh"), ("nb", "no"), ("eo", None), ("common", None)]
)
def test_a_locale_finds_its_language(locale, language):
    assert language_for(locale) == language


def test_a_folder_is_converted_once_and_again_if_the_copy_is_damaged(model_folder):
    weights = prepare_model(str(model_folder)).folder / "model.bin"
    sound, written = weights.read_bytes(), weights.stat().st_mtime_ns
    prepare_model(str(model_folder))
    assert weights.stat().st_mtime_ns == written
    weights.write_bytes(sound[:-1] + bytes([sound[-1] ^ 1]))
    prepare_model(str(model_folder))
    assert weights.read_bytes() == sound


def test_a_bad_folder_is_named(model_folder):
    (model_folder / "model.safetensors").write_bytes(b"cut short")
    assert (refusal(model_folder).code, refusal(model_folder).file) == ("bad-model", model_folder.as_posix())
    (model_folder / "generation_config.json").write_text(json.dumps({"is_multilingual": False}))
    assert "not a multilingual" in refusal(model_folder).message
    (model_folder / "tokenizer.json").unlink()
    assert "lacks tokenizer.json" in refusal(model_folder).message
    assert refusal(model_folder / "absent").code == "unknown-model"


def test_with_no_network_the_error_offers_a_folder(engine, tmp_path, monkeypatch):
    monkeypatch.setenv("VGT_MODEL_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    fault = refusal(MODEL)
    assert fault.code == "no-model"
    assert "`--model` a folder" in fault.hint


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    assert "`speech` extra" in refusal(MODEL).hint


def test_a_closer_hearing_is_of_a_whole_window_and_none_is_closer_still(engine, tmp_path):
    text = "We should cross the river before it gets dark."
    clip = read_clip(speak(tmp_path / "a.wav", text))
    first = engine.hear(clip)
    closer = first.closer()
    assert closer.score(text, "en") == engine.hear(clip, 30).score(text, "en") != first.score(text, "en")
    assert closer.closer() is closer
    assert first.closer() is closer
