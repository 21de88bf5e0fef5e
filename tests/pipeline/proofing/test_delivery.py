import shutil

import pytest
import soundfile

from tests.pipeline.proofing.conftest import (
    DOOR,
    MONEY,
    RIVER,
    ROWS,
    THANKS,
    configure,
    ctrl_c_at_clip,
    flagged,
    verdicts,
)
from tests.projects import run_vgt
from tests.speech.voices import need_speech, speak
from vgt_cli.pipeline.proofing import listener

LISTEN = ("--listen", "--no-transcode", "-j", "1")


def set_up(game, more=""):
    need_speech()
    configure(game, more)
    game.sheet("inn", *ROWS)


def test_a_nameless_file_is_placed_only_if_its_words_are_sure(game):
    set_up(game)
    game.sheet("farm", ROWS[0], ["twin", "twin", DOOR, ""])
    speak(game.delivery / "ZOOM0001.wav", MONEY)
    speak(game.delivery / "ZOOM0002.wav", "Can we take that again from the top, please?")
    speak(game.delivery / "ZOOM0003.wav", DOOR)
    speak(game.delivery / "farm/ZOOM0004.wav", DOOR)
    result = game.run("import", game.delivery, *LISTEN)
    assert verdicts(result) == {"money": "right", "twin": "right"}
    assert all(take["placed_by_words"] for take in result["takes"])
    assert flagged(result, "unmatched-take") == {"ZOOM0002", "ZOOM0003"}
    assert "from the top" in result.found("unmatched-take")[0]["message"]
    assert game.ok("proof")["listened"] == 0


def test_a_dry_run_shows_the_verdicts_and_writes_nothing(game):
    set_up(game)
    speak(game.delivery / "door.wav", RIVER)
    before = game.sources()
    result = game.ok("import", game.delivery, "--dry-run", *LISTEN)
    assert (result["takes"][0]["instead"], flagged(result, "wrong-words")) == ("river", {"door"})
    assert game.sources() == before


def test_a_wrong_take_stays_out_if_the_rule_is_an_error(game):
    set_up(game, '[rules]\nwrong-words = "error"')
    speak(game.delivery / "door.wav", RIVER)
    speak(game.delivery / "money.wav", MONEY)
    result = game.run("import", game.delivery, *LISTEN)
    assert (result.errors, result["refused"], result["added"]) == (["wrong-words"], 1, 1)
    assert list(game.ids()) == ["inn/money"]
    assert game.run("import", game.delivery, *LISTEN)["listened"] == 0


def test_another_languages_variant_is_no_rival(game):
    set_up(game, '[variants]\nplayer = ["m", "f"]')
    game.sheet("inn", ["Event", "Line", "Text", "Text:fr", "Text:fr@f"], ["a", "a", MONEY, "Prêt", "Prête"])
    speak(game.delivery / "ZOOM0001.wav", MONEY)
    assert verdicts(game.ok("import", game.delivery, *LISTEN)) == {"a": "right"}


def test_the_alternates_of_a_take_that_stays_out_stay_out_too(game):
    set_up(game, '[rules]\nwrong-words = "error"')
    speak(game.delivery / "door_tk1.wav", MONEY)
    speak(game.delivery / "door_tk2.wav", RIVER)
    assert game.run("import", game.delivery, "--alternates", *LISTEN).errors == ["wrong-words"]
    assert not list((game.root / "modules").rglob("*.wav"))
    assert game.ids() == {}


def test_a_nameless_file_is_placed_though_it_has_to_be_converted(game, tmp_path):
    set_up(game)
    game.delivery.mkdir(exist_ok=True)
    for text, name, subtype in [(MONEY, "ZOOM0001.flac", "PCM_16"), (RIVER, "ZOOM0002.wav", "ULAW")]:
        soundfile.write(game.delivery / name, *soundfile.read(speak(tmp_path / "said.wav", text)), subtype)
    result = game.ok("import", game.delivery, "--convert", *LISTEN)
    placed = {take["line"]: (take["converted"]["from"], take["placed_by_words"]) for take in result["takes"]}
    assert placed == {"money": ("FLAC", True), "river": ("mu-law", True)}


