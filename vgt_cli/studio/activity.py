"""Long work: how far it is, how it is stopped, and how the page hears of either."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vgt_cli.core.diagnostics import InputError, MachineError, error
from vgt_cli.core.progress import Progress
from vgt_cli.pipeline.faults import as_vgt_error
from vgt_cli.studio.wording import worded

Json = dict[str, Any]

_BEAT_SECONDS = 0.1
_TURN_WAIT_SECONDS = 5
_MOST_DIAGNOSTICS = 500
_RESULTS_KEPT = 8


class Pulse:
    """A number that changes whenever there is news for the page."""

    def __init__(self) -> None:
        self._numbers = itertools.count(2)
        self.value = 1

    def beat(self) -> None:
        self.value = next(self._numbers)


class Activity:
    """A `Progress`. Once cancelled, it ends the work at its next report, as Ctrl-C ends a command."""

    def __init__(self, pulse: Pulse) -> None:
        self.shown: Json | None = None
        self._pulse = pulse
        self._is_cancelled = False
        self._last_beat = 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._is_cancelled:
            raise InputError(error("interrupted", "stopped before the end", "start it again to finish it"))
        is_news = not self.shown or self.shown["stage"] != stage
        self.shown = {"stage": stage, "done": done, "total": total}
        if is_news or time.monotonic() - self._last_beat > _BEAT_SECONDS:
            self._last_beat = time.monotonic()
            self._pulse.beat()

    def cancel(self) -> None:
        self._is_cancelled = True

    def rest(self) -> None:
        if self.shown:
            self.shown = None
            self._pulse.beat()


def outcome(root: Path, work: Callable[[], Json]) -> Json:
    """What the work returns, or any fault as diagnostics. It never raises."""
    try:
        return {"ok": True, **work()}
    except Exception as failure:
        found = as_vgt_error(failure, root).diagnostics
        errors = [each for each in found if each.is_error] or found
        shown = [worded(each) for each in errors[:_MOST_DIAGNOSTICS]]
        return {"ok": False, "diagnostics": shown, "errors": len(errors)}


class Jobs:
    """One piece of work at a time: on Windows a build cannot replace a bank that an audition has open."""

    def __init__(self, root: Path, pulse: Pulse) -> None:
        self.current: Activity | None = None
        self.results: dict[int, Json | None] = {}
        """By the job's number; None while it runs."""
        self._root, self._pulse = root, pulse
        self._numbers = itertools.count(1)
        self._turn = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[Progress]:
        if not self._turn.acquire(timeout=_TURN_WAIT_SECONDS):
            raise MachineError(error("busy", "the studio is at other work", "wait for it, or stop it"))
        self.current = activity = Activity(self._pulse)
        try:
            yield activity
        finally:
            self.current = None
            activity.rest()
            self._turn.release()

    def start(self, title: str, work: Callable[[Progress], Json], after: Callable[[], None]) -> int:
        """In the background, since a browser gives up on a request after a few minutes."""
        number = next(self._numbers)
        self.results[number] = None
        if self.results.get(number - _RESULTS_KEPT):
            del self.results[number - _RESULTS_KEPT]

        def in_turn() -> Json:
            with self.turn() as progress:
                progress(title, 0, 0)
                return work(progress)

        def run() -> None:
            self.results[number] = outcome(self._root, in_turn)
            after()

        threading.Thread(target=run, daemon=True).start()
        return number

    def cancel(self) -> None:
        if activity := self.current:
            activity.cancel()

    def close(self) -> None:
        """Stop the work in hand, and let none start."""
        while not self._turn.acquire(timeout=0.1):
            self.cancel()
