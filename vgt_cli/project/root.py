"""Finding a project's root."""

import os
from pathlib import Path

from vgt_cli.core.diagnostics import InputError, Place, error

SETTINGS_FILE = "configs/vgt.toml"
SETTINGS_PLACE = Place(SETTINGS_FILE)


def find_root(start: str | os.PathLike[str] | None = None) -> Path:
    folder = Path(os.path.abspath(start or "."))
    if not folder.is_dir():
        raise InputError(error("no-project", f"there is no folder `{folder}`", "check the path given to -C"))
    for candidate in (folder, *folder.parents):
        if (candidate / SETTINGS_FILE).is_file():
            return candidate
    hint = "go to your project's folder or name it with -C; `vgt init` starts a new one"
    raise InputError(error("no-project", f"there is no {SETTINGS_FILE} in `{folder}` or above it", hint))


def owner_of_sources(path: Path) -> Path | None:
    """The root of the project whose `configs/` or `modules/` this is, or lies in."""
    whole = Path(os.path.abspath(path))
    for folder in (whole, *whole.parents):
        if folder.name.lower() in ("configs", "modules") and (folder.parent / SETTINGS_FILE).is_file():
            return folder.parent
    return None
