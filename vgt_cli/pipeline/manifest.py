"""`manifest.json`: what a package holds."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from vgt_cli.core.diagnostics import InputError, Place, error
from vgt_cli.core.files import read_input

FORMAT = 1
MANIFEST = "manifest.json"
PATCH_ARCHIVE = "patch.zip"
PATCH_LIST = "patch.json"


class Content(NamedTuple):
    size: int
    sha256: str


class ShippedLine(NamedTuple):
    module: str
    line: str
    id: int
    aliases: tuple[int, ...]


class Manifest(NamedTuple):
    platform: str
    archives: dict[str, Content]
    files: dict[str, Content]
    """By path in the build folder."""
    archive_of: dict[str, str]
    lines: list[ShippedLine]

    def text(self) -> bytes:
        """One file or line to a row: small for a million, and still easy to compare."""

        def rows(key: str, brackets: str, items: list[str]) -> str:
            return f' "{key}": {brackets[0]}\n' + ",\n".join(items) + f"\n {brackets[1]}"

        encode = json.JSONEncoder(ensure_ascii=False).encode
        archives = [
            f"  {encode(name)}: {encode(each._asdict())}" for name, each in sorted(self.archives.items())
        ]
        files = [
            f"  {encode(path)}: {encode({**each._asdict(), 'archive': self.archive_of[path]})}"
            for path, each in sorted(self.files.items())
        ]
        lines = [f"  {encode(line._asdict())}" for line in sorted(self.lines)]
        head = f' "format": {FORMAT},\n "platform": {encode(self.platform)}'
        parts = [
            head,
            rows("archives", "{}", archives),
            rows("files", "{}", files),
            rows("lines", "[]", lines),
        ]
        return ("{\n" + ",\n".join(parts) + "\n}\n").encode()


def read_manifest(path: Path) -> Manifest:
    """From the file, or from the package's folder."""
    path = path / MANIFEST if path.is_dir() else path
    place = Place(path.as_posix())
    try:
        document = json.loads(read_input(path))
        if _of(int, document["format"]) > FORMAT:
            message = f"the manifest has format {document['format']}; this VGT reads up to {FORMAT}"
            raise InputError(error("newer-version", message, "upgrade VGT", place))
        if document["format"] < 1:
            raise ValueError("there is no such format")
        archives = {name: _content(each) for name, each in document["archives"].items()}
        if any(name != Path(name).name or "\\" in name for name in archives):
            raise ValueError("an archive lies outside the package")
        return Manifest(
            _of(str, document["platform"]),
            archives,
            {name: _content(each) for name, each in document["files"].items()},
            {name: _of(str, each["archive"]) for name, each in document["files"].items()},
            [_line(each) for each in document["lines"]],
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        hint = "give the manifest.json that `vgt package` wrote"
        raise InputError(error("bad-manifest", "this is not a whole VGT manifest", hint, place)) from None


def _of(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(value)
    return value


def _content(entry: dict[str, Any]) -> Content:
    return Content(_of(int, entry["size"]), _of(str, entry["sha256"]))


def _line(entry: dict[str, Any]) -> ShippedLine:
    aliases = tuple(_of(int, alias) for alias in entry["aliases"])
    return ShippedLine(_of(str, entry["module"]), _of(str, entry["line"]), _of(int, entry["id"]), aliases)
