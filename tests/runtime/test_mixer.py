"""These measure the audio that comes out."""

import tracemalloc

import numpy as np
import pytest
import soundfile
import soxr
from numpy.testing import assert_allclose, assert_array_equal

from tests.runtime.builds import FORMATS, RAMP, RATE, largest_step, level, mix_in_pieces, sweep, tone
from vgt_cli.bank import Entry, Event

ENDLESS = Event("endless", entries=[Entry("a", loops=0)])


def decoded(folder, codec, loops=1):
    """The first take, decoded and resampled in one piece."""
    samples, rate = soundfile.read(
        folder / f"voice/en/m/1.{FORMATS[codec][0]}", dtype="float32", always_2d=True
    )
    samples = np.tile(samples, (loops, 1))
    samples = soxr.resample(samples, rate, RATE) if rate != RATE else samples
    return np.broadcast_to(samples, (len(samples), 2))


def test_a_lone_voice_comes_out_as_it_is_even_at_full_scale(engine_for):
    take = np.cos(np.arange(5000, dtype=np.float32))
    engine = engine_for({"a": take})
    engine.play("m", "a")
    out = engine.mix(6000)
    assert (out.dtype, out.shape) == (np.float32, (6000, 2))
    assert_array_equal(out[:5000], np.column_stack([take, take]))
    assert not out[5000:].any()


@pytest.mark.parametrize(
    ("codec", "rate", "channels"),
    [("pcm", 8000, 1), ("flac", 96000, 2), ("vorbis", 22050, 1), ("vorbis", 44100, 2), ("opus", 24000, 1)],
)
def test_blocks_and_loops_leave_no_seam(engine_for, tmp_path, codec, rate, channels):
    take = np.column_stack([sweep(9001, rate), tone(440, 9001, rate)][:channels])
    engine = engine_for({"a": take}, [Event("thrice", entries=[Entry("a", loops=3)])], codec=codec, rate=rate)
    expected = decoded(tmp_path, codec, loops=3)
    playing = engine.play("m", "thrice")
    assert_allclose(mix_in_pieces(engine, len(expected)), expected, atol=1e-4)
    assert not engine.mix(100).any()
    assert not engine.is_playing(playing)
    assert playing.reason is None


def test_more_than_two_channels_are_averaged(engine_for):
    engine = engine_for({"a": np.column_stack([level(value, 100) for value in (0.1, 0.2, 0.6)])})
    engine.play("m", "a")
    assert_allclose(engine.mix(100), 0.3, atol=1e-6)


@pytest.mark.parametrize(
    ("listener", "facing", "position", "gains"),
    [
        ((0, 0), None, None, (1, 1)),
        ((9, 9), None, (9, 9), (1, 1)),
        ((0, 0), None, (2, 0), (0, 0.6)),
        ((0, 0), None, (0, -2), (0.6, 0.6)),
        ((0, 0), None, (-1.5, 2), (0.5, 0.4)),
        ((0, 0), None, (3, 4), (0, 0)),
        ((10, 10), (7, 0), (10, 12), (0.6, 0)),
        ((0, 0), (0, -1), (-1.5, 2), (0.4, 0.5)),
    ],
)
def test_the_pan_law_holds_from_the_first_frame(engine_for, listener, facing, position, gains):
    engine = engine_for({"a": level(0.5)})
    engine.move_listener(listener, facing)
    engine.play("m", "a", position=position)
    assert_allclose(engine.mix(500), np.tile(gains, (500, 1)) * 0.5, atol=1e-6)


def test_volume_and_range(engine_for):
    engine = engine_for({"a": level(0.5)}, [Event("soft", entries=[Entry("a", volume=-20)])])
    engine.play("m", "soft", position=(0, 10), range=20)
    assert_allclose(engine.mix(10), 0.025, atol=1e-6)


@pytest.mark.parametrize(
    ("change", "settles_at"),
    [
        (lambda engine, playing: engine.move_emitter(1, (2, 0)), (0, 0.3)),
        (lambda engine, playing: engine.move_emitter(1, (99, 0)), (0, 0)),
        (lambda engine, playing: engine.move_listener((2, 0)), (0.3, 0)),
        (lambda engine, playing: engine.stop(playing), (0, 0)),
        (lambda engine, playing: engine.pause(playing), (0, 0)),
        (lambda engine, playing: engine.unload("m"), (0, 0)),
        (lambda engine, playing: engine.release_emitter(1), (0, 0)),
        (lambda engine, playing: engine.play("m", "a", start_percent=50), (1, 1)),
    ],
)
def test_no_change_clicks(engine_for, change, settles_at):
    engine = engine_for({"a": level(0.5)})
    playing = engine.play("m", "a", emitter=1, position=(0, 0))
    before = engine.mix(100)
    change(engine, playing)
    after = mix_in_pieces(engine, 2 * RAMP)
    assert largest_step(np.concatenate([before, after])) < 0.51 / RAMP
    assert_allclose(after[RAMP:], np.tile(settles_at, (RAMP, 1)), atol=1e-6)


def test_a_change_in_the_middle_of_a_ramp_does_not_click(engine_for):
    engine = engine_for({"a": level(0.5)})
    engine.play("m", "a", emitter=1)
    blocks = []
    for x in (0, 1, -1, 9, 0, 4, 9, 9, 0):
        engine.move_emitter(1, (x, 0))
        blocks.append(engine.mix(100))
    assert largest_step(np.concatenate(blocks)) < 1.01 / RAMP


