"""Many picks of one event, by the runtime's own selection, with no time passing."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from vgt_cli.core.script import ScriptEvent
from vgt_cli.pipeline.explain import Verdict, explain
from vgt_cli.runtime.context import Value, make_context
from vgt_cli.runtime.history import History
from vgt_cli.runtime.selection import Selector, SplitMix64


class Repeats(NamedTuple):
    """In plays, with the repeat itself: 2 is the same line twice running. A scene counts as a whole."""

    soonest: int
    typical: int
    """The median, over the plays at which a player might start to listen."""


class Simulation(NamedTuple):
    picks: list[str]
    """The lines heard; for a scene, those of each play in turn."""
    verdicts: list[Verdict]
    observed: list[float]
    """Percent of the picks, for each verdict."""
    repeats: Repeats | None


def simulate(scripted: ScriptEvent, context: Mapping[str, Value], seed: int, count: int) -> Simulation:
    """Chance and Cooldown are left out, as in an audition, which therefore picks the same for a seed."""
    selector, history, random = Selector(scripted.event), History(), SplitMix64(seed)
    candidates = selector.candidates(make_context(context))
    plays = []
    for _ in range(count if candidates else 0):
        options = [pick.option for pick in selector.pick(candidates, history, random)]
        heard = next((at + 1 for at, option in enumerate(options) if not option.entry.loops), len(options))
        plays.append(options[:heard])
    picked = Counter(option.number for options in plays for option in options)
    total = picked.total() or 1
    return Simulation(
        [option.entry.line for options in plays for option in options],
        explain(scripted, context),
        [100 * picked[number] / total for number in range(len(scripted.rows))],
        _repeats([tuple(option.entry.line for option in options) for options in plays]),
    )


def _repeats(plays: Sequence[Hashable]) -> Repeats | None:
    next_at: dict[Hashable, int] = {}
    first_repeat, waits = len(plays), []
    for start in reversed(range(len(plays))):
        first_repeat = min(first_repeat, next_at.get(plays[start], first_repeat))
        next_at[plays[start]] = start
        if first_repeat < len(plays):
            waits.append(first_repeat - start + 1)
    return Repeats(min(waits), median_low(waits)) if waits else None
