import shutil

import pytest

from tests.projects import Game, run_vgt


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch):
    monkeypatch.delenv("VGT_CACHE_DIR", raising=False)


@pytest.fixture
def game(tmp_path):
    """An empty English project that builds PCM in process; see `Game`."""
    return Game(tmp_path / "game")


@pytest.fixture(scope="session")
def built_sample(tmp_path_factory):
    """The folder that `vgt demo` makes. Shared, so only read it."""
    root = tmp_path_factory.mktemp("sample") / "demo"
    result = run_vgt("demo", root)
    assert result.status == 0, result.text
    return root


@pytest.fixture
def sample(built_sample, tmp_path):
    """A built copy of the sample, as a `Game` to change."""
    shutil.copytree(built_sample, tmp_path / "sample")
    return Game(tmp_path / "sample")
