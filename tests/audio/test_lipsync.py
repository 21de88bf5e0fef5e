import json

import pytest

from vgt_cli.audio.facts import TakeError
from vgt_cli.audio.lipsync import looks_like_lipsync, place_shapes, read_lipsync
from vgt_cli.core.takes import BuiltTake
from vgt_cli.transcode.cache import CachedTake

CUES = [(0.0, "X"), (0.05, "D"), (0.27, "C")]
TSV = "0.00\tX\r\n0.05\tD\r\n0.27\tC\r\n\r\n"
JSON = json.dumps(
    {"metadata": {}, "mouthCues": [{"start": at, "end": 9, "value": shape} for at, shape in CUES]}
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("text", "suffix"), [(TSV, ".tsv"), (JSON, ".JSON")])
def test_both_formats_give_the_same_cues(text, suffix, encoding):
    assert looks_like_lipsync(text.encode(encoding), suffix)
    assert read_lipsync(text.encode(encoding), suffix) == CUES


@pytest.mark.parametrize(
    ("content", "suffix"), [(b"Event\tLine\n", ".tsv"), (b'{"take": 3}', ".json"), (TSV.encode(), ".txt")]
)
def test_other_files_are_not_mistaken_for_lip_sync(content, suffix):
    assert not looks_like_lipsync(content, suffix)


@pytest.mark.parametrize(
    ("content", "suffix", "words"),
    [
        (b"", ".tsv", "no mouth shapes"),
        (b"0\tX\n1\tAB", ".tsv", "line 2 has no shape"),
        (b"0\tX\nnan\tA", ".tsv", "line 2 has no time"),
        (b"1\tX\n0.5\tA", ".tsv", "line 2 is earlier"),
        (b"-1\tX", ".tsv", "outside"),
        (JSON.encode()[:-9], ".json", "not valid JSON"),
        pytest.param(b"[" * 100_000, ".json", "not valid JSON", id="deep"),
        (b'{"mouthCues": [3]}', ".json", "needs `mouthCues`"),
        (b'{"mouthCues": [{"start": NaN, "value": "A"}]}', ".json", "cue 1 has a time outside"),
        (b'{"mouthCues": [{"start": true, "value": "A"}]}', ".json", "cue 1 has no time"),
    ],
)
def test_a_bad_file_is_refused_at_its_cue(content, suffix, words):
    with pytest.raises(TakeError, match=words):
        read_lipsync(content, suffix)


def test_shapes_follow_a_trim_and_a_new_rate():
    cached = CachedTake(BuiltTake(8000, 8000, 1), trimmed_s=0.1, peak_limited_lu=0, size=1)
    assert place_shapes([*CUES, (5.0, "X")], cached) == ((0, "D"), (1360, "C"))
