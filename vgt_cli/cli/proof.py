from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vgt_cli.cli.common import AsJson, Directory, Jobs, Run
from vgt_cli.core.words import counted

if TYPE_CHECKING:
    from vgt_cli.core.references import TakeRef
    from vgt_cli.pipeline.importing.admission import ImportPlan
    from vgt_cli.pipeline.proofing.delivery import DeliveryProofing
    from vgt_cli.project.proofs import ProofRecord

Listen = Annotated[
    bool, typer.Option("--listen", help="Proof the takes, and place by its words a file that no sheet names.")
]
ModelName = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="NAME|DIR",
        help="Listen with tiny, base, small, turbo, a name on Hugging Face, or a folder.",
    ),
]
Modules = Annotated[list[str] | None, typer.Argument(metavar="[MODULE]...", help="Default: all.")]
OneLocale = Annotated[
    str | None, typer.Option("--locale", metavar="TAG", help="Only this language. Default: all.")
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Listen on this Dask cluster.")
]

_VERDICTS = ("right", "wrong", "doubtful", "skipped")
_MOST_LISTED = 20


def command(
    modules: Modules = None,
    locale: OneLocale = None,
    model: ModelName = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Listen to each take, and check that it says its line.

    Example: vgt proof village --locale ja
    """
    from vgt_cli.pipeline.proofing.proof import proof
    from vgt_cli.sources.workspace import writing

    with Run(directory, as_json) as run:
        with writing(run.project, jobs, run.progress) as workspace:
            proofed = proof(workspace, modules or (), locale, model, scheduler)
        run.diagnostics += proofed.diagnostics
        run.data["takes"] = [{**take._asdict(), **_as_json(each)} for take, each in proofed.records.items()]
        _report_verdicts(run, proofed.records, proofed.listened)


def report_listening(run: Run, proofing: "DeliveryProofing", plan: "ImportPlan") -> None:
    """Add to the report of an import, which lists its takes only for `--json`."""
    from vgt_cli.core.references import TakeRef

    by_words = {shown for shown, judgement in proofing.unnamed.items() if judgement.instead}
    for take in run.data["takes"]:
        record = proofing.records[TakeRef(take["module"], take["line"], take["locale"])]
        take.update(_as_json(record), placed_by_words=take["source"] in by_words)
    placed = [
        f"{take.source.shown} says {take.destination.line_ref}"
        for take in plan.takes
        if take.source and take.source.shown in by_words and take.action != "unchanged"
    ]
    if placed:
        say_some(run, placed)
        run.say(f"Placed {counted(len(placed), 'file')} by the words heard.")
    _report_verdicts(run, proofing.records, proofing.listened)


def _as_json(record: "ProofRecord") -> dict[str, Any]:
    from vgt_cli.project.proofs import OVERRULED, RIGHT

    judgement = record.judgement
    is_overruled = judgement.verdict == OVERRULED
    module, _, line = ("" if is_overruled else judgement.instead or "").partition("/")
    return {
        "verdict": RIGHT if is_overruled else judgement.verdict,
        "heard": judgement.heard,
        "instead": line or None,
        "instead_module": module or None,
        "spoken_in": None if is_overruled else judgement.spoken_in,
        "overruled": is_overruled,
    }


def _report_verdicts(run: Run, records: Mapping["TakeRef", "ProofRecord"], listened: int) -> None:
    counts = Counter(_as_json(record)["verdict"] for record in records.values())
    run.data.update({verdict: counts[verdict] for verdict in _VERDICTS}, listened=listened)
    doubts = [
        f'In doubt: {take.line_ref} ({take.locale}), heard as "{record.judgement.heard}"'
        for take, record in records.items()
        if record.judgement.verdict == "doubtful"
    ]
    say_some(run, doubts)
    parts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in _VERDICTS if counts[verdict])
    run.say(
        (f"Proofed {counted(len(records), 'take')}", "bold yellow" if counts["wrong"] else "bold green"),
        f": {parts}." if parts else ".",
        f" Listened to {listened:,}.",
    )


def say_some(run: Run, lines: list[str]) -> None:
    for line in lines[:_MOST_LISTED]:
        run.say(line)
    if lines[_MOST_LISTED:]:
        run.say((f"... and {len(lines) - _MOST_LISTED:,} more; --json lists them all", "dim"))
