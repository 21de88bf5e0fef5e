"""The takes of the speech benchmark, and a store of raw scores, so that tuning needs no second listening."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import cycle, product
from pathlib import Path
from typing import Any, NamedTuple

from vgt_cli.core.digests import digest
from vgt_cli.core.disk.files import write_file
from vgt_cli.core.spoken import spoken_form
from vgt_cli.pipeline.opening import open_project
from vgt_cli.pipeline.proofing.claims import claim_for, spoken_texts
from vgt_cli.pipeline.proofing.listener import match_for
from vgt_cli.pipeline.proofing.placing import Listen
from vgt_cli.sources.module.model import Line, Module, Take
from vgt_cli.sources.workspace import reading
from vgt_cli.speech.calibration import calibration_for
from vgt_cli.speech.clips import RATE_HZ, Clip
from vgt_cli.speech.engine import load_engine
from vgt_cli.speech.long_clips import hear_whole
from vgt_cli.speech.models import Model
from vgt_cli.speech.scores import Heard, Score
from vgt_cli.speech.verdicts import Claim

_STRETCH_LINES = 12


def common_options(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--scores", type=Path, required=True, help="a folder to keep the raw scores in")
    parser.add_argument("--model")
    parser.add_argument("--half", choices=("tune", "test"), default="test")
    parser.add_argument("--modules", type=int, help="only a dozen lines in a row, from each of so many")
    parser.add_argument("--locale", help="only this one, so that each can have a core")
    parser.add_argument("--seed", default="1")
    return parser


def print_shares(outcomes: Iterable[tuple[str, bool]]) -> None:
    """Each outcome is a row's name, and whether that happened."""
    happened, tried = Counter[str](), Counter[str]()
    for row, result in outcomes:
        happened[row] += result
        tried[row] += 1
    for row in sorted(tried):
        print(f"{row}: {happened[row]} of {tried[row]}, {happened[row] / tried[row]:.1%}")


class Sampled(NamedTuple):
    module: Module
    line: Line
    take: Take

    @property
    def name(self) -> str:
        return str(self.module.ref(self.line))


class Stretch(NamedTuple):
    """Takes that follow one another in a module's sheet."""

    module: Module
    locale: str
    takes: list[Sampled]


class Game:
    def __init__(self, root: Path) -> None:
        self.project = open_project(root)
        with reading(self.project, 1) as workspace:
            self.modules = list(workspace.load(measure=True))
        self.texts: dict[str, dict[str, str]] = {}
        for locale in self.project.settings.voice_locales:
            self.texts[locale] = {
                name: text for module in self.modules for name, text in spoken_texts(module, locale).items()
            }

    def claim(self, module: Module, line: Line, locale: str) -> Claim | None:
        return claim_for(module.ref(line), line, locale, self.project.settings)

    def half(self, half: str) -> list[Module]:
        """Every other module is for tuning."""
        return self.modules[0 if half == "tune" else 1 :: 2]

    def takes(self, module: Module, locale: str) -> list[Sampled]:
        """Those that have words, in the order of the sheet."""
        return [
            Sampled(module, line, take)
            for line, take in module.numbered_takes()
            if take.locale == locale and take.facts and self.claim(module, line, locale)
        ]

    def stretches(self, options: argparse.Namespace, seed_prefix: str = "") -> list[Stretch]:
        """Those that `common_options` ask for. With no `--modules`, that is every take of the half."""
        if options.modules:
            stretches = self._dozens(options.half, options.modules, seed_prefix + options.seed)
        else:
            pairs = product(self.half(options.half), self.texts)
            stretches = [Stretch(module, locale, self.takes(module, locale)) for module, locale in pairs]
        return [each for each in stretches if each.takes and options.locale in (None, each.locale)]

    def _dozens(self, half: str, count: int, seed: str) -> list[Stretch]:
        """One to a module, in each voice locale by turns. A smaller sample is the start of a larger one."""
        locales, chance = list(self.texts), random.Random(seed)
        modules = [
            module
            for module in self.half(half)
            if all(len(self.takes(module, locale)) >= _STRETCH_LINES for locale in locales)
        ]
        chance.shuffle(modules)
        stretches = []
        for module, locale in zip(modules[:count], cycle(locales)):
            takes = self.takes(module, locale)
            first = chance.randrange(len(takes) - _STRETCH_LINES + 1)
            stretches.append(Stretch(module, locale, takes[first : first + _STRETCH_LINES]))
        return stretches

    def strangers(self, half: str, module: Module, locale: str) -> list[Sampled]:
        """The same actors, saying what this module does not."""
        own = set(map(spoken_form, spoken_texts(module, locale).values()))
        texts = self.texts[locale]
        return [
            each
            for other in self.half(half)
            for each in self.takes(other, locale)
            if each.name in texts and spoken_form(texts[each.name]) not in own
        ]

    def path(self, take: Take) -> str:
        return str(self.project.root / take.file)


class StoredHearing:
    """Listens only for what the store lacks."""

    def __init__(self, store: Path, model: Model, clip: Clip, *, is_closer: bool = False) -> None:
        self.seconds = len(clip) / RATE_HZ
        self._store, self._model, self._clip, self._is_closer = store, model, clip, is_closer
        name = digest(clip.tobytes()).hex() + ("-closer" if is_closer else "")
        self._file = store / model.folder.name / f"{name}.json"
        self._known = json.loads(self._file.read_bytes()) if self._file.exists() else {}

    @cached_property
    def _heard(self) -> Heard:
        heard = hear_whole(load_engine(self._model), self._clip)
        return heard.closer() if self._is_closer else heard

    def closer(self) -> "StoredHearing":
        return StoredHearing(self._store, self._model, self._clip, is_closer=True)

    def _recall(self, key: str, listen: Callable[[], Any]) -> Any:
        if key not in self._known:
            self._known[key] = listen()
            write_file(self._file, json.dumps(self._known).encode())
        return self._known[key]

    def transcribe(self, language: str) -> str:
        return str(self._recall(f"transcript {language}", lambda: self._heard.transcribe(language)))

    def languages(self) -> dict[str, float]:
        return dict(self._recall("languages", lambda: self._heard.languages()))

    def score(self, text: str, language: str) -> Score:
        return Score._make(
            self._recall(f"score {language} {text}", lambda: self._heard.score(text, language))
        )


def stored_listening(store: Path, model: Model) -> Listen:
    """In place of a `Listener`'s `matches`."""
    limits = calibration_for(model.width)
    return lambda clips: [
        match_for(StoredHearing(store, model, read()), (language, to_beat), candidates, limits)
        for _, read, language, candidates, to_beat in clips
    ]
