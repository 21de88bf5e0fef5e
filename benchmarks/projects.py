"""Generated projects and deliveries."""

import io
import itertools
import wave
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
import soxr
import xlsxwriter

from vgt_cli.pipeline.scaffold import sample_folder

TINY_RATE = 8000


def write_settings(project: Path, platform: str) -> None:
    (project / "configs").mkdir(parents=True, exist_ok=True)
    (project / "configs/vgt.toml").write_text(f"[platforms.desktop]\n{platform}\n", encoding="utf-8")


def line_name(module: int, number: int) -> str:
    return f"m{module:03}_bark_{number // 4:05}_{number % 4}"


def write_sheet(project: Path, module: int, rows: int, first_direction: str = "") -> None:
    """Four variations to an event, saved with shared strings as Excel does."""
    folder = project / f"modules/m{module:03}"
    folder.mkdir(parents=True, exist_ok=True)
    with xlsxwriter.Workbook(folder / "events.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Event", "Line", "Speaker", "Text", "Text:ja", "Weight", "Data:pose"])
        for number in range(rows):
            words = [f"This is line {number} of module {module}.", f"第{module}章の台詞{number}です。"]
            cells = [
                f"bark_{number // 4}",
                line_name(module, number),
                f"Guard {number % 7}",
                *words,
                1 + number % 3,
            ]
            sheet.write_row(number + 1, 0, [*cells, "" if number else first_direction])


def tiny_take(number: int) -> bytes:
    """A tenth of a second, different for each number: what is measured is the cost for each file."""
    samples = np.random.default_rng(number).normal(0, 3000, TINY_RATE // 10) * np.hanning(TINY_RATE // 10)
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, TINY_RATE, 0, "NONE", ""))
        wav.writeframes(samples.astype("<i2").tobytes())
    return file.getvalue()


def write_tiny_takes(folder: Path, names: Iterable[str], first_number: int = 0) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(names, first_number):
        (folder / f"{name}.wav").write_bytes(tiny_take(number))


def large_project(folder: Path, takes: int, per_module: int) -> tuple[Path, Path]:
    """The project and its delivery. It builds PCM, so that the encoder's time hides none of VGT's."""
    project, delivery = folder / "project", folder / "delivery"
    write_settings(project, 'transcoder = "builtin"\ncodec = "pcm"')
    for module in range(takes // per_module):
        write_sheet(project, module, per_module)
        names = (line_name(module, number) for number in range(per_module))
        write_tiny_takes(delivery / f"m{module:03}", names, module * per_module)
    return project, delivery


def spoken_project(folder: Path, takes: int) -> tuple[Path, Path]:
    """Takes of about three seconds at 44.1 kHz, each joined from three of the sample's."""
    project, delivery = folder / "project", folder / "delivery"
    write_settings(project, 'transcoder = "ffmpeg"\ncodec = "vorbis"\nquality = 4')
    files = sorted(sample_folder().glob("modules/*/audio/**/*.wav"))
    pieces = [soxr.resample(*soundfile.read(path), 44100) for path in files]
    choices = itertools.permutations(pieces, 3)
    for module in range(max(1, takes // 50)):
        write_sheet(project, module, 50)
        (delivery / f"m{module:03}").mkdir(parents=True)
        for number in range(50):
            target = delivery / f"m{module:03}/{line_name(module, number)}.wav"
            soundfile.write(target, np.concatenate(next(choices)), 44100, "PCM_16")
    return project, delivery
