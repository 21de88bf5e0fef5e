"""How well `import --listen` places files whose names mean nothing, on an imported project's takes.

    python -m benchmarks.speech_delivery PROJECT --scores DIR [--model base] [--half test] [--modules 16]

The takes are those of `benchmarks.speech`. The same files are delivered in three ways. It uses one core.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from benchmarks.speech_takes import Game, Sampled, Stretch, common_options, print_shares, stored_listening
from vgt_cli.core.spoken import spoken_form
from vgt_cli.pipeline.proofing.claims import speakers_of
from vgt_cli.pipeline.proofing.listener import Nameless
from vgt_cli.pipeline.proofing.placing import Listen, place_files
from vgt_cli.speech.clips import read_clip
from vgt_cli.speech.languages import language_for
from vgt_cli.speech.matching import Fit, Match
from vgt_cli.speech.models import prepare_model
from vgt_cli.speech.texts import Candidates

_SKIPPED_SHARE = 0.1


class File(NamedTuple):
    slot: Sampled
    """The line whose turn it was."""
    said: Sampled
    """That line; or for a stray file, one that is kept out of the script."""


def recorded(stretches: list[Stretch], texts: Mapping[str, str], seed: str) -> list[File]:
    """Of one locale. Every other skipped line has a stray file in its place, where the order could mislead.

    The strays are the takes of the other skipped lines, if no line shares their words.
    """
    chance = random.Random(f"{seed} {stretches[0].locale}")
    takes = [each for stretch in stretches for each in stretch.takes if each.name in texts]
    skipped = chance.sample(takes, round(_SKIPPED_SHARE * len(takes)))
    lines_with = Counter(map(spoken_form, texts.values()))
    slots, spare = skipped[::2], skipped[1::2]
    strays = [each for each in spare if lines_with[spoken_form(texts[each.name])] == 1]
    absent = {each.name for each in skipped}
    return [*(File(each, each) for each in takes if each.name not in absent), *map(File, slots, strays)]


def place_in_turn(
    clips: list[Nameless], texts: Mapping[str, str], speakers: Mapping[str, str], listeners: Sequence[Listen]
) -> list[str | None]:
    """As an import with each model would. The files that one has brought in are known to the next."""
    known: dict[int, Match] = {}
    for listen in listeners:
        lines = [line for line, _ in place_files(clips, texts, speakers, listen, known)]
        files_of = Counter(lines)
        known |= {
            at: Match("", Fit.SURE, (line,)) for at, line in enumerate(lines) if line and files_of[line] == 1
        }
    return lines


def outcomes(
    game: Game, files: list[File], locale: str, listeners: Sequence[Listen]
) -> Iterator[tuple[str, bool]]:
    own = game.texts[locale]
    strays = {spoken_form(own[each.said.name]) for each in files if each.said is not each.slot}
    texts = {name: text for name, text in own.items() if spoken_form(text) not in strays}
    speakers = {name: who for module in game.modules for name, who in speakers_of(module).items()}
    places = {name: at for at, name in enumerate(speakers)}
    language = language_for(locale)
    assert language

    def deliver(way: str, files: list[File], texts: Mapping[str, str]) -> Iterator[tuple[str, bool]]:
        candidates = Candidates(texts)
        paths = [game.path(each.said.take) for each in files]
        clips = [Nameless(0, partial(read_clip, path), language, candidates) for path in paths]
        placed = place_in_turn(clips, texts, {name: speakers[name] for name in texts}, listeners)
        files_of = Counter(placed)
        lines_with = Counter(map(spoken_form, texts.values()))
        for each, line in zip(files, placed, strict=True):
            if each.said is each.slot:
                # An import refuses two files for one line.
                is_placed = line == each.said.name and files_of[line] == 1
                yield f"{way}: placed", is_placed
                if lines_with[spoken_form(texts[each.said.name])] == 1:
                    yield f"{way}: placed, if no other line has its words", is_placed
                yield f"{way}: placed wrongly", line not in (None, each.said.name)
            else:
                yield f"{way}: a stray file placed", line is not None

    as_scripted = sorted(files, key=lambda each: (speakers[each.slot.name], places[each.slot.name]))
    yield from deliver("One folder, numbered as a recording script runs", as_scripted, texts)
    shuffled = random.Random(locale).sample(files, len(files))
    yield from deliver("One folder, shuffled", shuffled, texts)
    for module in sorted({each.slot.module.name for each in files}):
        yield from deliver(
            "A folder for each module, shuffled",
            [each for each in shuffled if each.slot.module.name == module],
            {name: text for name, text in texts.items() if name.startswith(f"{module}/")},
        )


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--second", metavar="MODEL", help="it hears the files that the first leaves out")
    options = parser.parse_args()
    game = Game(options.project)
    names = [options.model, *filter(None, [options.second])]
    listeners = [stored_listening(options.scores, model) for model in map(prepare_model, names)]
    stretches: dict[str, list[Stretch]] = {}
    for stretch in game.stretches(options):
        stretches.setdefault(stretch.locale, []).append(stretch)
    by_locale = {
        locale: recorded(some, game.texts[locale], options.seed) for locale, some in stretches.items()
    }
    print_shares(
        row for locale, files in by_locale.items() for row in outcomes(game, files, locale, listeners)
    )


if __name__ == "__main__":
    main()
