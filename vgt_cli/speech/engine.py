"""Whisper, on one short clip at a time.

A clip is encoded once, in a window little longer than itself, which costs a fraction of Whisper's usual 30 s.
Texts are then scored against it by teacher forcing, which is far surer than comparing them with a transcript.
"""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from vgt_cli.core.diagnostics import MachineError, Place, error
from vgt_cli.speech.calibration import calibration_for
from vgt_cli.speech.clips import HOP, RATE_HZ, Clip, log_mel
from vgt_cli.speech.models import Model
from vgt_cli.speech.scores import Score, TimedToken

LONGEST_CLIP_S = 30
MOST_TOKENS = 440
"""The decoder holds no more. The rest of a longer text is neither scored nor aligned."""

_SHORTEST_WINDOW_S = 8
_PADDING_S = 2
_ENDING_S = 2
_STEP_S = 0.02
_MOST_TOKENS_PER_S = 14
_LONGEST_STOCK_PHRASE = 30
_UNSPACED_LANGUAGES = ("ja", "zh", "th", "lo", "my", "km")


@lru_cache(maxsize=1)
def load_engine(model: Model, threads: int = 1) -> "Engine":
    """Kept for the life of the process. One thread in each of many workers is the fastest."""
    return Engine(model, threads)


class Engine:
    def __init__(self, model: Model, threads: int = 1) -> None:
        try:
            self.whisper = ctranslate2.models.Whisper(
                str(model.folder), compute_type="int8", intra_threads=threads
            )
            self.tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json")).compile()
        except (RuntimeError, ValueError) as failure:
            hint = "free some memory, or use a smaller model; else delete this folder, and it is made again"
            place = Place(model.folder.as_posix())
            raise MachineError(error("bad-model", f"it cannot be loaded: {failure}", hint, place)) from None
        self.calibration = calibration_for(model.width)
        self.on_silence = lru_cache(maxsize=4096)(self._on_silence)

    def hear(self, clip: Clip, window_s: float | None = None) -> "Hearing":
        """Encode a clip of at most `LONGEST_CLIP_S`."""
        seconds = len(clip) / RATE_HZ
        if seconds > LONGEST_CLIP_S:
            raise ValueError(f"a clip of {seconds:.1f} s is too long to be heard at once")
        window_s = min(window_s or max(_SHORTEST_WINDOW_S, seconds + _PADDING_S), LONGEST_CLIP_S)
        encoded = self._encode(clip, window_s)
        hearing = Hearing(self, clip, encoded)
        if self.calibration.needs_ending and window_s + _ENDING_S <= LONGEST_CLIP_S:
            ended = ctranslate2.StorageView.from_array(np.concatenate([encoded, self._ending], axis=1))
            return Hearing(self, clip, ended, without_ending=hearing)
        return hearing

    def tokens(self, text: str) -> list[int]:
        # A text that looks like one of Whisper's own tokens stays text.
        plain = text.replace("<|", "< ").encode(errors="replace").decode()
        return list(self.tokenizer.encode(plain, add_special_tokens=False).ids)

    def text_tokens(self, text: str, language: str) -> list[int]:
        """As Whisper would write the text: after a space, if its language has spaces."""
        return self.tokens(_opening(language) + text)[:MOST_TOKENS]

    def prompt(self, language: str) -> list[int]:
        names = ("<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>")
        return [self.tokenizer.token_to_id(name) for name in names]

    @cached_property
    def unwritten_tokens(self) -> list[int]:
        """Whisper's own list, which -1 stands for, lacks the `***` that `turbo` writes for unclear words."""
        return [-1, *sorted(number for token, number in self.tokenizer.get_vocab().items() if "*" in token)]

    def _encode(self, clip: Clip, window_s: float) -> Any:
        mel = log_mel(clip, 2 * math.ceil(window_s * RATE_HZ / HOP / 2), self.whisper.n_mels)
        return self.whisper.encode(ctranslate2.StorageView.from_array(mel[None]))

    @cached_property
    def _ending(self) -> Any:
        """The last of a whole window of silence, encoded."""
        whole = np.array(self._encode(np.zeros(RATE_HZ, np.float32), LONGEST_CLIP_S))
        return whole[:, -round(_ENDING_S / _STEP_S) :]

    @cached_property
    def _silence(self) -> "Hearing":
        return self.hear(np.zeros(RATE_HZ, np.float32), self.calibration.silence_s)

    def _on_silence(self, text: str, language: str) -> list[float]:
        return self._silence.log_probabilities(self.text_tokens(text, language), language)


