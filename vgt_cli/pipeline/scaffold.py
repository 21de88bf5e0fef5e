"""New projects: an empty one, or a copy of the sample. Nothing that exists is ever overwritten."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import vgt_cli
from vgt_cli.core.diagnostics import InputError, Place, error
from vgt_cli.core.files import write_file
from vgt_cli.project.root import SETTINGS_FILE
from vgt_cli.sheets.discover import is_sheet_file
from vgt_cli.sheets.template import starter_workbook

STARTER_SHEET = "modules/main/events.xlsx"

_GENERATED = ("/.vgt/", "/.vgt-removed/", "/build/", "/dist/", "/modules/*/events.json", ".vgt-tmp-*", "~$*")
_VERSION_CONTROL = {
    ".gitignore": _GENERATED,
    ".p4ignore": _GENERATED,
    ".gitattributes": (
        "**/ids.lock text eol=lf merge=union",
        "**/takes.*.lock text eol=lf merge=union",
        "**/retired.lock text eol=lf merge=union",
        "*.wav -text",
        "*.xlsx -text diff=vgt",
        "*.xlsm -text diff=vgt",
    ),
}
_SETTINGS = """\
source_locale = "en"            # the language of the Text column
voice_locales = ["en"]          # the languages that should have takes

[platforms.desktop]             # the first platform is the default
transcoder = "ffmpeg"           # ffmpeg, builtin, command or wwise
codec = "vorbis"                # vorbis, opus, pcm or flac
quality = 4
# sample_rate = 48000
# channels = 1
# loudness_lufs = -23
# peak_dbtp = -1
"""
_EXAMPLE_ROWS = (
    {
        "Event": "#greet",
        "Type": "shuffle",
        "Line": "guard/hello_01",
        "Speaker": "Guard",
        "Text": "Good morning.",
    },
    {"Line": "guard/hello_02", "Speaker": "Guard", "Text": "Move along."},
    {"Event": "# An event that starts with # is a comment. Remove the # above, or write your own below."},
)


def default_transcoder() -> str:
    return "ffmpeg" if shutil.which("ffmpeg") else "builtin"


def sample_folder() -> Path:
    """Inside the package when it is installed; in a checkout, the repository's own project."""
    package = Path(vgt_cli.__file__).parent
    return package / "sample" if (package / "sample").is_dir() else package.parent


def init_project(root: Path, transcoder: str) -> list[str]:
    """Returns the files written. In an existing project, only completes the version control files."""
    written = _version_control(root)
    if not (root / SETTINGS_FILE).exists():
        if not any(is_sheet_file(path.name) for path in root.glob("modules/*/*")):
            written += _add(root, STARTER_SHEET, starter_workbook("events", _EXAMPLE_ROWS))
        # Last, because it is what makes the folder a project.
        written += _add(root, SETTINGS_FILE, _with_transcoder(_SETTINGS, transcoder))
    return written


def show_workbooks_in_git(root: Path) -> bool:
    """Tell the repository that holds `root` how to diff a workbook. False if there is none, or no git.

    Git keeps this setting out of commits, so each clone needs it made again.
    """
    if not (git := shutil.which("git")):
        return False
    # A whole path, since git's graphical clients have a PATH of their own. -P: import nothing from the clone.
    python = shlex.quote(Path(sys.executable).as_posix())
    argv = [git, "config", "--local", "diff.vgt.textconv", f"{python} -P -m vgt_cli diff --text --"]
    return not subprocess.run(
        argv, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, check=False
    ).returncode


def copy_sample(root: Path, transcoder: str) -> list[Path]:
    """Copy the sample's settings and sheets. Returns its modules' folders, whose audio is to be imported."""
    sample = sample_folder()
    settings = (sample / SETTINGS_FILE).read_text(encoding="utf-8")
    if root.is_dir() and any(not entry.name.startswith(".") for entry in root.iterdir()):
        there = root / SETTINGS_FILE
        if not there.is_file() or not there.read_bytes().startswith(settings.splitlines()[0].encode()):
            hint = "name a new folder: `vgt demo my-demo`"
            raise InputError(
                error("folder-in-use", "this folder holds other files", hint, Place(root.as_posix()))
            )
    _add(root, SETTINGS_FILE, _with_transcoder(settings, transcoder))
    _version_control(root)
    for sheet in (*sample.glob("configs/*"), *sample.glob("modules/*/*")):
        if is_sheet_file(sheet.name):
            _add(root, sheet.relative_to(sample).as_posix(), sheet.read_bytes())
    return sorted(audio.parent for audio in sample.glob("modules/*/audio"))


def _with_transcoder(settings: str, transcoder: str) -> bytes:
    return settings.replace('transcoder = "ffmpeg" ', f'transcoder = "{transcoder}"'.ljust(22)).encode()


def _add(root: Path, path: str, content: bytes) -> list[str]:
    if (root / path).exists():
        return []
    write_file(root / path, content)
    return [path]


def _version_control(root: Path) -> list[str]:
    written = []
    for name, lines in _VERSION_CONTROL.items():
        old = (root / name).read_bytes() if (root / name).exists() else b""
        present = {line.strip() for line in old.splitlines()}
        if missing := [line.encode() for line in lines if line.encode() not in present]:
            gap = b"" if not old else b"\n" if old.endswith(b"\n") else b"\n\n"
            write_file(root / name, old + gap + b"\n".join([b"# VGT", *missing, b""]), durable=True)
            written.append(name)
    return written
