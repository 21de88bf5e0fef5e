"""Listening to many takes, on this machine's cores or on a cluster."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from vgt_cli import __version__
from vgt_cli.audio.facts import TakeError, TakeFacts
from vgt_cli.core.diagnostics import InputError, MachineError, error
from vgt_cli.core.digests import digest
from vgt_cli.core.disk.files import file_sha256
from vgt_cli.core.running.workers import Executor, Item, Result
from vgt_cli.pipeline.proofing.kept_matches import KeptMatches
from vgt_cli.project.proofs import DOUBTFUL, Judgement
from vgt_cli.sources.take_index import take_diagnostic
from vgt_cli.sources.workspace import Workspace
from vgt_cli.speech.calibration import Calibration, calibration_for
from vgt_cli.speech.close_matching import identify_closely
from vgt_cli.speech.matching import Match, identify
from vgt_cli.speech.models import DEFAULT_MODEL, SIZES, Model, model_identity, prepare_model, short_name
from vgt_cli.speech.scores import Heard
from vgt_cli.speech.texts import Candidate, Candidates
from vgt_cli.speech.verdicts import Claim, judge

if TYPE_CHECKING:
    from vgt_cli.speech.clips import Clip
    from vgt_cli.speech.engine import Engine

LONGEST_TAKE_S = 600
"""A longer one is left in doubt, unheard."""

# The candidates are sent with each batch, so many of them are shared among more takes.
_CANDIDATES_FOR_EACH_TAKE = 10_000


Answer = TypeVar("Answer")


class Question(NamedTuple):
    """Does the take say what is claimed, or one of the candidates?"""

    path: str
    facts: TakeFacts
    candidates: Candidates
    claim: Claim


class Nameless(NamedTuple):
    """Which of the candidates does this say?"""

    seconds: float
    read: Callable[[], "Clip"]
    language: str
    candidates: Candidates
    to_beat: Candidate | None = None
    """For a second, closer hearing: what fitted best at the first."""


class _Errand(NamedTuple):
    number: int
    clip: "Clip"
    about: Any
    """What its verdict function needs: a claim, or a language and a line to beat."""


class _Batch(NamedTuple):
    errands: list[_Errand]
    candidates: Candidates


class _Asked(NamedTuple):
    read: Callable[[], "Clip"]
    about: Any
    candidates: Candidates


_Decide = Callable[[Heard, Any, Candidates, Calibration], Answer]


class Listener:
    def __init__(self, workspace: Workspace, model: str | None = None, scheduler: str | None = None) -> None:
        self._workspace, self._scheduler = workspace, scheduler
        name = model or workspace.settings.proof_model or DEFAULT_MODEL
        # A folder in the settings is relative to the project's root.
        folder = os.path.join(os.getcwd() if model else workspace.project.root, os.path.expanduser(name))
        is_folder = name not in SIZES and os.path.isdir(folder)
        self._model = os.path.normpath(folder) if is_folder else name
        self.model_label = os.path.basename(self._model) if is_folder else short_name(name)
        """As the lock files name it, with no path of this machine."""
        self._kept = KeptMatches(workspace.memo)

    def answers(self, questions: Sequence[Question]) -> Iterator[dict[int, Judgement]]:
        """A few at a time, as they come, by the question's index. With none to hear, no model is needed."""
        asked = {
            at: _Asked(partial(self.read, each.path, each.facts), each.claim, each.candidates)
            for at, each in enumerate(questions)
            if each.facts.seconds <= LONGEST_TAKE_S
        }
        yield {at: Judgement(DOUBTFUL) for at in range(len(questions)) if at not in asked}
        yield from self._hear(judge, asked)

    def matches(self, clips: Sequence[Nameless]) -> list[Match]:
        """A clip is not heard again for what this model has been asked of it before."""
        keys = {}
        for at, each in enumerate(clips):
            if each.seconds <= LONGEST_TAKE_S:
                asking = self._model_identity, each.language, each.candidates.digest, each.to_beat
                keys[at] = digest(each.read().tobytes(), asking)
            self._workspace.progress("Listening", 0, len(clips))
        found = {at: match for at, key in keys.items() if (match := self._kept.get(key))}
        asked = {
            at: _Asked(each.read, (each.language, each.to_beat), each.candidates)
            for at, each in enumerate(clips)
            if at in keys and at not in found
        }
        for some in self._hear(match_for, asked):
            found |= some
            for at, match in some.items():
                self._kept.put(keys[at], match)
        return [found.get(at, Match("")) for at in range(len(clips))]

    def map(
        self, work: Callable[[Model, Item], Result], items: Iterable[Item], takes: int
    ) -> Iterator[Result]:
        """Each item's result as it comes, from a worker that has the model."""
        with ExitStack() as closing:
            executor: Executor = self._workspace.workers
            if self._scheduler:
                from vgt_cli.transcode.cluster import Cluster

                executor = cluster = closing.enter_context(Cluster(self._scheduler))
                cluster.admit(partial(_check_worker, self._model, __version__))
                listen = partial(_work_on_cluster, work, self._model, __version__)
            else:
                listen = partial(work, self._local_model)
            self._workspace.progress("Listening", 0, takes)
            yield from (result for _, result in executor.map(listen, items))

    def read(self, path: str, facts: TakeFacts) -> "Clip":
        from vgt_cli.speech.clips import read_clip

        try:
            clip = read_clip(path)
            if file_sha256(path) != facts.sha256:
                raise TakeError("take-changed", "this file changed after it was checked", "run this again")
        except TakeError as fault:
            raise InputError(take_diagnostic(fault, self._workspace.project.relative_path(path))) from None
        return clip

    @cached_property
    def _model_identity(self) -> str:
        return model_identity(self._model)

    @cached_property
    def _local_model(self) -> Model:
        return prepare_model(self._model, self._workspace.progress)

    def _hear(self, decide: _Decide[Answer], asked: Mapping[int, _Asked]) -> Iterator[dict[int, Answer]]:
        if not asked:
            return
        done = 0
        for answers in self.map(partial(_listen, decide), _batches(asked), len(asked)):
            yield answers
            done += len(answers)
            self._workspace.progress("Listening", done, len(asked))


