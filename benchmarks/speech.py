"""How well proofing hears, on an imported project with two voice locales or more.

    python -m benchmarks.speech PROJECT --scores DIR [--model base] [--half test] [--modules 16] [--cpu 20]

Thresholds are tuned on `--half tune`, and reported on the other half of the modules. Each fault is made by
giving a real take another line's claim, or by cutting it. Languages and missing words are tried on every
third take. It uses one core.
"""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.speech_takes import Game, Sampled, StoredHearing, common_options
from vgt_cli.core.spoken import spoken_form
from vgt_cli.pipeline.proofing.claims import spoken_texts
from vgt_cli.project.proofs import DOUBTFUL, RIGHT, WRONG, Judgement
from vgt_cli.speech.calibration import calibration_for
from vgt_cli.speech.clips import RATE_HZ, Clip, read_clip
from vgt_cli.speech.engine import LONGEST_CLIP_S, load_engine
from vgt_cli.speech.models import Model, prepare_model
from vgt_cli.speech.texts import Candidates
from vgt_cli.speech.verdicts import Claim, judge

_COSTLY_EVERY = 3
_NO_LINES = Candidates({})
_KEPT_SHARE = 0.75


class Outcome(NamedTuple):
    row: str
    happened: bool


class Trials:
    def __init__(self, game: Game, models: Sequence[Model], store: Path) -> None:
        """Each model after the first gives a second opinion on what is still in doubt."""
        self._game, self._models, self._store = game, models, store

    def hear(self, sampled: Sampled, share: float = 1) -> Callable[[Claim, Candidates], Judgement]:
        """`share` keeps only that much of the take's speech."""
        clip = read_clip(self._game.path(sampled.take))
        clip = clip if share == 1 else _cut(clip, share)
        hearings = {model: StoredHearing(self._store, model, clip) for model in self._models}

        def judged(claim: Claim, lines: Candidates) -> Judgement:
            for model, heard in hearings.items():
                judgement = judge(heard, claim, lines, calibration_for(model.width))
                if judgement.verdict != DOUBTFUL:
                    break
            return judgement

        return judged

    def run(self, sampled: Sampled, *, with_costly: bool) -> Iterator[Outcome]:
        module, line, take = sampled
        judged = self.hear(sampled)
        claim = self._game.claim(module, line, take.locale)
        assert claim
        texts = spoken_texts(module, take.locale)
        lines = Candidates(texts)
        own_names = {name for name, text in texts.items() if spoken_form(text) == spoken_form(claim.text)}

        verdict = judged(claim, lines).verdict
        yield Outcome("Untouched: wrong", verdict == WRONG)
        yield Outcome("Untouched: doubtful", verdict == DOUBTFUL)

        if other := self._nearest_in_length(sampled, own_names):
            swapped = judged(other, lines)
            yield Outcome("Swapped: caught", swapped.verdict == WRONG)
            yield Outcome(
                "Swapped: caught and named", swapped.verdict == WRONG and swapped.instead in own_names
            )
            yield Outcome("Swapped: named another line", swapped.instead not in {None, *own_names})
            yield Outcome("Swapped: passed as right", swapped.verdict == RIGHT)
            # With no rivals at all, since they could only help to catch it.
            outside = judged(other, _NO_LINES).verdict
            yield Outcome("Outside words: caught", outside == WRONG)
            yield Outcome("Outside words: passed as right", outside == RIGHT)

        if not with_costly:
            return
        for locale in self._game.texts:
            dubbed = self._game.claim(module, line, locale)
            if dubbed and spoken_form(dubbed.text) != spoken_form(claim.text):
                misfiled = judged(dubbed, _NO_LINES)
                yield Outcome("Wrong language: caught", misfiled.verdict == WRONG)
                yield Outcome("Wrong language: caught and named", misfiled.spoken_in == take.locale)

        if verdict == RIGHT:
            longer = claim._replace(text=_with_a_word_more(claim.text, list(texts.values())))
            yield Outcome("A missing word: not right", judged(longer, _NO_LINES).verdict != RIGHT)
            short = self.hear(sampled, _KEPT_SHARE)(claim, _NO_LINES)
            yield Outcome("The last quarter cut off: not right", short.verdict != RIGHT)

    def _nearest_in_length(self, sampled: Sampled, own_names: set[str]) -> Claim | None:
        module, _, own = sampled
        assert own.facts
        by_distance = [
            (abs(take.facts.seconds - own.facts.seconds), claim)
            for line, take in module.numbered_takes()
            if take.locale == own.locale and take.facts
            if (claim := self._game.claim(module, line, own.locale)) and claim.line not in own_names
        ]
        return min(by_distance)[1] if by_distance else None


