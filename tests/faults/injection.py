"""Faults at the nth change to the disk, seen through Python's audit events so that none can slip past."""

import errno
import os
import sys
from contextlib import contextmanager, suppress
from functools import cache

_CHANGES = frozenset(("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate", "os.link"))
_armed = []


class Killed(BaseException):
    pass


class Fault:
    """`kill` refuses every later change too, so no clean-up reaches the disk. `full` stops new files."""

    def __init__(self, kind, at):
        self.kind, self.left = kind, at
        self.struck = None
        self.opened = []

    def see(self, event, path):
        if event == "open":
            self.opened.append(path)
        if self.kind == "full" and event not in ("open", "os.mkdir"):
            return
        self.left -= 1
        if self.left >= 0 or (self.struck and self.kind == "interrupt"):
            return
        self.struck = self.struck or f"{self.kind} at {event} {path}"
        if self.kind == "full":
            raise OSError(errno.ENOSPC, "No space left on device", path)
        raise KeyboardInterrupt if self.kind == "interrupt" else Killed


def _audit(event, arguments):
    if not _armed or event not in _CHANGES or isinstance(arguments[0], int):
        return
    path = os.fsdecode(arguments[0])
    if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        return
    if event == "os.mkdir" and os.path.isdir(path):
        return
    # The operating system frees the write lock of a killed process; here, its clean-up has to.
    if "__pycache__" not in path and not path.endswith(os.path.join(".vgt", "lock")):
        _armed[0].see(event, path)


@cache
def _listen():
    sys.addaudithook(_audit)


@contextmanager
def injected(kind, at):
    _listen()
    _armed.append(fault := Fault(kind, at))
    try:
        with suppress(Killed):
            yield fault
    finally:
        _armed.clear()
