"""The next step of every play, so that advancing costs nothing for those with none due."""

import heapq

from vgt_cli.runtime.plays import Step


class Agenda:
    def __init__(self) -> None:
        self._steps: dict[int, tuple[int, Step]] = {}
        # Times and play numbers. A pair that `_steps` no longer agrees with is skipped.
        self._heap: list[tuple[int, int]] = []

    def put(self, play: int, time_us: int, step: Step) -> None:
        self._steps[play] = time_us, step
        heapq.heappush(self._heap, (time_us, play))
        if len(self._heap) > 2 * len(self._steps) + 64:
            self._heap = sorted((due_us, number) for number, (due_us, _) in self._steps.items())

    def drop(self, play: int) -> None:
        self._steps.pop(play, None)

    def take(self, until_us: int) -> tuple[int, int, Step] | None:
        """The earliest step that is due by then, after its time and its play's number."""
        while self._heap and self._heap[0][0] <= until_us:
            time_us, play = heapq.heappop(self._heap)
            if play in self._steps and self._steps[play][0] == time_us:
                return time_us, play, self._steps.pop(play)[1]
        return None
