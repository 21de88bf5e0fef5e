"""Text and voice banks: one locale's subtitles and takes for a module, by line."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from vgt_cli.bank.container import TEXT, VOICE, IdRange, Record, pack_container
from vgt_cli.bank.reader import Reader, with_defaults, without_defaults
from vgt_cli.core.takes import Marker, MouthShape

# mouth, markers, shapes, scratch
_VOICE_DEFAULTS: Record = [b"", [], [], False]


class TextBank(Reader[str]):
    """`bank["guard/hello_01"]` is that line's subtitle."""

    _KIND = TEXT
    module: str
    locale: str

    def _read_meta(self, meta: Record) -> None:
        self.module, self.locale = meta[:2]

    @staticmethod
    def _decode(record: Record) -> str:
        if not isinstance(record[1], str):
            raise TypeError("a subtitle is a string")
        return record[1]


def pack_text(module: str, locale: str, subtitles: Mapping[str, str]) -> bytes:
    return pack_container(TEXT, [module, locale], [[line, text] for line, text in subtitles.items()])


class Voice(NamedTuple):
    """A built take. The fields from `frames` to `shapes` are those of `BuiltTake`."""

    line: str
    resource_id: int
    frames: int
    rate: int
    channels: int
    markers: tuple[Marker, ...] = ()
    mouth: bytes = b""
    shapes: tuple[MouthShape, ...] = ()
    scratch: bool = False


class VoiceBank(Reader[Voice]):
    """`bank["guard/hello_01"]` is that line's length, markers and mouth curve."""

    _KIND = VOICE
    module: str
    locale: str
    codec: str
    extension: str

    def by_id(self, resource_id: int) -> Voice | None:
        found = self._container.find_id(resource_id)
        return self._checked(self._decode, found[0]) if found else None

    def _read_meta(self, meta: Record) -> None:
        self.module, self.locale, self.codec, self.extension = meta[:4]

    @staticmethod
    def _decode(record: Record) -> Voice:
        line, resource_id, frames, rate, channels, mouth, markers, shapes, scratch = with_defaults(
            record, 5, _VOICE_DEFAULTS
        )
        if rate <= 0 or frames < 0:
            raise ValueError("a take has a rate and a length")
        return Voice(
            *(line, resource_id, frames, rate, channels, tuple(Marker(*each[:2]) for each in markers)),
            *(mouth, tuple(MouthShape(*each[:2]) for each in shapes), scratch),
        )


def pack_voices(module: str, locale: str, codec: str, extension: str, voices: Iterable[Voice]) -> bytes:
    records, ids = [], []
    for voice in voices:
        fields = [*voice[:5], voice.mouth, list(voice.markers), list(voice.shapes), voice.scratch]
        records.append(without_defaults(fields, _VOICE_DEFAULTS))
        ids.append(IdRange(voice.resource_id, voice.resource_id, voice.line))
    return pack_container(VOICE, [module, locale, codec, extension], records, ids)
