"""Small builds with real audio, made without the pipeline."""

from pathlib import Path

import numpy as np
import soundfile

from tests.traces.world import write_pack
from vgt_cli.bank import Entry, Event, Voice, layout
from vgt_cli.core.events import EventTable
from vgt_cli.core.takes import Marker
from vgt_cli.runtime import Engine

RATE = 48000
RAMP = 240
FORMATS = {
    "float": ("wav", "WAV", "FLOAT"),
    "pcm": ("wav", "WAV", "PCM_16"),
    "flac": ("flac", "FLAC", "PCM_16"),
    "vorbis": ("ogg", "OGG", "VORBIS"),
    "opus": ("opus", "OGG", "OPUS"),
}


def level(value, frames=RATE):
    return np.full(frames, value, np.float32)


def tone(hertz, frames=RATE, rate=RATE, peak=0.5):
    return (peak * np.sin(2 * np.pi * hertz * np.arange(frames) / rate)).astype(np.float32)


def sweep(frames, rate):
    """No two stretches of it are alike, so a misplaced frame shows."""
    seconds = np.arange(frames) / rate
    return (0.5 * np.sin(2 * np.pi * (200 + 300 * seconds) * seconds)).astype(np.float32)


def write_build(folder, takes, events=(), *, rate=RATE, codec="float", markers=(), mouth=b"", instances=64):
    """Module `m`. Each take is also an event of its own name; its ID is its place, from 1."""
    extension, container, subtype = FORMATS[codec]
    voices = []
    for number, (line, samples) in enumerate(takes.items(), 1):
        path = Path(folder, layout.audio_file("en", "m", number, extension))
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, samples, rate, subtype, format=container)
        channels = 1 if samples.ndim == 1 else samples.shape[1]
        cues = tuple(Marker(*each) for each in markers)
        voices.append(Voice(line, number, len(samples), rate, channels, cues, mouth))
    table = EventTable("m", [*(Event(line, entries=[Entry(line)]) for line in takes), *events], instances)
    texts = {"en": {line: f"Says {line}." for line in takes}}
    write_pack(folder, [(table, {"en": voices}, texts)], codec=codec, extension=extension)


def loaded(folder, module="m", **options):
    engine = Engine(folder, **{"seed": 1} | options)
    engine.load(module)
    return engine


def mix_in_pieces(engine, frames, sizes=(1, 7, 333, 1024, 2500)):
    blocks = []
    while frames:
        blocks.append(engine.mix(min(frames, sizes[len(blocks) % len(sizes)])))
        frames -= len(blocks[-1])
    return np.concatenate(blocks)


def largest_step(samples):
    return np.abs(np.diff(samples, axis=0)).max()