def _cut(clip: Clip, share: float) -> Clip:
    loud = np.flatnonzero(np.abs(clip) >= 0.1 * np.abs(clip).max())
    return clip[: int(loud[0] + share * (loud[-1] - loud[0]))]


def _with_a_word_more(text: str, texts: list[str]) -> str:
    """The take then lacks a word of its line."""
    chance = random.Random(text)
    words = text.split()
    spare = [word for each in texts for word in each.split() if word.isalpha() and len(word) > 3]
    words.insert(chance.randrange(len(words)), chance.choice(spare or words))
    return " ".join(words)


def tally(trials: Trials, sample: list[Sampled]) -> dict[str, dict[str, list[bool]]]:
    """By row, then locale."""
    rows: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for number, sampled in enumerate(sample):
        for outcome in trials.run(sampled, with_costly=number % _COSTLY_EVERY == 0):
            rows[outcome.row][sampled.take.locale].append(outcome.happened)
    return rows


def report_cpu(game: Game, model: Model, sample: list[Sampled]) -> None:
    """The three take turns on each take, so that a busy moment costs them alike."""
    engine, limits = load_engine(model), calibration_for(model.width)
    spent: dict[str, float] = defaultdict(float)
    audio_s = 0.0
    for module, line, take in sample:
        clip, claim = read_clip(game.path(take)), game.claim(module, line, take.locale)
        if claim is None or len(clip) > LONGEST_CLIP_S * RATE_HZ:
            continue
        audio_s += len(clip) / RATE_HZ
        lines = Candidates(spoken_texts(module, take.locale))
        for work, window_s in (("Proofing", None), ("The same on 30 s windows", LONGEST_CLIP_S)):
            engine.on_silence.cache_clear()
            start = time.process_time()
            judge(engine.hear(clip, window_s), claim, lines, limits)
            spent[work] += time.process_time() - start
        start = time.process_time()
        engine.hear(clip, LONGEST_CLIP_S).transcribe(claim.language)
        spent["Only a transcript, on 30 s windows"] += time.process_time() - start
    for work, seconds in spent.items():
        print(f"{work}: {seconds / audio_s:.2f} s of CPU a second; {seconds / spent['Proofing']:.2f} times")


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--cpu", type=int, default=0, metavar="TAKES", help="time this many takes too")
    parser.add_argument("--second", metavar="MODEL", help="it hears again what the first leaves in doubt")
    options = parser.parse_args()
    game, model = Game(options.project), prepare_model(options.model)
    second = [prepare_model(options.second)] if options.second else []
    trials = Trials(game, [model, *second], options.scores)
    stretches = game.stretches(options)
    sample = [each for stretch in stretches for each in stretch.takes]
    rows = tally(trials, sample)
    for row, by_locale in sorted(rows.items()):
        results = [each for results in by_locale.values() for each in results]
        shares = ", ".join(f"{locale} {sum(each)}/{len(each)}" for locale, each in sorted(by_locale.items()))
        print(f"{row}: {sum(results)} of {len(results)}, {sum(results) / len(results):.1%} ({shares})")
    report_cpu(game, model, random.Random(options.seed).sample(sample, options.cpu))


if __name__ == "__main__":
    main()
