"""Builds the C programs that tests use, once for each run."""

import atexit
import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

import vgt_cli
from tests import needs

HERE = Path(__file__).parent
NATIVE = Path(vgt_cli.__file__).parent / "native"
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
SANITIZED = ["-g", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


def run(*command, **options):
    """What a program prints. It has to succeed, so a sanitizer's report fails the test."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr or done.stdout
    return done.stdout


@functools.cache
def _folder():
    folder = tempfile.mkdtemp(prefix="vgt-native-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _gcc(*arguments):
    run(needs.program("gcc"), "-std=c99", *STRICT, *SANITIZED, f"-I{NATIVE}", *arguments)


@functools.cache
def _library():
    built = _folder() / "vgt.o"
    _gcc("-DVGT_IMPLEMENTATION", "-x", "c", "-c", NATIVE / "vgt.h", "-o", built)
    return built


@functools.cache
def program(name):
    """`name`.c of this folder, under AddressSanitizer and UndefinedBehaviorSanitizer."""
    built = _folder() / name
    _gcc(HERE / f"{name}.c", _library(), "-lm", "-pthread", "-o", built)
    return built
