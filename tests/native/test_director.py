"""vgt.h's director against the Python one, decision for decision."""

import re
from collections import Counter
from pathlib import Path

import pytest

from tests.native.compiling import program, run
from tests.traces import world
from tests.traces.runner import run_trace
from tests.traces.scripts import every_event_trace, random_trace

TRACES = Path(world.__file__).parent


def run_in_c(folder, script, *failures):
    return run(program("trace"), folder, *map(str, failures), input=script)


def assert_same(folder, trace):
    assert run_in_c(folder, trace).splitlines() == trace.splitlines()


@pytest.fixture
def build(tmp_path):
    world.write_world(tmp_path)
    return tmp_path


@pytest.mark.parametrize("path", sorted(TRACES.glob("*.trace")), ids=lambda path: path.stem)
def test_the_trace_files(build, path):
    assert_same(build, path.read_text("ascii"))


@pytest.mark.parametrize("seed", range(30))
def test_random_scripts(tmp_path, seed):
    if seed % 5:
        world.write_random_world(tmp_path, seed)
    else:
        world.write_world(tmp_path)
    assert_same(tmp_path, random_trace(tmp_path, seed, calls=500))


def test_every_event(build):
    assert_same(build, every_event_trace(build, voice="ja", times=1))


def test_history_that_one_saves_goes_on_in_the_other(build):
    plays = "".join(
        f"> play village {event} {emitter} 0 - - 0 0\n> advance 1\n"
        for event in ("shuffle", "avoid", "steps", "own", "cool")
        for emitter in (1, 2)
    )
    before = f"> open 5 - -\n> load village\n{plays}> save\n"
    unbroken = re.findall(r" start \d+ (.*)", run_trace(build, f"{before}> stop -\n{plays * 3}"))
    for saves, restores in ((run_in_c, run_trace), (run_trace, run_in_c)):
        first = saves(build, before)
        second = restores(build, f"> open 9 - -\n> restore {first.split()[-1]}\n> load village\n{plays * 3}")
        assert re.findall(r" start \d+ (.*)", first + second) == unbroken


def test_cut_and_flipped_history_is_refused_alike_and_changes_nothing(build):
    start = "> open 5 - -\n> load village\n> play village shuffle - 0 - - 0 0\n> save\n"
    saved = bytes.fromhex(run_in_c(build, start).split()[-1])
    damaged = [saved[:size] for size in range(1, len(saved))]
    damaged += [saved[:at] + bytes([saved[at] ^ 2]) + saved[at + 1 :] for at in range(len(saved))]
    trace = run_trace(build, start + "".join(f"> restore {each.hex()}\n" for each in damaged) + "> save\n")
    assert_same(build, trace)
    assert (trace.count("= ok"), trace.split()[-1]) == (1, saved.hex())


@pytest.mark.parametrize("bank", ["events/Village.vgt", "text/en/Village.vgt", "voice/en/Village.vgt"])
def test_a_damaged_record_costs_the_same_plays(build, bank):
    script = every_event_trace(build, times=1)
    data = bytearray((build / bank).read_bytes())
    data[data.index(b"\xa1a") + 1] ^= 1
    (build / bank).write_bytes(data)
    trace = run_trace(build, script)
    assert "bad-bank" in trace
    assert_same(build, trace)


def test_each_accepted_play_ends_once_whichever_allocations_fail(tmp_path):
    world.write_random_world(tmp_path, 3)
    script = random_trace(tmp_path, 3, calls=400)
    printed = ""
    for first, gap in [(first, gap) for gap in (23, 10**6) for first in range(23)] + [(40, 1), (90, 2)]:
        trace = run_in_c(tmp_path, script, first, gap)
        accepted = re.findall(r"^> play .*\n= (\d+)$", trace, re.MULTILINE)
        assert Counter(re.findall(r"^\d+ (?:end|stopped) (\d+)", trace, re.MULTILINE)) == Counter(accepted)
        printed += trace
    assert "\n= out-of-memory" in printed
    assert "= refused out-of-memory" in printed
    assert re.search(r"stopped \d+ out-of-memory", printed)
