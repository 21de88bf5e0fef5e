from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.pipeline.ids.conftest import Team
from tests.pipeline.proofing.conftest import DOOR, MONEY, RIVER, THANKS, configure
from tests.speech.voices import need_speech, speak
from vgt_cli.core.running.progress import no_progress
from vgt_cli.pipeline.opening import open_project
from vgt_cli.pipeline.proofing.listener import Listener
from vgt_cli.pipeline.splitting.by_words import propose_clips
from vgt_cli.pipeline.splitting.script import SessionScript
from vgt_cli.pipeline.splitting.session import open_session
from vgt_cli.pipeline.splitting.writing import write_clips
from vgt_cli.sources.workspace import reading
from vgt_cli.speech.matching import Fit, Match

HEADER = ["Event", "Line", "Text"]
WAIT = ("Wait a minute.", "I think somebody is following us.")
LINES = {
    "door": DOOR,
    "thanks": THANKS,
    "river": RIVER,
    "storm": "Seven ships were lost in the great storm.",
    "wait": " ".join(WAIT),
    "thanks_again": THANKS,
    "money": MONEY,
    "hurt": "Aaargh!",
}
# Each with its line, and the pause after it. The longest pause is inside a line.
SAID = [
    (DOOR, "door", 0.5),
    (THANKS, "thanks", 0.9),
    ("We should cross the", None, 0.4),
    (RIVER, "river", 0.7),
    (RIVER, "river", 1.0),
    ("Can we take that again from the top?", None, 0.6),
    (WAIT[0], "wait", 1.2),
    (WAIT[1], "wait", 0.6),
    (THANKS, "thanks_again", 0.8),
    (MONEY, "money", 0.5),
]


def record(wav, said):
    """Returns the start and the end of each thing said."""
    parts, times = [np.zeros(10_000)], []
    for text, _, pause_s in said:
        samples, rate = soundfile.read(speak(wav, text))
        loud = np.flatnonzero(np.abs(samples) > 0.01)
        start = sum(map(len, parts))
        times.append((start / rate, (start + loud[-1] - loud[0]) / rate))
        parts += [samples[loud[0] : loud[-1]], np.zeros(int(pause_s * rate))]
    whole = np.concatenate(parts)
    soundfile.write(wav, 0.8 * whole + np.random.default_rng(1).normal(0, 5e-4, len(whole)), rate)
    return times


def set_up(folder):
    game = Team(folder / "game")
    configure(game)
    game.sheet("inn", HEADER, *([name, name, text] for name, text in LINES.items()))
    return game


def split(game, *options):
    return game.run("split", game.root.parent / "day.wav", "-o", game.root.parent / "out", *options)


@pytest.fixture
def game(tmp_path):
    soundfile.write(tmp_path / "day.wav", np.zeros(16_000), 16_000)
    return set_up(tmp_path)


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    need_speech()
    folder = tmp_path_factory.mktemp("session")
    game, times = set_up(folder), record(folder / "day.wav", SAID)
    result = split(game, "--listen", "--locale", "en", "-j", "1")
    assert result.status == 0, result.text
    return game, times, result


def test_each_clip_is_named_for_its_line_or_left_unmatched(session):
    game, _, result = session
    paths = [Path(clip["path"]).relative_to(game.root.parent / "out").as_posix() for clip in result["clips"]]
    assert paths == [
        "en/inn/door.wav",
        "en/inn/thanks.wav",
        "unmatched/day_003.wav",
        "en/inn/river_tk1.wav",
        "en/inn/river_tk2.wav",
        "unmatched/day_006.wav",
        "en/inn/wait.wav",
        "en/inn/thanks_again.wav",
        "en/inn/money.wav",
    ]
    assert [(clip["module"], clip["line"]) for clip in result["clips"][2:4]] == [
        (None, None),
        ("inn", "river"),
    ]
    assert "from the top" in result["clips"][5]["heard"]
    assert [each["line"] for each in result["not_found"]] == ["storm", "hurt"]


def test_a_second_run_listens_to_nothing(session, monkeypatch):
    game, _, first = session
    monkeypatch.setattr(Listener, "map", lambda *_: pytest.fail("it listened again"))
    assert split(game, "--listen", "--locale", "en", "-j", "1")["clips"] == first["clips"]


def test_the_cuts_are_close_and_clip_no_word(session):
    _, times, result = session
    wanted = [*times[:6], (times[6][0], times[7][1]), *times[8:]]
    for clip, (start, stop) in zip(result["clips"], wanted, strict=True):
        assert start - 0.1 <= clip["start"] <= start + 0.01
        assert stop - 0.03 <= clip["end"] <= stop + 0.1


def test_the_clips_are_imported_as_their_lines(session):
    game, _, _ = session
    result = game.ok("import", game.root.parent / "out/en", "--alternates", "--dry-run")
    assert {take["line"] for take in result["takes"]} == LINES.keys() - {"storm", "hurt"}
    assert sorted(each["label"] for each in result["alternates"]) == ["tk1", "tk2"]


