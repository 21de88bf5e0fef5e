"""What VGT remembers in `.vgt/`. All of it can be worked out again, so damage only means "absent"."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import msgpack

import vgt_cli
from vgt_cli.core.files import write_if_changed
from vgt_cli.pipeline.stamps import list_folder


def pack(value: Any) -> bytes:
    # File names that are not valid Unicode must survive, to be refused by name.
    packed: bytes = msgpack.packb(value, unicode_errors="surrogatepass")
    return packed


def unpack(packed: bytes) -> Any:
    return msgpack.unpackb(packed, use_list=False, strict_map_key=False, unicode_errors="surrogatepass")


def digest(*values: Any) -> bytes:
    return hashlib.sha256(pack(values)).digest()[:16]


@cache
def code_stamp() -> bytes:
    """Changes with any upgrade, even between two commits that have the same version number."""
    package = os.path.dirname(vgt_cli.__file__)
    layers = ("audio", "bank", "core", "pipeline", "project", "rules", "sheets", "transcode")
    return digest([sorted(list_folder(os.path.join(package, layer))[0]) for layer in layers])


class State:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "state"

    def load(self, version: Any, *name: str) -> Any:
        """What was saved under this name with an equal version, else None."""
        try:
            content = self._path(name).read_bytes()
        except OSError:
            return None
        body = memoryview(content)[20:]
        if content[:20] != digest(version, name) + crc32(body).to_bytes(4, "little"):
            return None
        return unpack(body)  # type: ignore[arg-type]

    def save(self, value: Any, version: Any, *name: str) -> None:
        body = pack(value)
        # A project on a read-only disk can still be validated.
        with suppress(OSError):
            write_if_changed(
                self._path(name), digest(version, name) + crc32(body).to_bytes(4, "little") + body
            )

    def _path(self, name: tuple[str, ...]) -> Path:
        return self._folder / (f"{name[0]}-{digest(name).hex()}" if name[1:] else name[0])
