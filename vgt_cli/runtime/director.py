"""Decides what plays and when, and touches no audio. docs/director.md is the specification.

`vgt.h` is its twin: a change of behaviour here needs the same change there. It takes no lock.
"""

import os
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from vgt_cli.bank import BankError
from vgt_cli.bank.catalog import Catalog
from vgt_cli.core.names import bank_key
from vgt_cli.core.takes import Marker
from vgt_cli.runtime.agenda import Agenda
from vgt_cli.runtime.context import Value, context_value
from vgt_cli.runtime.history import NO_EMITTER, History, HistoryKey, pack_history, unpack_history
from vgt_cli.runtime.module import Module
from vgt_cli.runtime.plays import Decision, Line, Play, Request, Step
from vgt_cli.runtime.selection import HUNDRED_PERCENT, Group, SplitMix64

Track = tuple[int, int]


class _Admission(NamedTuple):
    candidates: Sequence[Group]
    waits: bool = False
    holder: Play | None = None
    victim: Play | None = None


class Director:
    def __init__(
        self, folder: str | os.PathLike[str], voice: str | None = None, text: str | None = None, seed: int = 0
    ) -> None:
        self.catalog = Catalog(folder)
        self._changed_ns = self.catalog.folder.stat().st_mtime_ns
        self.voice, self.text = voice, text
        self.now_us = 0
        self.plays: dict[int, Play] = {}
        """The live ones, in order of number."""
        self.is_auditioning = False
        """Ignore Chance and Cooldown, for a designer who has asked to hear the event."""
        self._random = SplitMix64(seed)
        self._modules: dict[bytes, Module] = {}
        self._contexts: dict[int | None, dict[bytes, bytes | float]] = {}
        self._histories: defaultdict[int, dict[HistoryKey, History]] = defaultdict(dict)
        self._begun: dict[Module, dict[int, Play]] = {}
        self._holders: dict[Track, Play] = {}
        self._queues: dict[Track, list[Play]] = {}
        self._freed: set[Track] = set()
        self._spots: set[object] = set()
        self._voices: dict[int, tuple[Play, Line]] = {}
        self._agenda = Agenda()
        self._decisions: list[Decision] = []
        self._play_count = self._voice_count = 0

    def take_decisions(self) -> list[Decision]:
        decisions, self._decisions = self._decisions, []
        return decisions

    def load(self, name: str) -> Module:
        if module := self._modules.get(bank_key(name)):
            return module
        # A pack may have been installed, or the folder rebuilt, since the indexes were read.
        changed_ns = self.catalog.folder.stat().st_mtime_ns
        if changed_ns != self._changed_ns or not self.catalog.module(name):
            self.catalog, self._changed_ns = Catalog(self.catalog.folder), changed_ns
        if not (found := self.catalog.module(name)):
            raise KeyError(f"no installed pack has the module `{name}`")
        module = Module(self.catalog.folder, *found, self.voice, self.text)
        self._modules[module.key], self._begun[module] = module, {}
        return module

    def unload(self, name: str) -> None:
        if module := self._modules.pop(bank_key(name), None):
            self._stop_each((play for play in self.plays.values() if play.module is module), "unloaded")
            del self._begun[module]
            module.close()

    def close(self) -> None:
        self.stop(None, "unloaded")
        for module in list(self._modules.values()):
            self.unload(module.name)

    def set_language(self, voice: str | None, text: str | None) -> None:
        """If a bank cannot be opened, nothing changes."""
        with ExitStack() as undo:
            opened = {}
            for module in self._modules.values():
                opened[module] = module.open_languages(voice, text)
                undo.push(opened[module].files)
            undo.pop_all()
        for module, languages in opened.items():
            module.use_languages(languages)
        self.voice, self.text = voice, text

    def set_context(self, emitter: int | None, field: str, value: Value | None) -> None:
        if value is None:
            self._contexts.get(emitter, {}).pop(bank_key(field), None)
        else:
            self._contexts.setdefault(emitter, {})[bank_key(field)] = context_value(value)

    def play(self, module_name: str, event: str, request: Request) -> Play | str:
        """The play, or the reason for refusing it."""
        if not (module := self._modules.get(bank_key(module_name))):
            return "not-loaded"
        try:
            play = Play(module, module.selector(event), request, self.now_us)
        except KeyError:
            return "unknown-event"
        except BankError:
            return "bad-bank"
        admission = self._admit(play)
        if isinstance(admission, str):
            return admission
        chance = HUNDRED_PERCENT if self.is_auditioning else play.selector.chance
        if chance < HUNDRED_PERCENT and self._random.below(HUNDRED_PERCENT) >= chance:
            return "chance"

        play.number = self._play_count = self._play_count + 1
        self.plays[play.number] = play
        if admission.waits and play.track:
            self._queues.setdefault(play.track, []).append(play)
            self._schedule(play)
        else:
            self._begin(play, admission)
        self.advance(0)
        return play

    def advance(self, time_us: int) -> None:
        until_us = self.now_us + time_us
        self._serve_queues()
        while due := self._agenda.take(until_us):
            self.now_us, number, step = due
            self._take_step(self.plays[number], step)
            self._serve_queues()
        self.now_us = until_us

    def stop(self, number: int | None, reason: str = "stopped") -> None:
        """As for `pause` and `resume`, None means every play."""
        self._stop_each(self._chosen(number), reason)

    def pause(self, number: int | None) -> None:
        for play in self._chosen(number):
            if play.paused_at_us is None:
                play.paused_at_us = self.now_us
                self._agenda.drop(play.number)
                self._tell_voices("voice-pause", play)

    def resume(self, number: int | None) -> None:
        for play in self._chosen(number):
            if play.paused_at_us is not None:
                play.origin_us += self.now_us - play.paused_at_us
                play.paused_at_us = None
                self._schedule(play)
                self._tell_voices("voice-resume", play)
        self.advance(0)

    def release(self, emitter: int) -> None:
        self._contexts.pop(emitter, None)
        self._histories.pop(emitter, None)
        users = (
            play
            for play in self.plays.values()
            if play.request.emitter == emitter or emitter in play.request.cast.values()
        )
        self._stop_each(users, "released")

    def voice_ended(self, voice: int) -> None:
        if voice in self._voices:
            play, line = self._voices.pop(voice)
            play.sounding.remove(line)
            play.time_next_pick(play.clock(self.now_us))
            self._schedule(play)
            self.advance(0)

    def voice_failed(self, voice: int) -> None:
        if voice in self._voices:
            self.stop(self._voices[voice][0].number, "voice-failed")

    def save_history(self) -> bytes:
        histories = {key: history for owned in self._histories.values() for key, history in owned.items()}
        return pack_history(histories, self._random.state, self.now_us)

    def restore_history(self, saved: bytes) -> None:
        histories, self._random.state = unpack_history(saved, self.now_us)
        self._histories.clear()
        for key, history in histories.items():
            self._histories[key.emitter][key] = history

    def _chosen(self, number: int | None) -> list[Play]:
        if number is None:
            return list(self.plays.values())
        return [self.plays[number]] if number in self.plays else []

    def _history(self, play: Play) -> tuple[HistoryKey, History]:
        emitter = play.request.emitter
        if emitter is None or play.selector.event.scope != "emitter":
            emitter = NO_EMITTER
        key = HistoryKey(play.module.key, play.selector.key, emitter)
        return key, self._histories.get(emitter, {}).get(key) or History()

    def _admit(self, play: Play) -> _Admission | str:
        """What it would take for the play to go ahead, or why it cannot. Changes nothing."""
        if self.now_us < self._history(play)[1].ready_us and not self.is_auditioning:
            return "cooldown"
        shared = (self._contexts.get(owner, {}) for owner in (play.request.emitter, None))
        candidates = play.selector.candidates(ChainMap(dict(play.request.context), *shared))
        if not candidates:
            return "no-match"
        if play.spot in self._spots:
            return "duplicate"
        holder = self._holders.get(play.track) if play.track else None
        if holder and play.selector.event.busy == "queue":
            return _Admission(candidates, waits=True)
        if holder and (play.selector.event.busy == "drop" or holder.priority > play.priority):
            return "busy"
        begun = self._begun[play.module]
        if len(begun) - bool(holder and holder.number in begun) < play.module.bank.max_instances:
            return _Admission(candidates, holder=holder)
        others = (other for other in begun.values() if other is not holder)
        victim = min(others, key=lambda other: (other.priority, other.number), default=None)
        if not victim or victim.priority > play.priority:
            return "instance-limit"
        return _Admission(candidates, holder=holder, victim=victim)

    def _begin(self, play: Play, admission: _Admission) -> None:
        if admission.holder:
            self._finish(admission.holder, "interrupted")
        if admission.victim:
            self._finish(admission.victim, "evicted")
        self._leave_queue(play)
        self._begun[play.module][play.number] = play
        if play.track:
            self._holders[play.track] = play
        if play.spot:
            self._spots.add(play.spot)

        key, history = self._history(play)
        history.ready_us = self.now_us + play.selector.cooldown_us
        play.picks.extend(play.selector.pick(admission.candidates, history, self._random))
        if not history.is_blank(self.now_us):
            self._histories[key.emitter][key] = history
        delay_us = 0 if play.request.start_percent else max(0, play.picks[0].delay_us)
        play.next_start_us = play.clock(self.now_us) + delay_us
        self._schedule(play)

    def _leave_queue(self, play: Play) -> None:
        play.is_waiting = False
        if play.track and play in (queue := self._queues.get(play.track, [])):
            queue.remove(play)
            if not queue:
                del self._queues[play.track]

    def _serve_queues(self) -> None:
        while self._freed:
            self._freed = {track for track in self._freed if track in self._queues}
            self._freed = {track for track in self._freed if track not in self._holders}
            waiting = (play for track in self._freed for play in self._queues[track])
            if play := min(waiting, key=lambda play: (-play.priority, play.number), default=None):
                admission = self._admit(play)
                if isinstance(admission, str):
                    self._finish(play, admission)
                else:
                    self._begin(play, admission)

    def _schedule(self, play: Play) -> None:
        step = play.next_step(play.clock(self.now_us)) if play.paused_at_us is None else None
        if step:
            self._agenda.put(play.number, max(self.now_us, play.origin_us + step.time_us), step)
        else:
            self._agenda.drop(play.number)

    def _take_step(self, play: Play, step: Step) -> None:
        if step.line and step.action == "marker":
            self._tell("marker", play, step.line, marker=step.line.pass_marker())
        elif step.line:
            play.sounding.remove(step.line)
            if self._voices.pop(step.line.voice, None):
                self._tell("voice-done", play, step.line)
        elif step.action == "start-line":
            self._start_line(play)
        else:
            self._finish(play, "expired" if step.action == "expire" else "")
        if play.number in self.plays:
            self._schedule(play)

    def _start_line(self, play: Play) -> None:
        option, request = play.picks.popleft().option, play.request
        try:
            line = Line(
                option,
                play.module.subtitle(option.entry.line),
                play.module.recording(option.entry.line),
                emitter=request.cast.get(bank_key(option.entry.speaker), request.emitter),
                start_us=play.clock(self.now_us),
                start_percent=0 if play.last_line else request.start_percent,
            )
        except BankError:
            self._finish(play, "bad-bank")
            return
        play.sounding.append(line)
        play.last_line = line
        play.time_next_pick(line.start_us)
        if line.recording:
            line.voice = self._voice_count = self._voice_count + 1
            self._voices[line.voice] = play, line
            self._tell("voice-start", play, line)
        self._tell("start", play, line)
        if line.subtitle:
            self._tell("subtitle", play, line)

    def _stop_each(self, plays: Iterable[Play], reason: str) -> None:
        for play in list(plays):
            self._finish(play, reason)
        self.advance(0)

    def _finish(self, play: Play, reason: str) -> None:
        """With no reason, the play has run to its end."""
        self._tell_voices("voice-stop", play)
        for line in play.sounding:
            self._voices.pop(line.voice, None)
        play.sounding.clear()
        del self.plays[play.number]
        self._agenda.drop(play.number)
        if play.is_waiting:
            self._leave_queue(play)
        else:
            del self._begun[play.module][play.number]
            self._spots.discard(play.spot)
            if play.track:
                del self._holders[play.track]
                self._freed.add(play.track)
        self._tell("stopped" if reason else "end", play, play.last_line, reason)

    def _tell_voices(self, kind: str, play: Play) -> None:
        for line in play.sounding:
            if line.voice:
                self._tell(kind, play, line)

    def _tell(
        self, kind: str, play: Play, line: Line | None, reason: str = "", marker: Marker | None = None
    ) -> None:
        self._decisions.append(Decision(self.now_us, kind, play, line, reason, marker))
