"""Worker processes that never outlive the command, and the temporary folders that they work in."""

import itertools
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from vgt_cli.core.diagnostics import MachineError, error

Item = TypeVar("Item")
Result = TypeVar("Result")

_BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_WINDOWS_MOST_WORKERS = 60  # It waits on at most 63 handles at once.
_FOLDER_PREFIX = "vgt-work-"
_DISCARDED = "-discarded"
_open_folders: set[str] = set()


class Executor(Protocol):
    """Somewhere to run batches: this machine's cores, or a cluster."""

    count: int

    def map(self, fn: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[tuple[Item, Result]]: ...


class _Worker(NamedTuple):
    process: Any
    pipe: Any


class Workers:
    """Processes start on first need and serve every later call. `jobs=None` uses every core."""

    def __init__(self, jobs: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.count = max(1, jobs or cores or 1)
        if sys.platform == "win32":
            self.count = min(self.count, _WINDOWS_MOST_WORKERS)
        self._started: list[_Worker] = []
        self._idle: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._idle.clear()
        self._stop(list(self._started))

    def map(self, fn: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[tuple[Item, Result]]:
        """Each item with its result, as they finish. What `fn` raises is raised here.

        `fn`, the items and the results are pickled. Items are drawn only as workers come free.
        """
        # Idle BLAS threads spin, on the cores that the workers need.
        os.environ.update(dict.fromkeys(_BLAS_THREADS, "1"))
        waiting = iter(items)
        first = list(itertools.islice(waiting, 2))
        waiting = itertools.chain(first, waiting)
        if self.count == 1 or len(first) < 2:
            return ((item, fn(item)) for item in waiting)
        return self._spread(fn, waiting)

    def _spread(self, fn: Callable[[Item], Result], waiting: Iterator[Item]) -> Iterator[tuple[Item, Result]]:
        from multiprocessing.connection import wait

        busy: dict[Any, tuple[_Worker, Item]] = {}

        def fill() -> None:
            for item in itertools.islice(waiting, self.count - len(busy)):
                worker = self._idle.pop() if self._idle else self._start()
                busy[worker.pipe] = worker, item
                with suppress(ConnectionError):  # Its death is reported when the answer is read.
                    worker.pipe.send((fn, item))

        try:
            fill()
            while busy:
                for pipe in wait(list(busy)):
                    worker, item = busy[pipe]
                    succeeded, answer = _receive(worker)
                    del busy[pipe]
                    self._idle.append(worker)
                    if not succeeded:
                        raise answer
                    fill()
                    yield item, answer
        finally:
            self._stop([worker for worker, _ in busy.values()])

    def _start(self) -> _Worker:
        import multiprocessing

        spawn = multiprocessing.get_context("spawn")
        ours, theirs = spawn.Pipe()
        worker = _Worker(spawn.Process(target=_serve, args=(theirs,), daemon=True), ours)
        with theirs, _interrupts_held():
            worker.process.start()
            self._started.append(worker)
        return worker

    def _stop(self, workers: list[_Worker]) -> None:
        workers = [worker for worker in workers if worker in self._started]
        for worker in workers:
            self._started.remove(worker)
            worker.pipe.close()
        for worker in workers:
            worker.process.join(2)
            worker.process.kill()
            worker.process.join()
        if workers:
            _sweep_folders()


def _receive(worker: _Worker) -> Any:
    try:
        return worker.pipe.recv()
    except (EOFError, OSError):
        worker.process.join(2)
        message = f"a worker process ended suddenly, with status {worker.process.exitcode}"
        hint = "run the command again; if the machine ran out of memory, lower `-j`"
        raise MachineError(error("worker-died", message, hint)) from None


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits this, so Ctrl-C cannot give it a traceback while Python starts up."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # Starting it later would lift the mask.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any) -> None:
    import pickle
    import queue
    import threading
    import traceback

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        # The pipe closes however the parent ends, and this thread sees it even in the middle of a task.
        try:
            with suppress(EOFError, OSError):
                while True:
                    requests.put(pipe.recv_bytes())
            for folder in list(_open_folders):
                _discard(folder)
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            fn, item = pickle.loads(requests.get())
            answer = pickle.dumps((True, fn(item)))
        except Exception as failure:
            failure.add_note(f"In a worker process:\n{traceback.format_exc()}")
            answer = pickle.dumps((False, failure))
        with suppress(OSError):
            pipe.send_bytes(answer)


@contextmanager
def work_folder() -> Iterator[str]:
    """A temporary folder. If its process is killed, the next process to need one removes it."""
    import tempfile

    _sweep_folders()
    folder = tempfile.mkdtemp(prefix=_FOLDER_PREFIX)
    _open_folders.add(folder)
    try:
        with open(os.path.join(folder, "owner"), "wb", buffering=0) as owner:
            if _claim(owner.fileno()):
                owner.write(b"claimed")
            yield folder
    finally:
        _discard(folder)
        _open_folders.discard(folder)


def _claim(descriptor: int) -> bool:
    """Take a lock that dies with this process; False if another holds it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _discard(folder: str) -> None:
    import shutil

    # Renamed first, so that nothing more is written there and what resists is swept later.
    with suppress(OSError):
        os.rename(folder, folder + _DISCARDED)
        folder += _DISCARDED
    shutil.rmtree(folder, ignore_errors=True)


def _sweep_folders() -> None:
    import shutil
    import tempfile

    with suppress(OSError):
        parent = tempfile.gettempdir()
        for name in os.listdir(parent):
            if name.startswith(_FOLDER_PREFIX):
                folder = os.path.join(parent, name)
                if folder not in _open_folders and _is_abandoned(folder):
                    shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(folder: str) -> bool:
    import time

    if folder.endswith(_DISCARDED):
        return True
    with suppress(OSError), open(os.path.join(folder, "owner"), "r+b") as owner:
        if os.fstat(owner.fileno()).st_size:
            return _claim(owner.fileno())
    # Never claimed: either it is being made right now, or its maker was killed at that moment.
    with suppress(OSError):
        return time.time() - os.stat(folder).st_mtime > 24 * 3600
    return False