@pytest.mark.parametrize(
    ("codec", "rate"),
    [("pcm", 48000), ("flac", 44100), ("vorbis", 22050), ("vorbis", 48000), ("opus", 48000)],
)
@pytest.mark.parametrize("away", [777, 31_000, 55_000, 70_001])
def test_a_virtual_voice_comes_back_where_it_would_be(engine_for, tmp_path, codec, rate, away):
    takes = {"a": sweep(rate * 5 // 4, rate), "b": level(0, 2 * rate)}
    urgent = Event("urgent", entries=[Entry("b")], priority=90)
    engine = engine_for(takes, [ENDLESS, urgent], codec=codec, rate=rate, engine={"max_audible": 1})
    engine.play("m", "endless")
    engine.mix(1000)
    rival = engine.play("m", "urgent")
    assert np.abs(engine.mix(away)[RAMP:]).max() < 1e-6
    engine.stop(rival)
    back = 1000 + away + RAMP
    assert_allclose(
        engine.mix(9000 + RAMP)[RAMP:], decoded(tmp_path, codec, 2)[back : back + 9000], atol=1e-4
    )


@pytest.mark.parametrize("codec", ["vorbis", "opus"])
def test_a_start_near_the_end_of_an_ogg_file_is_exact(engine_for, tmp_path, codec):
    noise = np.random.default_rng(1).normal(0, 0.01, 100_000).astype(np.float32)
    engine = engine_for({"a": sweep(100_000, RATE) + noise}, codec=codec)
    whole = decoded(tmp_path, codec)
    for percent in [*range(60, 100, 3), 99.5]:
        engine.play("m", "a", start_percent=percent)
        rest = whole[round(percent * 1000) :]
        assert_allclose(engine.mix(len(rest))[RAMP:], rest[RAMP:], atol=1e-4)


def test_voices_are_heard_by_priority_and_then_nearness(engine_for):
    takes = {"near": level(0.01), "far": level(0.1), "b": level(0.4, 2000)}
    urgent = Event("urgent", entries=[Entry("b")], priority=90)
    engine = engine_for(takes, [urgent], engine={"max_audible": 2})
    engine.play("m", "urgent", position=(0, 9))
    engine.play("m", "far", position=(0, 2.5))
    engine.play("m", "near")
    engine.play("m", "urgent", position=(0, 4))
    out = engine.mix(3000)
    assert_allclose(out[:2000], 0.01 + 0.4 * 0.2, atol=1e-6)
    assert_allclose(out[2000 + RAMP :], 0.01 + 0.1 * 0.5, atol=1e-6)


def test_pause_holds_the_place(engine_for):
    take = sweep(RATE, RATE)
    engine = engine_for({"a": take})
    heard = []
    playing = engine.play("m", "a", callback=heard.append)
    engine.mix(1001)
    engine.pause_all()
    assert not engine.mix(3 * RATE + 1)[RAMP:].any()
    assert engine.position(playing) == 1001 / RATE
    engine.resume_all()
    assert_array_equal(engine.mix(RATE - 1001)[RAMP:, 0], take[1001 + RAMP :])
    assert not engine.mix(1).any()
    assert (heard[-1].kind, heard[-1].frame) == ("end", 4 * RATE + 1)


def test_start_percent(engine_for):
    take = sweep(8000, RATE)
    engine = engine_for({"a": take})
    engine.play("m", "a", start_percent=25)
    assert_array_equal(engine.mix(6000)[RAMP:, 0], take[2000 + RAMP :])


def test_a_scene_is_laid_out_to_the_frame_and_placed_by_its_cast(engine_for):
    rows = [
        Entry("a", speaker="Ann", delay=(0.01, 0.01)),
        Entry("a", order=2, speaker="Bob", delay=(-0.005, -0.005)),
        Entry("a", order=3, speaker="Ann"),
    ]
    engine = engine_for({"a": level(0.5, 1001)}, [Event("talk", "scene", rows)])
    engine.move_emitter(1, (-2.5, 0))
    engine.move_emitter(2, (2.5, 0))
    engine.play("m", "talk", cast={"ann": 1, "bob": 2})
    expected = np.zeros((4000, 2))
    expected[480:1481, 0] = expected[1241:2242, 1] = expected[2242:3243, 0] = 0.25
    assert_allclose(engine.mix(4000), expected, atol=1e-6)


def test_a_queued_line_follows_with_no_gap_or_fade_on_the_only_channel(engine_for):
    polite = Event("polite", entries=[Entry("a")], busy="queue")
    engine = engine_for({"a": level(0.5, 333)}, [polite], engine={"max_audible": 1})
    for _ in range(4):
        engine.play("m", "polite", emitter=1)
    assert_array_equal(engine.mix(4 * 333), 0.5)


def test_a_loud_sum_is_turned_down_rather_than_clipped(engine_for):
    engine = engine_for({"a": tone(1000, peak=0.9), "quiet": level(0.25, 2 * RATE)})
    for _ in range(8):
        engine.play("m", "a")
    out = engine.mix(RATE)[:, 0]
    assert np.abs(out).max() <= 1
    assert_allclose(out[100:], tone(1000, peak=1)[100:], atol=0.01)
    engine.play("m", "quiet")
    assert_array_equal(engine.mix(RATE)[RATE // 2 :], 0.25)


def test_memory_does_not_grow_with_a_takes_length(engine_for):
    engine = engine_for({"a": level(0.1, 60 * 22050)}, codec="pcm", rate=22050)
    tracemalloc.start()
    try:
        engine.play("m", "a")
        heard = min(engine.mix(4800)[2400, 0] for _ in range(100))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert heard > 0.09
    assert peak < 500_000
