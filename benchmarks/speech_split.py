"""How well `split --listen` cuts sessions that are joined from an imported project's takes.

    python -m benchmarks.speech_split PROJECT --scores DIR [--model base] [--half test] [--modules 16]

Each session is of one module, which is given as `--module` would give it. It uses one core.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speech_sessions import LINE, MadeSession, Said, record
from benchmarks.speech_takes import Game, common_options, print_shares, stored_listening
from vgt_cli.core.running.progress import no_progress
from vgt_cli.pipeline.splitting.by_words import Proposal, propose_clips
from vgt_cli.pipeline.splitting.script import SessionScript
from vgt_cli.pipeline.splitting.session import Clip, open_session
from vgt_cli.sources.workspace import reading
from vgt_cli.speech.clips import RATE_HZ
from vgt_cli.speech.models import prepare_model

_TOLERANCE_S = 0.1


def outcomes(made: MadeSession, proposal: Proposal) -> Iterator[tuple[str, bool]]:
    named = [cut.clip for cut in proposal.cuts if cut.clip.line]
    for said in made.said:
        clips = [clip for clip in named if _overlaps(clip, said)]
        if said.kind != LINE:
            yield f"Each {said.kind}: in a named clip", bool(clips)
            continue
        own = [clip for clip in clips if _line(clip) == said.line]
        is_whole = any(_holds_words(clip, said) for clip in own)
        yield "Takes: named", bool(own)
        yield "Takes: named, but a word is clipped", bool(own) and not is_whole
        is_exact = is_whole and len(own) == 1 and _error_s(own[0], said) <= _TOLERANCE_S
        yield "Takes: named, both ends within 100 ms, and no word clipped", is_exact
    for clip in named:
        is_right = any(said.line == _line(clip) and _overlaps(clip, said) for said in made.said)
        yield "Named clips: the wrong line", not is_right
    not_found = {str(line.ref) for line in proposal.not_found}
    for line in made.skipped:
        yield "Skipped lines: reported", line in not_found


def _line(clip: Clip) -> str:
    return f"{clip.module}/{clip.line}"


def _overlaps(clip: Clip, said: Said) -> bool:
    return clip.start / RATE_HZ < said.words[1] and clip.stop / RATE_HZ > said.words[0]


def _holds_words(clip: Clip, said: Said) -> bool:
    return clip.start / RATE_HZ <= said.words[0] and clip.stop / RATE_HZ >= said.words[1]


def _error_s(clip: Clip, said: Said) -> float:
    return round(max(abs(clip.start / RATE_HZ - said.edges[0]), abs(clip.stop / RATE_HZ - said.edges[1])), 6)


def main() -> None:
    options = common_options(__doc__).parse_args()
    game = Game(options.project)
    matches = stored_listening(options.scores, prepare_model(options.model))
    results: list[tuple[str, bool]] = []
    with TemporaryDirectory(prefix="vgt-bench-") as scratch, reading(game.project, 1) as workspace:
        wav = Path(scratch, "session.wav")
        for stretch in game.stretches(options, "sessions "):
            made = record(game, options.half, stretch, options.seed, wav)
            script = SessionScript(workspace, stretch.locale, stretch.module.name)
            results += outcomes(made, propose_clips(open_session(wav), script, matches, no_progress))
    print_shares(results)


if __name__ == "__main__":
    main()
