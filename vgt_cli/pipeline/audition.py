"""Plays an event through the real runtime, and keeps a timeline of what was heard."""

import math
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vgt_cli.bank import Entry, Voice
from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, error, warning
from vgt_cli.pipeline.explain import explain
from vgt_cli.pipeline.stage import Stage
from vgt_cli.runtime import Engine, Playing
from vgt_cli.runtime.context import Value
from vgt_cli.runtime.engine import DEFAULT_RANGE
from vgt_cli.runtime.plays import SECOND_US, Decision, Line, Point, frames_in

if TYPE_CHECKING:
    from vgt_cli.runtime.stream import Samples

RATE = 48000
_ENDLESS_SECONDS = 10
_LONGEST_SECONDS = limits.TAKE_SECONDS + 1
_BLOCK_FRAMES = 1024
_GAP_FRAMES = RATE // 2
_FADE_FRAMES = RATE // 100
_MOST_ROWS_NAMED = 5


@dataclass(frozen=True)
class Listening:
    """How an event is to be heard. The listener is at (0, 0), facing +y."""

    seed: int
    context: Mapping[str, Value] = field(default_factory=dict)
    voice: str | None = None
    text: str | None = None
    position: Point | None = None
    repeat: int = 1
    seconds: float | None = None
    """The longest that a play may last. None: to its end, with an endless line cut after a while."""
    history: bytes | None = None
    """An earlier audition's, to go on with its sequence or shuffle. It takes the seed's place."""


class Cue(NamedTuple):
    time: float
    label: str


@dataclass
class Spoken:
    """A line that was heard. Times are seconds of the output."""

    number: int
    """Its entry's place in the event, which is also that of its row and its verdict."""
    entry: Entry
    start: float
    end: float
    text: str
    text_locale: str | None
    voice_locale: str | None
    """None, like `file` and `take`, for a line with no take."""
    file: Path | None
    take: Voice | None
    """With its mouth curve and shapes, which run from `start`, and again for each loop."""
    markers: list[Cue] = field(default_factory=list)


class Block(NamedTuple):
    samples: "Samples"
    passed: list[Spoken | Cue]
    """The lines that start in it, and its markers."""


class _WatchedEngine(Engine):
    """Ignores Chance and Cooldown, and keeps the decisions, which tell more than notices do."""

    def __init__(self, stage: Stage, listening: Listening) -> None:
        super().__init__(
            stage.folder, voice=listening.voice, text=listening.text, seed=listening.seed, rate=RATE
        )
        self._director.is_auditioning = True
        self.decisions: list[Decision] = []

    def _announce(self, decisions: Sequence[Decision]) -> None:
        self.decisions += decisions
        super()._announce(decisions)


def _cut(start_frame: int, seconds: float) -> int:
    """Where to stop, so that the fade is over after that long."""
    return start_frame + round(seconds * RATE) - _FADE_FRAMES


class Audition:
    """Run `blocks` or `samples` once; the attributes fill in as it goes. Raises InputError if no row fits."""

    def __init__(self, stage: Stage, listening: Listening) -> None:
        self.verdicts = explain(stage.scripted, listening.context)
        self.lines: list[Spoken] = []
        self.frames = 0
        self.diagnostics: list[Diagnostic] = []
        self.history = b""
        self._stage, self._listening = stage, listening
        self._spoken: dict[Line, Spoken] = {}
        self._cut_at = self._ended_at = 0
        if all(verdict.why_not for verdict in self.verdicts):
            raise InputError(*self._no_match())
        if listening.position and math.hypot(*listening.position) >= DEFAULT_RANGE:
            hint = f"a voice fades to nothing at a distance of {DEFAULT_RANGE:g}"
            self.diagnostics.append(warning("out-of-range", "the voice is too far away to be heard", hint))

    def samples(self) -> "Samples":
        """Stereo float32 at `RATE`."""
        import numpy as np

        return np.concatenate([block.samples for block in self.blocks()])

    def blocks(self) -> Generator[Block, None, None]:
        stage, listening = self._stage, self._listening
        with _WatchedEngine(stage, listening) as engine:
            engine.load(stage.module)
            if listening.history:
                engine.restore_history(listening.history)
            for done in range(listening.repeat):
                if done:
                    yield self._mix(engine, _GAP_FRAMES)
                playing = engine.play(
                    stage.module,
                    stage.scripted.event.name,
                    position=listening.position,
                    context=listening.context,
                )
                yield from self._follow(engine, playing, is_last=done + 1 == listening.repeat)
            self.history = engine.save_history()

    def _follow(
        self, engine: _WatchedEngine, playing: Playing, *, is_last: bool
    ) -> Generator[Block, None, None]:
        self._spoken.clear()
        self._cut_at = _cut(self.frames, self._listening.seconds or _LONGEST_SECONDS)
        while engine.is_playing(playing) and self.frames < self._cut_at:
            block = self._mix(engine, min(_BLOCK_FRAMES, self._cut_at - self.frames))
            if is_last and not engine.is_playing(playing):
                kept = len(block.samples) - (self.frames - self._ended_at)
                block, self.frames = block._replace(samples=block.samples[:kept]), self._ended_at
            yield block
        if engine.is_playing(playing):
            engine.stop(playing)
            yield self._mix(engine, _FADE_FRAMES)
            if is_last and not self._listening.seconds:
                message = f"`{playing.event}` was still playing, and was stopped"
                self.diagnostics.append(warning("cut-short", message, "choose how long with --seconds"))
        elif playing.reason:
            message = f"`{playing.event}` could not be played: {playing.reason}"
            place = Place(self._stage.folder.as_posix())
            raise InputError(error("cannot-play", message, "delete this folder, then try again", place))

    def _mix(self, engine: _WatchedEngine, frames: int) -> Block:
        block = Block(engine.mix(frames), [])
        self.frames += frames
        for decision in engine.decisions:
            frame = frames_in(decision.time_us, RATE)
            if decision.line and decision.kind == "start":
                block.passed.append(self._start(decision.line, frame))
            elif decision.line and decision.marker:
                block.passed.append(cue := Cue(frame / RATE, decision.marker.label))
                self._spoken[decision.line].markers.append(cue)
            elif decision.kind in ("end", "stopped"):
                self._ended_at = frame
                for spoken in self._spoken.values():
                    spoken.end = min(spoken.end, frame / RATE)
        engine.decisions.clear()
        return block

    def _start(self, line: Line, frame: int) -> Spoken:
        if line.duration_us is None and not self._listening.seconds:
            seconds = max(_ENDLESS_SECONDS, line.take.frames / line.take.rate)
            self._cut_at = min(self._cut_at, _cut(frame, seconds))
        end = self._cut_at if line.duration_us is None else frame + line.duration_us * RATE / SECOND_US
        recording = line.recording
        self._spoken[line] = spoken = Spoken(
            *(line.number, line.entry, frame / RATE, end / RATE),
            *(line.text, line.subtitle.locale if line.subtitle else None),
            voice_locale=recording.locale if recording else None,
            file=self._stage.folder / recording.file if recording else None,
            take=recording.take if recording else None,
        )
        self.lines.append(spoken)
        return spoken

    def _no_match(self) -> list[Diagnostic]:
        hint = "give the game's context with --set FIELD=VALUE; `vgt simulate` explains every row"
        return [
            error(
                "no-match",
                f"nothing can play; not `{each.entry.line}`: {each.why_not}",
                hint,
                each.blamed or each.place,
            )
            for each in self.verdicts[:_MOST_ROWS_NAMED]
        ]
