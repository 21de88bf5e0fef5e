"""The delivery check: remarks on how takes sound, from their cached measurements."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vgt_cli.audio.facts import TakeFacts
from vgt_cli.core.diagnostics import Diagnostic, Place, warning
from vgt_cli.core.words import same_words
from vgt_cli.project.thresholds import Thresholds

_FEWEST_FOR_A_LOCALE = 3


class CheckedTake(NamedTuple):
    line: str
    locale: str
    file: str
    facts: TakeFacts
    words: str | None
    reference: TakeFacts | None
    """The same line's take in the reference locale; None in that locale itself."""


def check_quality(takes: Sequence[CheckedTake], thresholds: Thresholds) -> list[Diagnostic]:
    """For one module's takes, in all locales."""
    found = []
    by_locale = defaultdict(list)
    for take in takes:
        if _is_silent(take.facts, thresholds):
            level = take.facts.loudness_lufs
            fault = "is silent" if level is None else f"is all but silent, at {level:.0f} LUFS"
            found.append(_remark("silent-take", take, fault, "check that the right track was exported"))
        else:
            found += _check_sound(take, thresholds)
            by_locale[take.locale].append(take)
    for heard in by_locale.values():
        found += _check_duplicates(heard)
        pairs = [(take, ref) for take in heard if (ref := take.reference) and not _is_silent(ref, thresholds)]
        found += _check_lengths(pairs, thresholds)
        found += _check_loudness(pairs, thresholds)
    return found


def _remark(code: str, take: CheckedTake, fault: str, hint: str) -> Diagnostic:
    return warning(code, f"the `{take.locale}` take of `{take.line}` {fault}", hint, Place(take.file))


def _is_silent(facts: TakeFacts, thresholds: Thresholds) -> bool:
    return facts.loudness_lufs is None or facts.loudness_lufs < thresholds.silent_lufs


def _check_sound(take: CheckedTake, thresholds: Thresholds) -> Iterator[Diagnostic]:
    facts = take.facts
    if facts.clipped_percent > thresholds.clipped_percent:
        fault = f"is clipped in {facts.clipped_percent:.2g}% of its speech"
        yield _remark("clipped-take", take, fault, "ask for an export at a lower level, or a retake")
    silences = []
    if facts.lead_silence_s > thresholds.lead_silence_seconds:
        silences.append(f"starts with {facts.lead_silence_s:.1f} s")
    if facts.tail_silence_s > thresholds.tail_silence_seconds:
        silences.append(f"ends with {facts.tail_silence_s:.1f} s")
    if silences:
        hint = "trim it, or set `trim_silence = true` for the platform"
        yield _remark("long-silence", take, f"{' and '.join(silences)} of silence", hint)
    if facts.ending_db > thresholds.cut_off_db:
        hint = "listen to its end; if a word is cut, ask for a longer export"
        yield _remark("cut-off-take", take, "ends while it is still loud", hint)
    # Unrelated channels lose 3 dB in stereo and more in surround; only a greater loss is cancellation.
    if (
        -facts.downmix_db > thresholds.opposite_phase_db + 10 * math.log10(facts.channels / 2)
        and facts.channels > 1
    ):
        loss = "vanishes" if facts.downmix_db < -60 else f"loses {-facts.downmix_db:.0f} dB"
        fault = f"has channels in opposite phase, and {loss} in mono"
        yield _remark("opposite-phase", take, fault, "invert one channel, or export only one")


def _check_duplicates(takes: list[CheckedTake]) -> Iterator[Diagnostic]:
    firsts: dict[tuple[object, ...], CheckedTake] = {}
    for take in takes:
        if take.words:
            facts = take.facts
            first = firsts.setdefault((facts.samples_crc, facts.frames, facts.loudness_lufs), take)
            if first is not take and not same_words(first.words or "", take.words):
                fault = f"is the same audio as that of `{first.line}`, whose words differ"
                yield _remark(
                    "duplicate-audio", take, fault, "listen to both; one was saved under a wrong name"
                )


def _check_lengths(
    pairs: list[tuple[CheckedTake, TakeFacts]], thresholds: Thresholds
) -> Iterator[Diagnostic]:
    for take, reference in pairs:
        own_s, reference_s = _spoken_s(take.facts), _spoken_s(reference)
        shorter, longer = sorted((own_s, reference_s))
        if longer > shorter * thresholds.length_ratio and longer - shorter > thresholds.length_seconds:
            fault = f"speaks for {own_s:.1f} s, and its reference take for {reference_s:.1f} s"
            yield _remark(
                "length-mismatch", take, fault, "check that it is the right line, whole and only once"
            )


def _spoken_s(facts: TakeFacts) -> float:
    return max(0.0, facts.seconds - facts.lead_silence_s - facts.tail_silence_s)


def _check_loudness(
    pairs: list[tuple[CheckedTake, TakeFacts]], thresholds: Thresholds
) -> Iterator[Diagnostic]:
    """A locale that is off as a whole gets one remark, and not one for each take."""
    gaps = [(_heard_lufs(take.facts) - _heard_lufs(reference), take) for take, reference in pairs]
    usual = 0.0
    if len(gaps) >= _FEWEST_FOR_A_LOCALE:
        median, typical = sorted(gaps, key=lambda gap: gap[0])[len(gaps) // 2]
        if abs(median) > thresholds.locale_loudness_lu:
            usual = median
            message = (
                f"this module's {len(gaps)} `{typical.locale}` takes are typically {_apart(median)} "
                f"than their reference takes, as `{typical.line}` is"
            )
            hint = "ask for them at the same level, or set `loudness_lufs` for the platform"
            yield warning("loudness-mismatch", message, hint, Place(typical.file))
    for gap, take in gaps:
        if min(abs(gap), abs(gap - usual)) > thresholds.loudness_lu:
            hint = "check its level, or set `loudness_lufs` for the platform"
            yield _remark("loudness-mismatch", take, f"is {_apart(gap)} than its reference take", hint)


def _heard_lufs(facts: TakeFacts) -> float:
    """For one channel, since the same voice measures 3 LU more in stereo than in mono."""
    return (facts.loudness_lufs or 0.0) - 10 * math.log10(facts.channels)


def _apart(gap_lu: float) -> str:
    return f"{abs(gap_lu):.0f} LU {'louder' if gap_lu > 0 else 'quieter'}"
