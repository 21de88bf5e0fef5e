import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest

from tests.traces import TRACE_FILES
from tests.traces.runner import run_trace
from tests.traces.scripts import random_trace
from tests.traces.world import write_pack, write_random_world
from vgt_cli.bank import BankError, Entry, Event, Filter
from vgt_cli.core.events import EventTable
from vgt_cli.runtime.context import make_context
from vgt_cli.runtime.director import Director
from vgt_cli.runtime.plays import Request, reading_time_us
from vgt_cli.runtime.selection import SplitMix64

# Saved by format 1 after `b` and `c` of the shuffle, and 0.5 s after emitter 1 played `own`.
FROZEN_HISTORY = bytes.fromhex(
    "56475448010000004674df7d2c6da6da02000000070076696c6c61676503006f776e010000000000000060e3160000000000"
    "020000000000000000000000070076696c6c616765070073687566666c65ffffffffffffffff000000000000000000000000"
    "01000000010000006fdfb906020000006fdfb906f9efbe719ca3f45d"
)


def director_of(folder, *events, seed=1, cached=256):
    write_pack(folder, [(EventTable("village", events, 8, cached), {}, {})])
    director = Director(folder, seed=seed)
    director.load("village")
    return closing(director)


def picks(director, event, count, **context):
    plays = [director.play("village", event, Request(1, context=make_context(context))) for _ in range(count)]
    director.take_decisions()
    return [play if isinstance(play, str) else play.last_line.entry.line for play in plays]


def entries(lines):
    return [Entry(line) for line in lines]


@pytest.mark.parametrize("path", TRACE_FILES, ids=lambda path: path.stem)
def test_trace(world, path):
    trace = path.read_text("ascii")
    assert run_trace(world, trace) == trace


@pytest.mark.parametrize("seed", range(8))
def test_random_scripts_end_each_play_and_voice_once(tmp_path, seed):
    write_random_world(tmp_path, seed)
    lines = [line.split(" ") for line in random_trace(tmp_path, seed).splitlines()]
    accepted = [line[1] for line in lines if line[0] == "=" and len(line) == 2 and line[1].isdigit()]
    notices = [line for line in lines if line[0].isdigit()]
    assert len(accepted) > 20
    assert Counter(line[2] for line in notices if line[1] in ("end", "stopped")) == Counter(accepted)
    assert max(Counter(line[2] for line in notices if line[1] == "voice-stop").values()) == 1
    times = [int(line[0]) for line in notices]
    assert times == sorted(times)


