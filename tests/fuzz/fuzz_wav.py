"""Fuzz the WAV and lip-sync readers. Needs `pip install atheris`.

python tests/fuzz/fuzz_wav.py FOLDER -max_total_time=600 -max_len=4096

FOLDER keeps the inputs found; any WAVs put there beforehand serve as seeds too.
"""

import io
import math
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["vgt_cli"]):
    from vgt_cli.audio.condition import condition
    from vgt_cli.audio.facts import TakeError, pack_facts, unpack_facts
    from vgt_cli.audio.inspect import inspect_stream
    from vgt_cli.audio.lipsync import looks_like_lipsync, read_lipsync
    from vgt_cli.audio.measure import measure_take  # noqa: F401 (else loaded later, uninstrumented)
    from vgt_cli.audio.wav import read_layout
    from vgt_cli.project.platform import Platform

PLATFORM = Platform("fuzz", sample_rate=22050, channels=1, loudness_lufs=-20, peak_dbtp=-1, trim_silence=True)


def read_one(content):
    for suffix in (".tsv", ".json"):
        looks_like_lipsync(content, suffix)
        with suppress(TakeError):
            assert read_lipsync(content, suffix)
    try:
        facts = inspect_stream(io.BytesIO(content))
    except TakeError:
        return
    assert 0 < facts.frames * facts.channels < len(content)
    assert all(math.isfinite(value) for value in facts if isinstance(value, float))
    assert all(0 <= marker.frame <= facts.frames for marker in facts.markers)
    assert unpack_facts(pack_facts(facts)) == facts
    target = io.BytesIO()
    take = condition(io.BytesIO(content), target, PLATFORM, None).take
    assert read_layout(target).frames == take.frames


def write_seeds(folder):
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from tests.wavs import write_wav

    for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"):
        write_wav(folder / f"{subtype}.wav", np.full((9, 2), 0.3), subtype=subtype, markers=[(2, "a")])
    (folder / "cues.tsv").write_bytes(b"0.00\tX\n0.05\tD\n")
    (folder / "cues.json").write_bytes(b'{"mouthCues": [{"start": 0.0, "end": 0.1, "value": "X"}]}')


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    write_seeds(Path(sys.argv[1]))
    atheris.Setup(sys.argv, read_one)
    atheris.Fuzz()
