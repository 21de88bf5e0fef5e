"""Gets one event ready to be heard: a fresh build that can be decoded here, and the event's rows."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, InputError, error
from vgt_cli.core.names import name_key
from vgt_cli.core.script import ScriptEvent
from vgt_cli.pipeline.build import build
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.nearest import did_you_mean
from vgt_cli.project.platform import CODEC_EXTENSIONS, Platform
from vgt_cli.runtime.director import Director

_UNTOUCHED = Platform("source", transcoder="builtin", codec="pcm", extension="wav")


class Stage(NamedTuple):
    folder: Path
    """A build that holds the module."""
    module: str
    scripted: ScriptEvent
    uses_sources: bool
    diagnostics: list[Diagnostic]
    """The build's warnings."""


def prepare(workspace: Workspace, module: str, event: str, platform: Platform | None) -> Stage:
    """Hold the write lock. With no platform, the takes are heard as they were delivered."""
    name = workspace.module_name(module)
    folder, diagnostics, uses_sources = _playable_build(workspace, name, platform)
    events = workspace.sheets.script(name)[0].events
    if not (scripted := events.get(name_key(event))):
        hint = did_you_mean(event, (each.event.name for each in events.values()))
        hint += f"{workspace.folder(name).path}/events.json lists them"
        raise InputError(error("unknown-event", f"the module `{name}` has no event `{event}`", hint))
    return Stage(folder, name, scripted, uses_sources, diagnostics)


def subtitles(stage: Stage, locale: str | None) -> list[str]:
    """For each of the event's entries, after fallback."""
    with closing(Director(stage.folder, text=locale)) as director:
        module = director.load(stage.module)
        found = (module.subtitle(entry.line) for entry in stage.scripted.event.entries)
        return [subtitle.text if subtitle else "" for subtitle in found]


def _playable_build(
    workspace: Workspace, module: str, platform: Platform | None
) -> tuple[Path, list[Diagnostic], bool]:
    if platform and platform.transcoder != "wwise":
        built = build(workspace, platform, [module])
        if platform.codec in CODEC_EXTENSIONS or _can_decode(built.folder, module):
            return built.folder, built.diagnostics, False
    # A stand-in keeps the platform's conditioning, so that levels and markers are still the game's.
    stand_in = _UNTOUCHED
    if platform:
        stand_in = replace(
            platform,
            name=f"pcm-{platform.name}",
            transcoder="builtin",
            codec="pcm",
            extension="wav",
            command=(),
        )
    built = build(workspace, stand_in, [module], folder=workspace.project.state / "audition" / stand_in.name)
    return built.folder, built.diagnostics, True


def _can_decode(folder: Path, module: str) -> bool:
    import soundfile

    files = (file for locale in folder.glob("voice/*") for file in (locale / module).glob("*"))
    try:
        if file := next(files, None):
            soundfile.SoundFile(file).close()
    except (soundfile.SoundFileError, TypeError):  # The latter for `.raw`, which has no header.
        return False
    return True
