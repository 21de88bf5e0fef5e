"""Find an event and read its entries: vgt.h, with its CRC, beside FlatBuffers' `LookupByKey`.

Needs gcc, g++, flatc and FlatBuffers' headers. Run it with `python benchmarks/native.py`.
"""

import json
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import vgt_cli
from vgt_cli.bank.events import pack_events
from vgt_cli.core.events import Entry, Event, EventTable

HERE = Path(__file__).parent
HEADER = Path(vgt_cli.__file__).parent / "native" / "vgt.h"
EVENTS = 100_000
TARGET_RATIO = 1.0


class Figures(NamedTuple):
    """Times are CPU time for one event, in the best of 15 passes over all of them."""

    vgt_ns: float
    flatbuffers_ns: float
    vgt_bytes: int
    flatbuffers_bytes: int

    @property
    def ratio(self) -> float:
        return self.vgt_ns / self.flatbuffers_ns


def bark_table(count: int) -> EventTable:
    """Barks with one to five variations each."""
    chance = random.Random(1)
    events = []
    for number in range(count):
        speaker = chance.choice(["guard", "merchant", "innkeeper", "child", "captain"])
        name = f"{speaker}_{chance.choice(['greet', 'warn', 'idle', 'hurt', 'farewell'])}_{number:06}"
        takes = chance.randint(1, 5)
        entries = [
            Entry(f"{name}_{take:02}", 100_000 + 5 * number + take, 1, 100 / takes, speaker=speaker)
            for take in range(takes)
        ]
        events.append(Event(name, "random", entries))
    return EventTable("barks", events)


def measure(events: int = EVENTS) -> Figures:
    with TemporaryDirectory() as scratch:
        Path(scratch, "barks.vgt").write_bytes(pack_events(bark_table(events)))
        # vgt.h is compiled apart, as in a game, so none of its calls is inlined into the loop.
        flags = ["-O2", "-DNDEBUG", "-I.", f"-I{HEADER.parent}"]
        steps: list[list[str | Path]] = [
            ["flatc", "--cpp", HERE / "native_events.fbs"],
            ["gcc", *flags, "-std=c99", "-DVGT_IMPLEMENTATION", "-x", "c", "-c", HEADER, "-o", "vgt.o"],
            ["g++", *flags, "-std=c++17", HERE / "native_lookup.cpp", "vgt.o", "-o", "lookup"],
        ]
        for step in steps:
            subprocess.run(step, cwd=scratch, check=True)
        printed = subprocess.check_output([Path(scratch, "lookup"), "barks.vgt"], cwd=scratch)
    return Figures(**json.loads(printed))


if __name__ == "__main__":
    figures = measure()
    print(f"vgt.h        {figures.vgt_ns:6.0f} ns an event  {figures.vgt_bytes / 1e6:5.1f} MB")
    print(
        f"FlatBuffers  {figures.flatbuffers_ns:6.0f} ns an event  {figures.flatbuffers_bytes / 1e6:5.1f} MB"
    )
    print(f"ratio        {figures.ratio:6.2f} (target: at most {TARGET_RATIO})")
    sys.exit(figures.ratio > TARGET_RATIO)
