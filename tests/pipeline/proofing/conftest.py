import shutil
from unittest import mock

import pytest

from tests.pipeline.ids.conftest import Team
from tests.projects import run_vgt
from tests.speech.voices import MODEL, need_speech, speak
from vgt_cli.pipeline.proofing import listener

DOOR = "Open the door and wait for me outside."
RIVER = "We should cross the river before it gets dark."
MONEY = "I do not have enough money to buy that horse."
THANKS = "Thank you very much for your help, my friend."
MERCI = "Merci beaucoup pour votre aide, mon ami."
ROWS = [
    ["Event", "Line", "Text", "Text:fr"],
    ["door", "door", "<i>Open the door</i> || and wait for me outside.", ""],
    ["river", "river", RIVER, ""],
    ["money", "money", MONEY, ""],
    ["thanks", "thanks", THANKS, MERCI],
    ["storm", "storm", "Seven ships were lost in the great storm.", ""],
    ["hurt", "hurt", "Aaargh!", ""],
    ["mute", "mute", "", ""],
]


def configure(game, more=""):
    game.settings(f'[proof]\nmodel = "{MODEL}"\n{more}')
    game.upgrade()


def ctrl_c_at_clip(number):
    listen = listener._listen

    def interrupting(decide, model, batch):
        if batch.errands[0].number == number:
            raise KeyboardInterrupt
        return listen(decide, model, batch)

    return mock.patch.object(listener, "_listen", interrupting)


@pytest.fixture(scope="session")
def _recorded(tmp_path_factory):
    need_speech()
    team = Team(tmp_path_factory.mktemp("recorded") / "game")
    configure(team)
    assert run_vgt("init", team.root).status == 0
    team.sheet("inn", *ROWS)
    speak(team.delivery / "door.wav", DOOR)
    speak(team.delivery / "river.wav", MONEY)
    speak(team.delivery / "thanks.wav", MERCI, "fr")
    speak(team.delivery / "storm.wav", "Please put the yellow flowers on the kitchen table.")
    team.ok("import", team.deliver("hurt", "mute"), "--no-transcode")
    return team.root


@pytest.fixture(scope="session")
def _proofed(_recorded, tmp_path_factory):
    team = Team(shutil.copytree(_recorded, tmp_path_factory.mktemp("proofed") / "game"))
    assert team.ok("proof", "-j", "2")["listened"] == 4
    return team.root


@pytest.fixture
def recorded(_recorded, tmp_path):
    """Only `door` is right: `river` says `money`, `thanks` is in French, and `storm` says no line."""
    return Team(shutil.copytree(_recorded, tmp_path / "game"))


@pytest.fixture
def proofed(_proofed, tmp_path):
    """The same with its verdicts, as a fresh clone."""
    return Team(shutil.copytree(_proofed, tmp_path / "game", ignore=shutil.ignore_patterns(".vgt")))


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr("vgt_cli.speech.models._LIBRARIES", ("no_such_library",))


def verdicts(result):
    return {take["line"]: take["verdict"] for take in result["takes"]}


def flagged(result, code):
    return {each["file"].rpartition("/")[2].removesuffix(".wav") for each in result.found(code)}
