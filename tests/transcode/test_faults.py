import errno
import io
import os
import struct
import subprocess
import sys
import tempfile

import pytest
import soundfile

from tests.transcode.builds import Build, platform, script_platform
from tests.wavs import chunk, riff, tone, write_wav
from vgt_cli.audio.wav import plain_header
from vgt_cli.core.diagnostics import MachineError
from vgt_cli.core.takes import BuiltTake
from vgt_cli.transcode.backends import EncoderFault
from vgt_cli.transcode.ogg import settle_ogg
from vgt_cli.transcode.outputs import check_output

MISDEEDS = {
    "crash": ("os._exit(9)", "exited with status 9"),
    "complain": ("sys.exit('no \\x1b[0m licence')", "status 1: no [0m licence"),
    "hang": ("time.sleep(60)", "was stopped after 1.5 s"),
    "nothing": ("sys.exit()", "wrote no file"),
    "empty": ("content = b''", "wrote an empty file"),
    "rubbish": ("content = b'rubbish'", "no `.wav` file"),
    "header": ("content = content[:20]", "cannot be decoded"),
    "half": ("content = content[: len(content) // 2]", "s of audio for a take of 0.500 s"),
}


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize(("misdeed", "words"), MISDEEDS.values(), ids=MISDEEDS)
def test_one_bad_file_does_not_lose_its_batch(tmp_path, temporary, misdeed, words):
    bad, good = write_wav(tmp_path / "bad.wav", channels=2), write_wav(tmp_path / "good.wav")
    script = f"if content[22] == 2: {misdeed}\nopen(target, 'wb').write(content)"
    timeout = 1.5 if "sleep" in misdeed else None
    build = Build(tmp_path, [bad, good], script_platform(tmp_path, script, timeout_seconds=timeout))
    assert list(build.failures) == [bad]
    assert words in build.failures[bad].message
    assert build.cached(bad) is None
    assert build.file(good).read_bytes() == good.read_bytes()
    assert not list(temporary.iterdir())


def test_an_encoder_that_fails_everything_is_tried_twice(tmp_path):
    sources = [write_wav(tmp_path / f"{n}.wav", hz=200 + n, seconds=0.01) for n in range(40)]
    broken = script_platform(tmp_path, "open('runs', 'a').write('x'); sys.exit('unknown option')")
    with pytest.raises(MachineError, match=r"even on a test tone.*unknown option"):
        Build(tmp_path, sources, broken)
    assert (tmp_path / "runs").read_bytes() == b"xx"


def test_an_encoders_full_disk_is_the_machines_fault(tmp_path):
    full = script_platform(tmp_path, "sys.exit('write: No space left on device')")
    with pytest.raises(MachineError) as failure:
        Build(tmp_path, [write_wav(tmp_path / "a.wav")], full)
    assert failure.value.diagnostics[0].code == "disk-full"


def test_a_full_cache_disk_leaves_no_half_entry(tmp_path, monkeypatch):
    def no_room(source, target):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", no_room)
    with pytest.raises(MachineError) as failure:
        Build(tmp_path, [write_wav(tmp_path / "a.wav")], platform())
    assert failure.value.diagnostics[0].code == "disk-full"
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_source_that_changed_is_never_cached_under_its_old_key(tmp_path):
    retaken, gone, kept = (write_wav(tmp_path / f"{hz}.wav", hz=hz) for hz in (200, 300, 400))

    def meddle(stage, done, total):
        write_wav(retaken, hz=500)
        gone.unlink(missing_ok=True)

    build = Build(tmp_path, [retaken, gone, kept], platform(), progress=meddle)
    codes = {path: failure.code for path, failure in build.failures.items()}
    assert codes == {retaken: "take-changed", gone: "take-changed"}
    assert [bool(build.cached(path)) for path in (retaken, gone, kept)] == [False, False, True]


def encoded(container):
    file = io.BytesIO()
    soundfile.write(file, tone(), 16000, format=container)
    return file.getvalue()


def test_a_cut_or_flipped_ogg_is_caught():
    whole = encoded("OGG")
    settle_ogg(io.BytesIO(whole))
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(0, len(whole), 3)]
    for damaged in [*flipped, *(whole[:kept] for kept in range(1, len(whole)))]:
        with pytest.raises(EncoderFault):
            settle_ogg(io.BytesIO(damaged))


def test_a_cut_flac_is_caught_though_its_header_is_whole(tmp_path):
    (tmp_path / "a.flac").write_bytes(encoded("FLAC")[:-40])
    with pytest.raises(EncoderFault):
        check_output(str(tmp_path / "a.flac"), BuiltTake(8000, 16000, 1), platform(codec="flac"))


def test_a_vorbis_wem_is_measured_by_its_header(tmp_path):
    header = struct.pack("<HHIIHH8xI", 0xFFFF, 1, 32000, 0, 0, 0, 16000).ljust(0x42, b"\0")
    (tmp_path / "a.wem").write_bytes(riff(chunk(b"fmt ", header), chunk(b"data", b"audio")))
    wwise = platform("wwise", extension="wem")
    assert check_output(str(tmp_path / "a.wem"), BuiltTake(8000, 16000, 1), wwise)[:3] == (16000, 32000, 1)
    with pytest.raises(EncoderFault, match=r"0\.500 s of audio"):
        check_output(str(tmp_path / "a.wem"), BuiltTake(16000, 16000, 1), wwise)


LONG_BUILD = """
import pathlib, re, sys
from tests.transcode.builds import Build, platform
from vgt_cli.audio.inspect import inspect_take
source = pathlib.Path(sys.argv[1])
build = Build(source.parent, [source], platform(codec="pcm", loudness_lufs=-20, trim_silence=True))
build.file(source)
peak_kb = re.search(r"VmHWM:\\s+(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]
print(inspect_take(str(source)).frames, build.cached(source).take.frames, peak_kb)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_long_take_needs_less_memory_than_its_samples(tmp_path):
    second = (tone(1, rate=48000) * 32767).astype("<i2").tobytes()
    with (tmp_path / "long.wav").open("wb") as file:
        file.write(plain_header(600 * 48000, 48000, 1, 2))
        file.writelines([second] * 600)
    argv = [sys.executable, "-c", LONG_BUILD, tmp_path / "long.wav"]
    root = os.path.join(os.path.dirname(__file__), "..", "..")
    frames, built, peak_kb = map(int, subprocess.check_output(argv, cwd=root).split())
    assert frames == built == 600 * 48000
    assert peak_kb * 1024 < frames * 4 * 0.75
