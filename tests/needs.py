"""What a test needs from the machine. Without it the test is skipped visibly, or fails under CI."""

import os
import shutil
from pathlib import Path

import pytest


def missing(what):
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def program(name):
    """The full path of a program on PATH."""
    return shutil.which(name) or missing(name)


def corpus(kind):
    """A folder of real-world files, which cannot be kept in this repository; optional everywhere."""
    beside = sorted(Path(__file__).resolve().parents[2].glob(f"*/corpus/{kind}/expected.tsv"))
    root = os.environ.get("VGT_CORPUS") or next((path.parents[1] for path in beside), None)
    if not root or not Path(root, kind).is_dir():
        pytest.skip("set VGT_CORPUS to a folder of real-world files to run this")
    return Path(root, kind)
