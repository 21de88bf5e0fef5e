"""Waiting for someone to save a source file."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

from vgt_cli.pipeline.survey import is_junk
from vgt_cli.sheets.discover import is_sheet_file

_SOURCE_SUFFIXES = (".wav", ".lock", ".toml")


def _is_source(root: Path, path: str) -> bool:
    """Excel saves through files with names like `A1B2C3D4` and `~$events.xlsx`, which are none."""
    parts = Path(os.path.relpath(path, root)).parts
    if not parts or parts[0] not in ("configs", "modules") or is_junk("/".join(parts)):
        return False
    name = parts[-1]
    in_audio = len(parts) > 2 and parts[2].lower() == "audio"
    is_module = parts[0] == "modules" and len(parts) <= 2
    return in_audio or is_module or is_sheet_file(name) or name.lower().endswith(_SOURCE_SUFFIXES)


def saves(root: Path, stop: threading.Event | None = None) -> Iterator[None]:
    """Yields once as soon as it is watching, so that no save is missed, and then after each burst of them."""
    from watchfiles import watch

    root = root.resolve()
    (root / "modules").mkdir(exist_ok=True)
    bursts = watch(
        root / "configs",
        root / "modules",
        watch_filter=lambda _, path: _is_source(root, path),
        step=100,
        stop_event=stop,
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, burst in enumerate(bursts):
        if burst or number == 0:
            yield