def test_splitmix64_gives_the_reference_values():
    random = SplitMix64(1234567)
    assert [random.below(2**64) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_weights_hold_by_chi_square(tmp_path):
    shares = {"a": 50, "b": 30, "c": 15, "d": 4.5, "e": 0.5}
    rows = [Entry(line, probability=share) for line, share in (shares | {"never": 0}).items()]
    with director_of(tmp_path, Event("e", entries=rows)) as director:
        seen = Counter(picks(director, "e", 10_000))
    assert set(seen) == set(shares)
    # 18.47 is the 0.1% point for four degrees of freedom.
    assert sum((seen[line] - 100 * share) ** 2 / (100 * share) for line, share in shares.items()) < 18.47


def test_chance_is_the_share_of_calls_that_play(tmp_path):
    with director_of(tmp_path, Event("e", entries=entries("a"), chance=30)) as director:
        assert Counter(picks(director, "e", 2000)) == pytest.approx({"a": 600, "chance": 1400}, abs=65)


def test_a_shuffle_plays_whole_rounds_with_no_repeat_between_them(tmp_path):
    with director_of(tmp_path, Event("e", "shuffle", entries("abcd"), avoid=1)) as director:
        heard = "".join(picks(director, "e", 400))
    assert {"".join(sorted(heard[at : at + 4])) for at in range(0, 400, 4)} == {"abcd"}
    assert not any(line * 2 in heard for line in "abcd")


def test_refilling_for_one_context_keeps_the_round_of_another(tmp_path):
    rows = [
        Entry(line, filters=[Filter("mood", "in", [mood])]) for line, mood in zip("abcx", "cccs", strict=True)
    ]
    with director_of(tmp_path, Event("e", "shuffle", rows)) as director:
        for _ in range(20):
            calm = picks(director, "e", 2, mood="c")
            assert picks(director, "e", 3, mood="s") == ["x"] * 3
            assert sorted(calm + picks(director, "e", 1, mood="c")) == ["a", "b", "c"]


def test_avoid_never_silences_an_event(tmp_path):
    with director_of(tmp_path, Event("e", entries=entries("ab"), avoid=255)) as director:
        assert "".join(picks(director, "e", 6)) in ("ababab", "bababa")


@pytest.mark.parametrize(
    ("op", "value", "passing", "failing"),
    [
        ("in", ["Café", "2", "true"], ["CAFe\u0301", 2, 2.0, "2", True], ["CAFÉ", "2.0", 1, False, None]),
        ("not_in", ["calm", "0"], ["sad", 1, False], ["Calm", 0, -0.0, None]),
        ("lt", 30, [29.999, -1], [30, "1", True, float("nan")]),
        ("range", [10, 20], [10, 20], [9.99, 20.01, "15"]),
    ],
)
def test_filters(tmp_path, op, value, passing, failing):
    with director_of(
        tmp_path, Event("e", entries=[Entry("a", filters=[Filter("X", op, value)])])
    ) as director:
        outcomes = [picks(director, "e", 1, x=given)[0] for given in passing + failing]
    assert outcomes == ["a"] * len(passing) + ["no-match"] * len(failing)


def test_the_cache_is_bounded_and_eviction_keeps_history(tmp_path):
    events = [Event(f"e{n}", "sequence", [Entry("a"), Entry("b", order=2)]) for n in range(10)]
    with director_of(tmp_path, *events, cached=2) as director:
        heard = [picks(director, event.name, 1)[0] for event in events * 2]
        assert len(director.load("village")._selectors) == 2
    assert heard == ["a"] * 10 + ["b"] * 10


def test_saved_history_survives_a_rebuild_that_moves_entries(tmp_path):
    with director_of(tmp_path, Event("Shuffle", "shuffle", entries(["new", "C", "a", "b"]))) as director:
        director.restore_history(FROZEN_HISTORY)
        assert director.save_history() == FROZEN_HISTORY
        assert sorted(picks(director, "shuffle", 2)) == ["a", "new"]


def test_damaged_history_is_refused_and_changes_nothing(world):
    director = Director(world)
    director.restore_history(FROZEN_HISTORY)
    for at, byte in enumerate(FROZEN_HISTORY):
        for damaged in (
            FROZEN_HISTORY[:at],
            FROZEN_HISTORY[:at] + bytes([byte ^ 4]) + FROZEN_HISTORY[at + 1 :],
        ):
            with pytest.raises(BankError):
                director.restore_history(damaged)
    assert director.save_history() == FROZEN_HISTORY


def test_a_damaged_record_refuses_only_its_event(tmp_path):
    with director_of(
        tmp_path, Event("good", entries=entries("a")), Event("hurt", entries=entries("b"))
    ) as director:
        director.unload("village")
        bank = tmp_path / "events/village.vgt"
        bank.write_bytes(bank.read_bytes().replace(b"hurt", b"hurl"))
        director.load("village")
        assert picks(director, "hurt", 1) + picks(director, "good", 1) == ["bad-bank", "a"]


def test_reading_time():
    assert [reading_time_us(text) for text in ("", "é" * 50, "あ" * 10)] == [1_000_000, 3_000_000, 1_500_000]


def test_the_director_loads_no_numpy(world):
    program = (
        "import sys, vgt_cli.runtime; from vgt_cli.runtime.director import Director, Request\n"
        "director = Director(sys.argv[1]); director.load('village')\n"
        "print(director.play('village', 'one', Request()).number, 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, world], text=True).split() == [
        "1",
        "False",
    ]