class Hearing:
    """One encoded clip. Each `language` is from `language_for`, and no text may be empty."""

    def __init__(
        self, engine: Engine, clip: Clip, encoded: Any, without_ending: "Hearing | None" = None
    ) -> None:
        self._engine, self._clip, self._encoded, self._without_ending = engine, clip, encoded, without_ending
        self.seconds = len(clip) / RATE_HZ

    def closer(self) -> "Hearing":
        is_whole = self._encoded.shape[1] >= round(LONGEST_CLIP_S / _STEP_S)
        return self if is_whole else self._in_a_whole_window

    @cached_property
    def _in_a_whole_window(self) -> "Hearing":
        return self._engine.hear(self._clip, LONGEST_CLIP_S)

    def transcribe(self, language: str) -> str:
        """Whisper's own guess. It invents words for noise, and translates if the language is another."""
        said = self._write(language)
        # The silent ending can drown an unclear line, and it then writes what it would for silence.
        if self._without_ending and len(said) <= _LONGEST_STOCK_PHRASE and not self._is_heard(said, language):
            return self._without_ending.transcribe(language)
        return said

    def _is_heard(self, text: str, language: str) -> bool:
        return (
            any(map(str.isalnum, text))
            and self.score(text, language).gain >= self._engine.calibration.right_gain
        )

    def _write(self, language: str) -> str:
        engine = self._engine
        prompt = [*engine.prompt(language), engine.tokenizer.token_to_id("<|notimestamps|>")]
        # A short window can make it loop. CTranslate2 writes at most half of `max_length`.
        most = 8 + round(_MOST_TOKENS_PER_S * self.seconds)
        (result,) = engine.whisper.generate(
            self._encoded,
            [prompt],
            beam_size=1,
            max_length=min(2 * most, 448),
            no_repeat_ngram_size=5,
            suppress_tokens=engine.unwritten_tokens,
        )
        return str(engine.tokenizer.decode(result.sequences_ids[0])).replace("\ufffd", "").strip()

    def languages(self) -> dict[str, float]:
        """The probability of each. On a short clip the likeliest is often wrong."""
        (ranked,) = self._engine.whisper.detect_language(self._encoded)
        return {token.strip("<|>"): probability for token, probability in ranked}

    def score(self, text: str, language: str) -> Score:
        on_clip = self.log_probabilities(self._engine.text_tokens(text, language), language)
        return Score(on_clip, self._engine.on_silence(text, language))

    def log_probabilities(self, tokens: Sequence[int], language: str) -> list[float]:
        # The times are not wanted, so they are worked out for only a few frames.
        return _logs(self._force(tokens, language, frames=16, smoothing=1).text_token_probs)

    def align(self, text: str, language: str, *, by_character: bool = False) -> list[TimedToken]:
        """When each token is said, to 20 ms. A token ends where the next starts, so it holds any pause.

        `by_character` makes a token of each character, which finds the starts of words more exactly.
        """
        engine, opening = self._engine, _opening(language)
        if by_character:
            tokens = [token for letter in opening + text for token in engine.tokens(letter)][:MOST_TOKENS]
        else:
            tokens = engine.text_tokens(text, language)
        frames = max(16, round(self.seconds * RATE_HZ / HOP))
        result = self._force(tokens, language, frames, smoothing=7)
        starts: dict[int, float] = {}
        for index, step in result.alignments:
            starts.setdefault(index, min(step * _STEP_S, self.seconds))
        logs = _logs(result.text_token_probs)
        timed: list[TimedToken] = []
        begun = reached = 0
        for index in range(1, len(tokens) + 1):
            piece = engine.tokenizer.decode(tokens[begun:index])
            if piece.endswith("\ufffd") and index < len(tokens):
                continue
            first, reached = max(reached - len(opening), 0), reached + len(piece)
            token = TimedToken(
                first=first,
                last=min(reached - len(opening), len(text)),
                start_s=starts.get(begun, self.seconds),
                end_s=starts.get(index, self.seconds),
                log_probability=sum(logs[begun:index]),
            )
            if token.last > token.first:
                timed.append(token)
            begun = index
        return timed

    def _force(self, tokens: Sequence[int], language: str, frames: int, smoothing: int) -> Any:
        (result,) = self._engine.whisper.align(
            self._encoded, self._engine.prompt(language), [tokens], frames, median_filter_width=smoothing
        )
        return result


def _opening(language: str) -> str:
    return "" if language in _UNSPACED_LANGUAGES else " "


def _logs(probabilities: Sequence[float]) -> list[float]:
    return [math.log(max(each, 1e-12)) for each in probabilities]
