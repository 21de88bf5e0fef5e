import pytest

from tests.runtime.builds import loaded, write_build
from tests.traces.world import write_world


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    write_world(folder)
    return folder


@pytest.fixture
def engine_for(tmp_path):
    """Writes a build in `tmp_path`, and gives an engine with it loaded."""
    engines = []

    def make(takes, events=(), *, engine=None, **build):
        write_build(tmp_path, takes, events, **build)
        engines.append(loaded(tmp_path, **engine or {}))
        return engines[-1]

    yield make
    for engine in engines:
        engine.close()
