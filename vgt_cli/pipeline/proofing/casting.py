"""Which of several lines with the same words a file is, by who speaks in it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from vgt_cli.core.names import name_key
from vgt_cli.pipeline.proofing.listener import Nameless

if TYPE_CHECKING:
    from vgt_cli.speech.voice_prints import VoicePrint, Voices

_MOST_EXAMPLES = 200


class Cast:
    """The speakers' voices, as known from the files that have a line already."""

    def __init__(
        self, files: Sequence[Nameless], lines: Sequence[str | None], speakers: Mapping[str, str]
    ) -> None:
        self._speakers = speakers
        self._files = defaultdict(list)
        for file, line in zip(files, lines, strict=True):
            if line and speakers[line]:
                self._files[name_key(speakers[line])].append(file)
        self._examples = cache(self._read_examples)
        self._voices = cache(self._learn_voices)

    def line_for(self, file: Nameless, lines: Sequence[str]) -> str | None:
        """None unless the file is plainly in the voice of a speaker who has only one of the lines."""
        from vgt_cli.speech.voice_prints import voice_print

        if len(lines) == 1:
            return lines[0]
        speakers = [name_key(self._speakers[line]) for line in lines]
        voices = self._voices(frozenset(speakers))
        speaker = voices.speaker_of(voice_print(file.read())) if voices else None
        return lines[speakers.index(speaker)] if speaker and speakers.count(speaker) == 1 else None

    def _learn_voices(self, speakers: frozenset[str]) -> "Voices | None":
        from vgt_cli.speech.voice_prints import FEWEST_EXAMPLES, Voices

        if len(speakers) == 1 or any(len(self._files[each]) < FEWEST_EXAMPLES for each in speakers):
            return None
        return Voices({each: self._examples(each) for each in sorted(speakers)})

    def _read_examples(self, speaker: str) -> "list[VoicePrint]":
        from vgt_cli.speech.voice_prints import voice_print

        files = self._files[speaker]
        return [voice_print(each.read()) for each in files[:: 1 + (len(files) - 1) // _MOST_EXAMPLES]]
