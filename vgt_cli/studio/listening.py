"""Plays an event or one line through the runtime, for the page to sound and to draw."""

import base64
import io
from contextlib import closing
from pathlib import Path
from weakref import ref

import numpy as np

from vgt_cli.bank import Voice
from vgt_cli.bank.container import BankError
from vgt_cli.core.diagnostics import InputError, error
from vgt_cli.core.locales import parse_locale
from vgt_cli.core.names import name_key
from vgt_cli.core.progress import Progress
from vgt_cli.core.takes import MOUTH_RATE_HZ
from vgt_cli.pipeline.audition import RATE, Audition, Listening
from vgt_cli.pipeline.render import write_wav
from vgt_cli.pipeline.stage import Stage, prepare
from vgt_cli.pipeline.workspace import writing
from vgt_cli.project.paths import Project
from vgt_cli.runtime.director import Director
from vgt_cli.runtime.engine import DEFAULT_RANGE
from vgt_cli.runtime.space import Listener
from vgt_cli.runtime.stream import Samples, Source, Stream, StreamError
from vgt_cli.studio.activity import Json
from vgt_cli.studio.asked import Asked, bad_request
from vgt_cli.studio.mirror import Snapshot, module_stamp
from vgt_cli.studio.sheet_view import SheetView

_LONGEST_FRAMES = 180 * RATE


def gains(asked: Asked) -> Json:
    """The page applies these as the emitter is dragged, so the sound follows with no new mix."""
    position = asked.number("x") * DEFAULT_RANGE, asked.number("y") * DEFAULT_RANGE
    return {"gains": Listener().gains(position, DEFAULT_RANGE), "range": DEFAULT_RANGE}


class Booth:
    """Remembers which modules are built, so that a play takes the write lock only after a change."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._ready: dict[tuple[str, str | None], tuple[ref[SheetView], Stage]] = {}

    def listen(self, snapshot: Snapshot, asked: Asked, progress: Progress) -> Json:
        """The key `wav` holds bytes."""
        module, event = name_key(asked.text("module")), asked.text("event")
        platform = None if asked.flag("source") else asked.text("platform")
        built_for, stage = self._ready.get((module, platform), (None, None))
        loaded = snapshot.modules.get(module)
        scripted = loaded and loaded.current.module.script.events.get(name_key(event))
        # By identity, not stamp: an edit may have been built and then undone.
        is_same = built_for and loaded and built_for() is loaded.current and not loaded.kept
        if is_same and stage and scripted and not snapshot.fault:
            try:
                return _heard(stage._replace(scripted=scripted), asked, platform)
            except (OSError, BankError, KeyError, InputError):
                pass  # A command may have changed the build; a fault that is real comes again below.
        progress("Getting ready to play", 0, 0)
        project = Project.open(self._root)
        with writing(project, progress=progress) as workspace:
            target = None if platform is None else project.settings.platform(platform)
            stage = prepare(workspace, asked.text("module"), event, target)
            if loaded and loaded.stamp == module_stamp(workspace, stage.module):
                self._ready[module, platform] = ref(loaded.current), stage
        return _heard(stage, asked, platform)


def _heard(stage: Stage, asked: Asked, platform: str | None) -> Json:
    voice, text = (parse_locale(asked.optional(name, str) or "") for name in ("voice", "text"))
    if (number := asked.optional("number", int)) is None:
        blocks, heard = _event(stage, asked, voice, text)
    else:
        blocks, heard = _line(stage, number, asked.text("line"), voice, text)
    write_wav(blocks, wav := io.BytesIO())
    stand_in = stage.uses_sources and platform is not None
    return heard | {"wav": wav.getvalue(), "stand_in": stand_in, "mouth_rate": MOUTH_RATE_HZ}


def _event(stage: Stage, asked: Asked, voice: str | None, text: str | None) -> tuple[list[Samples], Json]:
    try:
        history = base64.b64decode(asked.optional("history", str) or "", validate=True)
    except ValueError:
        raise bad_request("`history` is not base64") from None
    try:
        audition = Audition(
            stage, Listening(asked.count("seed"), asked.context(), voice, text, history=history)
        )
    except InputError:
        return [], {"lines": [], "no_match": True}
    blocks = []
    with closing(audition.blocks()) as mixed:
        for block in mixed:
            blocks.append(block.samples)
            if audition.frames >= _LONGEST_FRAMES:
                break
    lines = [
        {
            "number": each.number,
            "line": each.entry.line,
            "speaker": each.entry.speaker,
            "start": each.start,
            "end": min(each.end, audition.frames / RATE),
            "text": each.text,
            "text_locale": each.text_locale,
            "voice_locale": each.voice_locale,
            "markers": each.markers,
            **_face(each.take),
        }
        for each in audition.lines
    ]
    is_cut = audition.frames >= _LONGEST_FRAMES or bool(audition.diagnostics)
    return blocks, {"lines": lines, "history": base64.b64encode(audition.history).decode(), "cut": is_cut}


def _line(
    stage: Stage, number: int, name: str, voice: str | None, text: str | None
) -> tuple[list[Samples], Json]:
    """One take as it was built, whatever the filters say."""
    entry = next((each for each in stage.scripted.event.entries if each.line == name), None)
    if entry is None:
        raise InputError(error("unknown-line", f"this event no longer has `{name}`", "choose another row"))
    with closing(Director(stage.folder, voice, text)) as director:
        module = director.load(stage.module)
        recording, subtitle = module.recording(name), module.subtitle(name)
    if recording is None:
        return [], {"lines": [], "no_take": True}
    take = recording.take
    try:
        source = Source(str(stage.folder / recording.file), take.frames, take.rate, 0, 1)
        with closing(Stream(source, RATE, 0)) as stream:
            samples = stream.read(_LONGEST_FRAMES).T
    except StreamError as fault:
        raise InputError(
            error("cannot-play", f"`{name}` could not be played: {fault}", "build again")
        ) from None
    line = {
        "number": number,
        "line": name,
        "speaker": entry.speaker,
        "start": 0,
        "end": len(samples) / RATE,
        "text": subtitle.text if subtitle else "",
        "text_locale": subtitle and subtitle.locale,
        "voice_locale": recording.locale,
        "markers": [(marker.frame / take.rate, marker.label) for marker in take.markers],
        **_face(take),
    }
    stereo = np.broadcast_to(samples, (len(samples), 2))
    return [stereo], {"lines": [line], "cut": len(samples) >= _LONGEST_FRAMES}


def _face(take: Voice | None) -> Json:
    if take is None:
        return {"mouth": [], "shapes": [], "take_seconds": 0}
    shapes = [(each.frame / take.rate, each.shape) for each in take.shapes]
    return {"mouth": list(take.mouth), "shapes": shapes, "take_seconds": take.frames / take.rate}
