"""A WAV's markers: `cue ` points, named by `LIST/adtl`."""

import re
import struct
from contextlib import suppress

from vgt_cli.core.names import nfc
from vgt_cli.core.takes import Marker

# An accent or apostrophe after a Latin letter, or an accented capital ahead of some.
_WESTERN_RUN = re.compile(rb"(?<=[A-Za-z])[\x85\x91-\xff]{1,2}(?![\x80-\xff])|[\xc0-\xff](?=[a-z]{2}| |$)")
_HALF_WIDTH_OR_PRIVATE = re.compile("[\uff61-\uff9f\ue000-\uf8ff]")


def read_markers(chunks: list[tuple[bytes, bytes]], order: str, frames: int) -> tuple[Marker, ...]:
    """From the (ID, body) of a file's `cue `, `LIST` and `smpl` chunks. A region counts as its start."""
    points: list[tuple[int, int]] = []
    loops: list[tuple[int, int]] = []
    labels: dict[int, str] = {}
    for name, body in chunks:
        if name == b"cue ":
            points += _records(body[:4], body[4:], order, "I16xI")
        elif name == b"smpl":
            loops += _records(body[28:32], body[36:], order, "I4xI12x")
        else:
            labels.update(_labels(body, order))
    # A loop with no cue point is a sampler's setting, unless someone has named it.
    cued = {cue for cue, _ in points}
    points += [(cue, frame) for cue, frame in loops if cue in labels and cue not in cued]
    return tuple(sorted({Marker(min(frame, frames), labels.get(cue, "")) for cue, frame in points}))


def _records(count: bytes, table: bytes, order: str, fields: str) -> list[tuple[int, int]]:
    record = struct.Struct(order + fields)
    stated = struct.unpack(order + "I", count)[0] if len(count) == 4 else 0
    return list(record.iter_unpack(table[: min(stated, len(table) // record.size) * record.size]))


def _labels(body: bytes, order: str) -> dict[int, str]:
    labels = {}
    at = 4
    while at + 12 <= len(body):
        name, size, cue = struct.unpack_from(order + "4sII", body, at)
        if name == b"labl":
            labels[cue] = decode_label(body[at + 12 : at + 8 + size].partition(b"\0")[0])
        at += 8 + size
        if size % 2 and body[at : at + 4] not in (b"labl", b"note", b"ltxt"):
            at += 1
    return labels


def decode_label(raw: bytes) -> str:
    """A WAV declares no encoding, and editors on Windows write the system's own."""
    with suppress(UnicodeDecodeError):
        return nfc(raw.decode("utf-8"))
    if not _WESTERN_RUN.sub(b"", raw).isascii():
        # Chinese read as Shift-JIS comes out as half-width kana, which Japanese labels seldom hold.
        with suppress(UnicodeDecodeError):
            if not _HALF_WIDTH_OR_PRIVATE.search(text := raw.decode("cp932")):
                return text
        for encoding in ("gb2312", "cp932", "gbk"):
            with suppress(UnicodeDecodeError):
                return raw.decode(encoding)
    return raw.decode("cp1252", "replace")
