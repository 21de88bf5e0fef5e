"""Carries out an import plan: IDs, then audio, then take records, so that a rerun finishes any part."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from vgt_cli.audio.facts import TakeFacts
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, error
from vgt_cli.core.files import check_writable, staged, wait_for_disk, write_file
from vgt_cli.pipeline.encoding import Encoding
from vgt_cli.pipeline.import_plan import ImportPlan, PlannedTake
from vgt_cli.pipeline.lock_writes import LockWrites
from vgt_cli.pipeline.stamps import Stamp, stamp_of
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.locks import SCRATCH
from vgt_cli.project.platform import Platform

_FEW_TAKES = 128
_MOST_THREADS = 8

_Placed = Stamp | InputError | None
"""The stamp of a take's copy, why it was refused, or None if it needed no copy."""


def apply_import(workspace: Workspace, plan: ImportPlan) -> None:
    """Hold the write lock, and plan under it too.

    Raises InputError for files that changed since the plan was made, once all the others are in.
    """
    root = workspace.project.root
    before, after = LockWrites(workspace), LockWrites(workspace)
    for new_id in plan.new_ids:
        before.add_id(new_id)
    for take in plan.takes:
        if take.record:
            # Without its record, a synthesised take would pass for an actor's.
            locks = before if take.record.kind == SCRATCH else after
            locks.add_take(take.destination.module, take.destination.locale, take.record)
    check_writable([*before.targets, *after.targets, *(f"{root}/{path}" for path in _changed_files(plan))])

    before.commit()
    copied: dict[str, dict[str, tuple[Stamp, TakeFacts]]] = defaultdict(dict)
    changing: list[Diagnostic] = []
    placed = _in_threads(partial(_place, root), plan.takes, workspace.workers.count)
    with closing(placed):
        for done, (take, outcome) in enumerate(zip(plan.takes, placed, strict=True), 1):
            if isinstance(outcome, InputError):
                # Its record may stay: it describes only audio with its hash.
                changing += outcome.diagnostics
            elif outcome:
                copied[workspace.folder(take.destination.module).path][take.target] = outcome, take.facts
            workspace.progress("Copying takes", done, len(plan.takes))
    after.commit()
    for file in () if changing else plan.superseded:
        (root / file).unlink(missing_ok=True)
    for folder, files in copied.items():
        workspace.takes.remember(folder, files)
    if changing:
        raise InputError(*changing)


def transcode_imported(
    workspace: Workspace, plan: ImportPlan, platform: Platform, scheduler: str | None = None
) -> tuple[int, list[Diagnostic]]:
    """Fill the cache, so that the next build only has to copy. Returns how many were encoded."""
    targets = {take.target for take in plan.takes}
    if not targets:
        return 0, []
    workspace = workspace.again()
    encoding = Encoding(workspace, platform, scheduler)
    modules = list(dict.fromkeys(take.destination.module for take in plan.takes))
    encodes = [
        encode
        for module, _ in workspace.load(modules, measure=encoding.needs_measurements)
        for _, take, encode in encoding.encodes(module)
        if take.file in targets
    ]
    faults = encoding.ensure(encodes)
    return encoding.transcoded, faults


def _changed_files(plan: ImportPlan) -> Iterator[str]:
    yield from plan.superseded
    for take in plan.takes:
        yield from filter(None, (take.copies_audio and take.target, take.new_lipsync, take.old_lipsync))


def _in_threads(
    work: Callable[[PlannedTake], _Placed], takes: list[PlannedTake], threads: int
) -> Generator[_Placed, None, None]:
    """In order. A copy waits on the system, not on Python, so threads are enough to use every core."""
    if len(takes) < _FEW_TAKES:
        yield from map(work, takes)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(threads, _MOST_THREADS)) as pool:
        # A few at a time, so that Ctrl-C is obeyed at once and a million need not wait in a queue.
        for start in range(0, len(takes), _FEW_TAKES):
            yield from pool.map(work, takes[start : start + _FEW_TAKES])


def _place(root: Path, take: PlannedTake) -> _Placed:
    stamp = None
    if take.copies_audio:
        try:
            stamp = _copy(take, root)
        except InputError as refusal:
            return refusal
    elif take.old_lipsync:
        (root / take.old_lipsync).unlink(missing_ok=True)
    if take.new_lipsync and take.source and take.source.lipsync:
        write_file(root / take.new_lipsync, Path(take.source.lipsync).read_bytes())
    return stamp


def _copy(take: PlannedTake, root: Path) -> Stamp:
    source, target = take.source, f"{root}/{take.target}"
    assert source
    with staged(target) as draft:
        try:
            shutil.copyfile(source.path, draft)
            unchanged = stamp_of(source.path) == source.stamp
        except FileNotFoundError as failure:
            if failure.filename != source.path:
                raise
            unchanged = False
        if not unchanged:
            hint = "wait until it has finished saving or downloading, then run the import again"
            raise InputError(
                error("take-changing", "this file changed while it was imported", hint, Place(source.shown))
            )
        # After a power cut a new take can be copied again, but an old one must not have become empty.
        if take.action == "replaced":
            wait_for_disk(draft)
        # Mouth shapes go before the audio that they no longer fit, and come after the audio that they do.
        if lipsync := take.old_lipsync or take.new_lipsync:
            (root / lipsync).unlink(missing_ok=True)
    return stamp_of(target)
