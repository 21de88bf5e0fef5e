"""Past a limit of the whole project, a refusal that names it, in little memory."""

import itertools
import os
import string
import sys

import pytest

from tests.projects import spawn_vgt
from vgt_cli.core import limits

LOCALES = ["".join(pair) for pair in itertools.product(string.ascii_lowercase, repeat=2)][:129]


def many_modules(game):
    for number in range(10_001):
        game.write(f"modules/m{number}/events.csv", "Event,Line\ne,a\n")


def many_voices(game):
    game.settings(voices=LOCALES)


def many_subtitles(game):
    game.sheet("m", ["Event", "Line", *(f"Text:{each}" for each in LOCALES)], ["e", "a", *LOCALES])


def long_name(game):
    game.sheet("m", "Event,Line", "e," + "a/" * 30_000 + "a")


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
@pytest.mark.parametrize(
    ("fill", "limit"),
    [(many_modules, "10,000"), (many_voices, "128"), (many_subtitles, "128"), (long_name, "512")],
)
def test_a_refusal_names_the_limit(game, fill, limit):
    import resource

    fill(game)
    result = spawn_vgt(
        *("-C", game.root, "build-modules", "--json"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29)),
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
    )
    (fault,) = (each for each in result["diagnostics"] if each["severity"] == "error")
    assert result.status == 1 and f"limit of {limit}" in fault["message"]
    assert not game.build.exists()


def test_the_limit_on_lines_counts_all_modules(game, monkeypatch):
    monkeypatch.setattr(limits, "PROJECT_LINES", 3)
    game.add("a", "x", "y")
    game.add("b", "x")
    game.ok("build-modules")
    before = game.sources()
    assert game.run("import", game.deliver("z"), "--module", "b").errors == ["limit"]
    assert game.sources() == before
    game.sheet("c", "Event,Line", "e,x")
    for command in ("validate", "build-modules", "package"):
        assert game.run(command).errors == ["limit"]
