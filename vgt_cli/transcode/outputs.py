"""Nothing that an encoder wrote is cached until it has been checked here."""

import os
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

from vgt_cli.audio.levels import Level, correct_level
from vgt_cli.core.takes import BuiltTake, Marker
from vgt_cli.project.platform import Platform
from vgt_cli.transcode.backends import EncoderFault
from vgt_cli.transcode.ogg import settle_ogg

_Shape = tuple[int, int, int]
"""Frames, rate and channels."""

_SIGNATURES = {"ogg": b"OggS", "oga": b"OggS", "opus": b"OggS", "flac": b"fLaC", "wav": b"RIF", "wem": b"RIF"}
_READABLE = ("mp3", "aif", "aiff", "au", "caf", "w64")
_OGG_CODECS = {"vorbis": b"\x01vorbis", "opus": b"OpusHead"}
# An encoder of the user's choice may resample, and fill up its last block.
_MAY_LOSE_S, _MAY_GAIN_S = 0.01, 0.15
_WEM_PCM, _WEM_COUNTED, _WEM_ADPCM = (1, 0xFFFE), (0xFFFF, 0x3041), 2


def check_output(path: str, take: BuiltTake, platform: Platform) -> BuiltTake:
    """The take as the file holds it. Raises EncoderFault if it is not the take that was handed over."""
    if not os.path.isfile(path):
        raise EncoderFault("wrote no file")
    extension = platform.extension.lower()
    with open(path, "r+b") as file:
        head = file.read(64)
        if not head:
            raise EncoderFault("wrote an empty file")
        is_ogg = head.startswith(b"OggS")
        if not head.startswith(_SIGNATURES.get(extension, b"")):
            raise EncoderFault(
                f"wrote {'Ogg audio' if is_ogg else 'something'} that is no `.{extension}` file"
            )
        if is_ogg:
            settle_ogg(file)
            if _OGG_CODECS.get(platform.codec, b"") not in head:
                raise EncoderFault(
                    f"wrote an Ogg file that is not {platform.codec}, as `.{extension}` implies"
                )
        shape = _wem_shape(file) if extension == "wem" else None
    if extension != "wem":
        shape = _decoded_shape(path, is_known=extension in (*_SIGNATURES, *_READABLE), decode=not is_ogg)
    if shape is None or shape == take[:3]:
        return take

    frames, rate, channels = shape
    gained_s = frames / rate - take.frames / take.rate
    if platform.transcoder in ("command", "wwise"):
        fits = frames > 0 and -_MAY_LOSE_S <= gained_s <= _MAY_GAIN_S
    else:
        fits = (rate, channels) == take[1:3] and abs(frames - take.frames) <= 1
    if not fits:
        raise EncoderFault(
            f"wrote {frames / rate:.3f} s of audio for a take of {take.frames / take.rate:.3f} s"
        )
    markers = tuple(Marker(min(frames, round(at * rate / take.rate)), label) for at, label in take.markers)
    return take._replace(frames=frames, rate=rate, channels=channels, markers=markers)


def has_shape(path: str, shape: _Shape) -> bool:
    """Whether a built file is as long as its bank says; for a format not read here, whether it has bytes."""
    extension = path.rpartition(".")[2].lower()
    try:
        if extension == "wem":
            with open(path, "rb") as file:
                found = _wem_shape(file)
        else:
            is_ogg = _SIGNATURES.get(extension) == b"OggS"
            found = _decoded_shape(path, is_known=extension in (*_SIGNATURES, *_READABLE), decode=not is_ogg)
    except EncoderFault:
        return False
    return found == shape if found else os.path.getsize(path) > 0


def level_correction(path: str, take: BuiltTake, platform: Platform) -> Level:
    """`correct_level` for a checked Ogg file. On speech, a codec can move the loudness by over 1 LU."""
    from vgt_cli.audio.condition import measure_level
    from vgt_cli.transcode.libsndfile import PassingFile

    def decoded() -> Iterator[Any]:
        with PassingFile(path) as file:
            while len(block := file.read(65536, "float32", always_2d=True)):
                yield block

    return correct_level(*measure_level(decoded, take[:3], platform), platform)


def _decoded_shape(path: str, *, is_known: bool, decode: bool) -> _Shape | None:
    """None for a format that cannot be read here."""
    import soundfile

    from vgt_cli.transcode.libsndfile import PassingFile

    try:
        with PassingFile(path) as file:
            frames = file.frames
            if decode:  # A header still gives the full length when the rest is missing.
                frames = 0
                while count := len(file.read(65536, "int16")):
                    frames += count
            return frames, file.samplerate, file.channels
    except (soundfile.SoundFileError, TypeError):  # The latter for `.raw`, which has no header.
        if is_known:
            raise EncoderFault("wrote a file that cannot be decoded") from None
        return None


def _wem_shape(file: BinaryIO) -> _Shape | None:
    """From the header, since only Wwise decodes these. None for a codec whose header has no known length."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    order = ">" if file.read(12).startswith(b"RIFX") else "<"
    fmt, data_size = b"", 0
    while not data_size and len(header := file.read(8)) == 8:
        name, length = struct.unpack(order + "4sI", header)
        end = file.tell() + length
        if end > size:
            raise EncoderFault("wrote a `.wem` file that is cut short")
        if name == b"fmt ":
            fmt = file.read(min(length, 28))
        elif name == b"data":
            data_size = length
        file.seek(end)
        if length % 2 and file.read(1) != b"\0":  # Wwise itself does not pad.
            file.seek(end)
    tag, channels, rate, _, align = struct.unpack_from(order + "HHIIH", fmt.ljust(16, b"\0"))
    if not (data_size and channels and rate):
        raise EncoderFault("wrote a `.wem` file that holds no audio")
    if tag in _WEM_PCM and align:
        return data_size // align, rate, channels
    if tag == _WEM_ADPCM and align == 36 * channels:
        return data_size // align * 64, rate, channels
    if tag in _WEM_COUNTED and len(fmt) == 28:
        return struct.unpack_from(order + "I", fmt, 24)[0], rate, channels
    return None