def test_a_script_gives_the_lines_and_the_words_that_were_sent(game, tmp_path):
    need_speech()
    game.sheet("farm", HEADER, ["a", "twin", MONEY], ["b", "unread", RIVER])
    game.ok("script", "--module", "farm", "-o", tmp_path / "sent.xlsx")
    game.sheet("farm", HEADER, ["a", "twin", "It has been rewritten since."], ["b", "unread", RIVER])
    record(tmp_path / "day.wav", [(MONEY, "twin", 0.5)])
    result = split(game, "--listen", "--locale", "en", "--script", tmp_path / "sent.xlsx", "-j", "1")
    assert [(clip["module"], clip["line"]) for clip in result["clips"]] == [("farm", "twin")]
    assert result["not_found"] == [{"module": "farm", "line": "unread", "words": RIVER}]


def test_a_speech_with_many_pauses_stays_whole(game, tmp_path):
    need_speech()
    parts = ["Listen.", "My friend.", "It is late.", "We must go.", RIVER, MONEY, DOOR]
    game.sheet("farm", HEADER, ["a", "speech", " ".join(parts)], ["b", "thanks", THANKS])
    times = record(tmp_path / "day.wav", [(text, "speech", 0.7) for text in parts])
    (clip,) = split(game, "--listen", "--locale", "en", "--module", "farm", "-j", "1")["clips"]
    assert clip["line"] == "speech"
    assert (clip["start"], clip["end"]) == pytest.approx((times[0][0], times[-1][1]), abs=0.1)


@pytest.mark.parametrize(("first_s", "lines"), [(0.6, [None, "door"]), (0.9, ["door", "door"])])
def test_a_far_shorter_first_try_is_a_false_start_however_well_it_fits(game, tmp_path, first_s, lines):
    times = np.arange(5 * 16_000) / 16_000
    is_said = ((times > 1) & (times < 1 + first_s)) | ((times > 3) & (times < 4))
    soundfile.write(tmp_path / "day.wav", 0.3 * is_said * np.sin(2 * np.pi * 440 * times), 16_000)
    with reading(open_project(game.root), 1) as workspace:
        script = SessionScript(workspace, "en")

    def sure(clips):
        return [Match(DOOR, Fit.SURE, ("inn/door",), 30) for _ in clips]

    proposal = propose_clips(open_session(tmp_path / "day.wav"), script, sure, no_progress)
    assert [cut.clip.line for cut in proposal.cuts] == lines


def test_progress_can_cancel_a_proposal(game, tmp_path):
    def cancel(stage, done, total):
        if stage == "Listening" and done:
            raise InterruptedError

    need_speech()
    record(tmp_path / "day.wav", SAID[:2])
    with reading(open_project(game.root), 1, cancel) as workspace, pytest.raises(InterruptedError):
        script = SessionScript(workspace, "en")
        propose_clips(open_session(tmp_path / "day.wav"), script, Listener(workspace).matches, cancel)


def test_no_name_leads_to_another_line(game, tmp_path):
    long = "x" * 195
    names = ["hi", "hi_tk1", "farm/hi", long, "guard/hi", "en"]
    game.sheet("farm", HEADER, *([f"e{at}", name, f"Line {at}."] for at, name in enumerate(names)))
    game.sheet("en", HEADER, ["a", "hi", "Hello."])
    soundfile.write(tmp_path / "day.wav", np.random.default_rng(1).uniform(-0.3, 0.3, 160_000), 16_000)
    lines = [f"farm/{name}" for name in ("hi", "hi", "farm/hi", long, long, "guard/hi", "en")] + ["en/hi"]
    with reading(open_project(game.root), 1) as workspace:
        script = SessionScript(workspace, "en")
    clips = [script.clip(at * 16_000, (at + 1) * 16_000, line) for at, line in enumerate(lines)]
    files = write_clips(open_session(tmp_path / "day.wav"), clips, tmp_path / "out", no_progress)
    result = game.ok("import", tmp_path / "out/en", "--alternates", "--dry-run")
    imported = {
        (game.root / each["source"]).resolve(): f"{each['module']}/{each['line']}"
        for each in [*result["takes"], *result["alternates"]]
    }
    assert [imported[file.path.resolve()] for file in files] == lines


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("--listen", "usage"),
        ("--locale en", "usage"),
        ("--module inn", "usage"),
        ("--listen --locale en --regions day.csv", "usage"),
        ("--listen --locale de", "unknown-locale"),
        ("--listen --locale common", "unknown-language"),
        ("--listen --locale en --module inns", "unknown-module"),
        ("--listen --locale en --module mute", "no-lines"),
        ("--listen --locale en", "no-sound"),
    ],
)
def test_what_cannot_be_listened_for_is_refused(game, tmp_path, options, code):
    game.sheet("mute", HEADER, ["a", "a", "..."])
    assert split(game, *options.split()).errors == [code]
    assert not (tmp_path / "out").exists()


def test_damaged_samples_are_refused_by_their_time(game, tmp_path):
    soundfile.write(tmp_path / "day.wav", np.r_[np.zeros(16_000), np.nan], 16_000, "FLOAT")
    (fault,) = split(game, "--listen", "--locale", "en").found("bad-samples")
    assert "1.000 s" in fault["message"]
