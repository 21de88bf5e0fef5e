"""Lock files: text, one record a line, only ever added to, so that git's union merge is safe.

docs/ids.md gives the format. Each record ends in its CRC, so a damaged one is never read as another.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar
from zlib import crc32

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, Place, error
from vgt_cli.core.names import line_name_fault, module_name_fault

FORMAT = 1
LIVE, MOVED, RETIRED = "live", "moved", "retired"
RECORDED, SCRATCH = "recorded", "scratch"

_HEADER = f"# vgt lock {FORMAT}: written by vgt; commit it, and do not edit it\n".encode()
_FORMAT_LINE = re.compile(rb"# vgt lock (\d{1,9})")
_CONFLICT_MARK = re.compile(rb"(<{7}|={7}|>{7}|\|{7})( [^\t]*)?")

Record = TypeVar("Record")


class IdRecord(NamedTuple):
    id: int
    revision: int
    state: str
    origin: str
    """A hash of the name that the ID was first given to. It tells a rename from a second claim."""
    module: str
    line: str


class TakeRecord(NamedTuple):
    id: int
    revision: int
    kind: str
    sha256: str
    words: str | None
    """What the take was made to say; None if that is not known."""


def parse_ids(content: bytes, shown: str, module: str | None) -> tuple[list[IdRecord], list[Diagnostic]]:
    """`module` is None for retired.lock, whose records name their own."""

    def record(resource_id: int, revision: int, state: str, origin: str, name: str) -> IdRecord:
        owner, line = (module, name) if module is not None else name.split("/", 1)
        if (
            state not in (LIVE, MOVED, RETIRED)
            or line_name_fault(line)
            or (not module and module_name_fault(owner))
        ):
            raise ValueError(state)
        return IdRecord(resource_id, revision, state, origin, owner, line)

    return _parse(content, shown, record)


def parse_takes(content: bytes, shown: str) -> tuple[list[TakeRecord], list[Diagnostic]]:
    def record(resource_id: int, revision: int, kind: str, sha256: str, quoted: str) -> TakeRecord:
        words = json.loads(quoted) if quoted[:1] == '"' else None
        if kind not in (RECORDED, SCRATCH) or (words is None and quoted != "null"):
            raise ValueError(kind)
        return TakeRecord(resource_id, revision, kind, sha256, words)

    return _parse(content, shown, record)


def id_lines(records: Iterable[IdRecord], *, with_module: bool = False) -> list[bytes]:
    return [
        _sealed(*each[:4], f"{each.module}/{each.line}" if with_module else each.line) for each in records
    ]


def take_lines(records: Iterable[TakeRecord]) -> list[bytes]:
    return [_sealed(*each[:4], _quoted(each.words)) for each in records]


def appended(content: bytes, lines: Iterable[bytes]) -> bytes:
    """The file with those of the lines that it lacks at its end."""
    present = _lines(content)
    known = set(present)
    new = [line for line in dict.fromkeys(lines) if line not in known]
    if not new:
        return content
    return b"".join([b"" if present else _HEADER, *(line + b"\n" for line in [*present, *new])])


def _quoted(words: str | None) -> str:
    # Some editors and merge tools break lines at these too.
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ud800-\udfff]",
        lambda found: f"\\u{ord(found[0]):04x}",
        json.dumps(words, ensure_ascii=False),
    )


def _sealed(*fields: object) -> bytes:
    body = "\t".join(map(str, fields)).encode()
    return b"%s\t%08x" % (body, crc32(body))


def _lines(content: bytes) -> list[bytes]:
    return content.removeprefix(codecs.BOM_UTF8).splitlines()


def _parse(
    content: bytes, shown: str, record: Callable[[int, int, str, str, str], Record]
) -> tuple[list[Record], list[Diagnostic]]:
    records = []
    damaged = []
    for number, raw in enumerate(_lines(content), 1):
        # A union merge can leave one side's byte order mark in the middle.
        line = raw.removeprefix(codecs.BOM_UTF8).strip()
        body, _, check = line.rpartition(b"\t")
        if body and check == b"%08x" % crc32(body):
            try:
                id_text, revision, state, digest, rest, *_ = body.decode().split("\t")
                if not 0 < int(id_text) <= limits.MAX_ID or not 0 < int(revision) <= limits.MAX_ID:
                    raise ValueError(id_text)
                records.append(record(int(id_text), int(revision), state, digest, rest))
            except ValueError:
                damaged.append(number)
        elif line.startswith(b"# ") and not body:
            if (found := _FORMAT_LINE.match(line)) and int(found[1]) > FORMAT:
                message = f"the lock file has format {int(found[1])}; this VGT reads up to {FORMAT}"
                return [], [error("newer-version", message, "upgrade VGT", Place(shown))]
        # Keeping both sides is always right, so a merge by a tool with no union rule needs no care.
        elif line and not _CONFLICT_MARK.fullmatch(line):
            damaged.append(number)
    if not damaged:
        return records, []
    others = f", and so are {len(damaged) - 1:,} more" if damaged[1:] else ""
    hint = "restore the file from version control; lock files are not for editing"
    return records, [error("bad-lock", f"line {damaged[0]} is damaged{others}", hint, Place(shown))]
