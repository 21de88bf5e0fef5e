"""Which line each of many nameless clips says: by ear, by its place among the others, and by its voice."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from vgt_cli.core.spoken import spoken_form
from vgt_cli.pipeline.proofing.casting import Cast
from vgt_cli.pipeline.proofing.listener import Nameless
from vgt_cli.pipeline.proofing.order import gaps, lines_in_order, reading_order
from vgt_cli.speech.matching import Fit, Match
from vgt_cli.speech.texts import Candidate, Candidates

Listen = Callable[[Sequence[Nameless]], list[Match]]


def place_files(
    files: Sequence[Nameless],
    texts: Mapping[str, str],
    speakers: Mapping[str, str],
    listen: Listen,
    known: Mapping[int, Match] | None = None,
) -> list[tuple[str | None, str]]:
    """Each file's line, or None, and what was heard. `speakers` has each line, in the order of the script.

    The files that are `known`, by their index, are not heard. They still show the order and the voices.
    """
    known = known or {}
    heard = iter(listen([file for at, file in enumerate(files) if at not in known]))
    matches = [known.get(at) or next(heard) for at in range(len(files))]
    order = reading_order(matches, speakers)
    lines = lines_in_order(hear_for_expected(files, matches, order, texts, listen), order)
    cast = Cast(files, lines, speakers)
    likely = {at: match for at, match in enumerate(matches) if lines[at] is None and match.fit == Fit.SURE}
    likely |= _hear_for_unclaimed(files, matches, lines, texts, listen)
    wanted = {at: cast.line_for(files[at], match.lines) for at, match in likely.items()}
    claims = Counter([*lines, *wanted.values()])
    for at, line in wanted.items():
        if claims[line] == 1:
            lines[at] = line
    return list(zip(lines, (match.transcript for match in matches), strict=True))


def _hear_for_unclaimed(
    files: Sequence[Nameless],
    matches: Sequence[Match],
    lines: Sequence[str | None],
    texts: Mapping[str, str],
    listen: Listen,
) -> dict[int, Match]:
    """The unclear files that fit when they are heard closely, for the lines that have no file yet."""
    unclear = [
        at for at, match in enumerate(matches) if match.lines and match.fit != Fit.SURE and not lines[at]
    ]
    lacking = {spoken_form(texts[name]) for name in texts.keys() - set(lines)} if unclear else set()
    if not lacking:
        return {}
    # Lines with the same words stay together, or a second take of one would go to the other.
    unclaimed = Candidates({name: text for name, text in texts.items() if spoken_form(text) in lacking})

    def again(at: int) -> Nameless:
        names = list(matches[at].lines)
        return files[at]._replace(candidates=unclaimed, to_beat=Candidate(texts[names[0]], names, 0))

    heard = listen([again(at) for at in unclear])
    return {at: match for at, match in zip(unclear, heard, strict=True) if match.fit}


def hear_for_expected(
    clips: Sequence[Nameless],
    matches: Sequence[Match],
    order: Sequence[str],
    texts: Mapping[str, str],
    listen: Listen,
) -> list[Match]:
    """The matches, after each unclear clip has been heard again for the lines that its gap lacks.

    A poor transcript may have kept its line from being scored at all. That line must still beat the one that
    fitted best before.
    """
    lines = lines_in_order(matches, order)
    # A rough clip may be a false start, so its line is still looked for.
    placed = {line for line, match in zip(lines, matches, strict=True) if match.fit > Fit.ROUGH}
    asked = {}
    for gap in gaps(matches, order):
        lacking = [name for name in gap.expected if name in texts and name not in placed]
        for at in gap.clips:
            if lacking and lines[at] is None and matches[at].fit != Fit.SURE:
                names = (*matches[at].lines, *lacking, *gap.nearby)
                candidates = Candidates({name: texts[name] for name in names if name in texts})
                asked[at] = clips[at]._replace(candidates=candidates)
    heard = list(matches)
    for at, match in zip(asked, listen(list(asked.values())), strict=True):
        if match.total_gain >= matches[at].total_gain:
            # With so few rivals, this hearing cannot make it sure.
            heard[at] = match._replace(fit=min(match.fit, Fit.LIKELY))
    return heard
