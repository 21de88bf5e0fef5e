"""Check an Ogg file page by page, and replace its random serial numbers with fixed ones."""

import struct
import zlib
from typing import BinaryIO

from vgt_cli.transcode.backends import EncoderFault

_PAGE = struct.Struct("<4sBBqIIIB")
_LAST_PAGE = 4
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def settle_ogg(file: BinaryIO) -> None:
    """In place. Raises EncoderFault if a page is damaged or missing."""
    serials: dict[int, int] = {}
    next_page: dict[int, int] = {}
    file.seek(0)
    while header := file.read(_PAGE.size):
        if len(header) < _PAGE.size or not header.startswith(b"OggS"):
            raise EncoderFault("wrote a damaged Ogg file")
        magic, version, flags, granule, serial, number, crc, segments = _PAGE.unpack(header)
        lacing = file.read(segments)
        body = lacing + file.read(sum(lacing))
        if crc != _crc(header, body) or number != next_page.pop(serial, 0):
            raise EncoderFault("wrote a damaged Ogg file")
        if not flags & _LAST_PAGE:
            next_page[serial] = number + 1
        fixed = serials.setdefault(serial, len(serials))
        if fixed != serial:
            fields = magic, version, flags, granule, fixed, number
            crc = _crc(_PAGE.pack(*fields, 0, segments), body)
            end = file.tell()
            file.seek(end - len(body) - _PAGE.size)
            file.write(_PAGE.pack(*fields, crc, segments))
            file.seek(end)
    if next_page:
        raise EncoderFault("wrote an Ogg file that has no end")


def _crc(header: bytes, body: bytes) -> int:
    """Ogg's CRC is zlib's in a mirror, without the inversions; a loop in Python would outlast the encoder."""
    page = header[:22] + bytes(4) + header[26:] + body
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return int.from_bytes(mirrored.to_bytes(4, "little").translate(_MIRRORED), "big")
