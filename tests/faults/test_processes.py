"""Real signals to real commands, and encoders that misbehave."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.faults.games import everything
from tests.projects import VGT, Game

# It misbehaves only while there is a file that says how, so the settings never change.
ENCODER = """
import os, sys, time
source, target = sys.argv[1:]
content = open(source, 'rb').read()
if os.path.exists('../misdeed'):
    exec(open('../misdeed').read())
open(target, 'wb').write(content)
"""
HANG = "open(f'../hung-{os.getpid()}', 'w').close(); time.sleep(100)"


def game_with_encoder(root, lines, more=""):
    game = Game(root)
    command = json.dumps([sys.executable, "-IS", "encoder.py", "{input}", "{output}"])
    game.settings(
        platform=f'transcoder = "command"\ncodec = "pcm"\nextension = "wav"\ncommand = {command}\n{more}'
    )
    game.write("encoder.py", ENCODER)
    game.sheet("m", "Event,Line", *(f"e,line{number}" for number in range(lines)))
    game.deliver(*(f"line{number}" for number in range(lines)), seconds=0.05)
    return game


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    game = game_with_encoder(tmp_path_factory.mktemp("twin") / "game", 8)
    game.ok("import", game.delivery, "-j", 1)
    game.ok("package", "-j", 1)
    return everything(game)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("command", "jobs", "name"),
    [
        ("import", 2, "SIGKILL"),
        ("build-modules", 2, "SIGINT"),
        ("package", 1, "SIGKILL"),
        ("import", 1, "SIGINT"),
    ],
)
def test_a_signal_leaves_no_process_and_no_harm(tmp_path, undisturbed, command, jobs, name):
    game = game_with_encoder(tmp_path / "game", 8)
    if command != "import":
        game.ok("import", game.delivery, "--no-transcode")
    (tmp_path / "misdeed").write_text(HANG, encoding="utf-8")
    argv = [*VGT, "-C", game.root, command, *[game.delivery] * (command == "import"), "-j", str(jobs)]

    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=as_in_a_terminal
    ) as vgt:
        family = []
        try:
            wait_until(lambda: vgt.poll() is not None or len(list(tmp_path.glob("hung-*"))) >= jobs)
            family = psutil.Process(vgt.pid).children(recursive=True)
            assert len(family) >= jobs
            # A terminal sends Ctrl-C to the workers too; a kill gives them no notice.
            (os.killpg if name == "SIGINT" else os.kill)(vgt.pid, getattr(signal, name))
            wait_until(lambda: vgt.poll() is not None and all(map(has_ended, family)))
        finally:
            for process in [vgt, *(each for each in family if not has_ended(each))]:
                process.kill()
        said = vgt.stderr.read().decode()
    assert "Traceback" not in said
    assert (vgt.returncode, "Ctrl-C" in said) == ((130, True) if name == "SIGINT" else (-9, False))
    assert not (game.build / "index.vgt").exists()

    (tmp_path / "misdeed").unlink()
    game.ok("import", game.delivery, "-j", 1)
    game.ok("package", "-j", 1)
    assert everything(game) == undisturbed
    assert not list((tmp_path / "temporary").iterdir())


def test_imports_started_together_never_share_an_id(game):
    game.settings("[defaults]\nid_ranges = [[1, 99]]")
    commands = [
        ["import", game.deliver(f"{name}/a", f"{name}/b") / name, "--module", name, "--no-transcode"]
        for name in "xy"
    ]
    running = [
        subprocess.Popen([*VGT, "-C", game.root, *each], stdout=subprocess.DEVNULL) for each in commands
    ]
    for status, command in zip([each.wait() for each in running], commands, strict=True):
        assert status in (0, 3)
        if status:
            game.ok(*command)
    assert sorted(game.ids().values()) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("misdeed", "status"),
    [
        ("os._exit(9)", 3),
        ("content = b'rubbish'", 3),
        ("if content[22] == 2: os._exit(9)", 1),
        ("if content[22] == 2: content = content[: len(content) // 2]", 1),
        ("if content[22] == 2: " + HANG, 1),
    ],
    ids=["always crashes", "always rubbish", "crashes on one", "cuts one", "hangs on one"],
)
def test_a_bad_encoder_leaves_the_last_package_standing(tmp_path, misdeed, status):
    hangs = HANG in misdeed
    game = game_with_encoder(tmp_path / "game", 1, "timeout_seconds = 1.5" if hangs else "")
    game.ok("import", game.delivery, "-j", 1)
    game.ok("package", "-j", 1)
    (tmp_path / "misdeed").write_text(misdeed, encoding="utf-8")
    game.deliver("line0", channels=2)
    results = [game.run("import", game.delivery, "--replace", "-j", 1)]
    imported = everything(game)
    assert imported["modules/m/audio/en/line0.wav"] == (game.delivery / "line0.wav").read_bytes()
    results += [] if hangs else [game.run(command, "-j", 1) for command in ("build-modules", "package")]
    for result in results:
        (fault,) = (each for each in result["diagnostics"] if each["severity"] == "error")
        assert result.status == status
        assert status == 3 or fault["file"] == "modules/m/audio/en/line0.wav"
    assert everything(game) == imported
    assert not any(psutil.pid_exists(int(path.name[5:])) for path in tmp_path.glob("hung-*"))
    (tmp_path / "misdeed").unlink()
    assert game.ok("package", "-j", 1)["transcoded"] == 1