def test_numbered_files_tell_lines_with_the_same_words_apart(game):
    set_up(game)
    game.sheet("farm", ROWS[0], ["twin", "twin", MONEY, ""])
    for number, text in enumerate([DOOR, RIVER, MONEY, THANKS], 8):
        speak(game.delivery / f"take {number}.wav", text)
    result = game.ok("import", game.delivery, "--dry-run", *LISTEN)
    assert {take["line"] for take in result["takes"]} == {"door", "river", "money", "thanks"}


def test_a_script_settles_which_line_is_meant_and_gives_the_words_that_were_read(game, tmp_path):
    set_up(game)
    game.ok("script", "--locale", "en", "-o", tmp_path / "sent.xlsx")
    rows = [
        [*row[:2], "Bring me two apples from the market.", ""] if row[2] == RIVER else row for row in ROWS
    ]
    game.sheet("inn", *rows)
    game.sheet("farm", ROWS[0], ["twin", "twin", MONEY, ""])
    speak(game.delivery / "ZOOM0001.wav", MONEY)
    speak(game.delivery / "ZOOM0002.wav", RIVER)
    assert game.run("import", game.delivery, "--dry-run", *LISTEN)["takes"] == []
    result = game.ok("import", game.delivery, "--script", tmp_path / "sent.xlsx", *LISTEN)
    assert {take["line"] for take in result["takes"]} == {"money", "river"}
    assert len(game.run("validate").found("stale-take")) == 1


@pytest.fixture
def placings(monkeypatch):
    """A note of each time that a nameless file is heard."""
    heard, match_for = [], listener.match_for

    def noting(*arguments):
        heard.append(match_for(*arguments))
        return heard[-1]

    monkeypatch.setattr(listener, "match_for", noting)
    return heard


def deliver_nameless(game, *texts):
    for number, text in enumerate(texts):
        speak(game.delivery / f"ZOOM{number}.wav", text)


def test_the_terminal_names_the_files_that_were_placed_by_their_words(game):
    set_up(game)
    deliver_nameless(game, MONEY)
    speak(game.delivery / "door.wav", DOOR)
    said = run_vgt("-C", game.root, "import", game.delivery, *LISTEN).text
    assert "ZOOM0.wav says inn/money" in said
    assert "Placed 1 file by the words heard." in said


def test_ctrl_c_loses_no_nameless_file_that_was_heard(game, placings):
    set_up(game)
    deliver_nameless(game, MONEY, DOOR, RIVER)
    with ctrl_c_at_clip(2):
        assert game.run("import", game.delivery, *LISTEN).status == 130
    assert set(verdicts(game.ok("import", game.delivery, *LISTEN))) == {"money", "door", "river"}
    assert [match.line for match in placings] == ["inn/money", "inn/door", "inn/river"]


def test_a_file_is_heard_again_only_for_new_audio_or_other_lines(game, placings):
    def placed():
        placings.clear()
        return list(verdicts(game.ok("import", game.delivery, "--dry-run", *LISTEN))), len(placings)

    set_up(game)
    deliver_nameless(game, MONEY)
    assert [placed(), placed()] == [(["money"], 1), (["money"], 0)]
    deliver_nameless(game, RIVER)
    assert placed() == (["river"], 1)
    game.sheet("inn", ROWS[0], ["river", "river", MONEY, ""], ["money", "money", RIVER, ""])
    assert placed() == (["money"], 1)


def test_a_fresh_clone_hears_only_the_nameless_files_that_are_not_yet_takes(game, placings):
    set_up(game)
    deliver_nameless(game, MONEY, DOOR)
    game.ok("import", game.delivery, *LISTEN)
    shutil.rmtree(game.root / ".vgt")
    placings.clear()
    speak(game.delivery / "ZOOM9.wav", RIVER)
    result = game.ok("import", game.delivery, *LISTEN)
    assert (result["unchanged"], result["added"], result["listened"]) == (2, 1, 1)
    assert [match.line for match in placings] == ["inn/river"]


def test_a_nameless_copy_of_a_wrong_take_goes_to_the_line_that_it_says(proofed):
    proofed.delivery.mkdir(exist_ok=True)
    shutil.copy(next(proofed.root.glob("modules/inn/**/river.wav")), proofed.delivery / "ZOOM1.wav")
    assert verdicts(proofed.run("import", proofed.delivery, "--dry-run", *LISTEN)) == {"money": "right"}