def match_for(
    heard: Heard, about: tuple[str, Candidate | None], candidates: Candidates, limits: Calibration
) -> Match:
    """`about` is a `Nameless` clip's language and line to beat."""
    language, to_beat = about
    if to_beat:
        return identify_closely(heard, language, candidates, to_beat, limits)
    return identify(heard, language, candidates, limits)


def _batches(asked: Mapping[int, _Asked]) -> Iterator[_Batch]:
    for candidates, group in groupby(asked, key=lambda at: asked[at].candidates):
        alike, size = list(group), 1 + len(candidates) // _CANDIDATES_FOR_EACH_TAKE
        for start in range(0, len(alike), size):
            errands = [_Errand(at, asked[at].read(), asked[at].about) for at in alike[start : start + size]]
            yield _Batch(errands, candidates)


def _listen(decide: _Decide[Answer], model: Model, batch: _Batch) -> dict[int, Answer]:
    from vgt_cli.speech.long_clips import hear_whole

    engine, limits = thread_engine(model, threading.get_ident()), calibration_for(model.width)
    return {
        errand.number: decide(hear_whole(engine, errand.clip), errand.about, batch.candidates, limits)
        for errand in batch.errands
    }


@cache
def thread_engine(model: Model, thread: int) -> "Engine":
    """One for each thread of a cluster's worker, which would else take turns."""
    from vgt_cli.speech.engine import Engine

    return Engine(model)


def _work_on_cluster(work: Callable[[Model, Item], Result], name: str, version: str, item: Item) -> Result:
    """The worker is checked here too, since it may have joined late."""
    return work(_workers_model(name, version), item)


def _check_worker(name: str, version: str) -> None:
    _workers_model(name, version)


@cache
def _workers_model(name: str, version: str) -> Model:
    if version != __version__:
        hint = "install the same version of VGT on every worker, or stop that worker"
        raise MachineError(error("worker-mismatch", "it has another version of VGT than this machine", hint))
    try:
        return prepare_model(name)
    except InputError as refusal:
        raise MachineError(*refusal.diagnostics) from None
