"""Finding a model: downloaded or read from a folder, converted once, and kept in the user's cache."""

import json
import logging
import os
import re
import shutil
import warnings
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from vgt_cli.core.diagnostics import InputError, MachineError, Place, error
from vgt_cli.core.digests import digest
from vgt_cli.core.disk.files import file_sha256, write_file
from vgt_cli.core.running.progress import Progress, no_progress

DEFAULT_MODEL = "small"
SIZES = {
    "tiny": "openai/whisper-tiny",
    "base": "openai/whisper-base",
    "small": "openai/whisper-small",
    "turbo": "openai/whisper-large-v3-turbo",
}
"""Each with its name on Hugging Face."""

_LIBRARIES = ("anyascii", "ctranslate2", "huggingface_hub", "platformdirs", "safetensors", "tokenizers")
_SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_CONVERTED_FILES = ("config.json", "vocabulary.json", "tokenizer.json", "model.bin")
# Written last, so a folder that has it is whole.
_RECEIPT = "receipt.json"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_FOLDER_HINT = f"or give `--model` a folder that holds Whisper's {', '.join(_SOURCE_FILES)}"


class Model(NamedTuple):
    """A converted model on this machine."""

    folder: Path
    width: int
    """Tells the sizes apart: 384 is tiny, 512 base, 768 small and 1280 turbo."""


def require_speech() -> None:
    if absent := [name for name in _LIBRARIES if not find_spec(name)]:
        message = f"listening needs the `speech` extra, and {', '.join(absent)} cannot be found"
        raise MachineError(error("no-speech", message, "install VGT with its `speech` extra"))


def prepare_model(name: str | None = None, progress: Progress = no_progress) -> Model:
    """`name` is one of `SIZES`, a name on Hugging Face, or a folder. Only the first use needs a network."""
    require_speech()
    from filelock import FileLock
    from platformdirs import user_cache_path

    source = _source(name or DEFAULT_MODEL)
    cache = Path(os.environ.get("VGT_MODEL_DIR") or user_cache_path("vgt", appauthor=False) / "models")
    folder = cache.absolute() / _cache_name(source)
    if model := _intact(folder):
        return model
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if model := _intact(folder):
            return model
        files = source if isinstance(source, Path) else _download(source, progress)
        return _convert(files, folder, progress)


def short_name(name: str) -> str:
    """One for each model on Hugging Face, however it was asked for."""
    sizes = {full: size for size, full in SIZES.items()}
    return sizes.get(name) or name.removeprefix("openai/whisper-")


def model_identity(name: str) -> str:
    """Equal for two names of one model. A folder's changes with its files."""
    return _cache_name(_source(name))


def _source(name: str) -> Path | str:
    """A folder, or a name on Hugging Face."""
    if name in SIZES:
        return SIZES[name]
    folder = Path(os.path.expanduser(name))
    if folder.is_dir():
        if absent := [file for file in _SOURCE_FILES if not (folder / file).is_file()]:
            message = f"this folder is no Whisper model: it lacks {', '.join(absent)}"
            hint = "copy them from the model's page on Hugging Face, such as that of openai/whisper-base"
            raise InputError(error("bad-model", message, hint, Place(folder.as_posix())))
        return folder.resolve()
    if not _HUB_NAME.fullmatch(name):
        raise _unknown(name)
    return name


def _unknown(name: str) -> InputError:
    hint = f"use {', '.join(SIZES)} or the name of a Whisper model on Hugging Face; {_FOLDER_HINT}"
    return InputError(error("unknown-model", f"there is no model or folder `{name}`", hint))


def _cache_name(source: Path | str) -> str:
    if isinstance(source, str):
        return source.replace("/", "--")
    stats = [(source / file).stat() for file in _SOURCE_FILES]
    return "folder-" + digest(str(source), [(each.st_size, each.st_mtime_ns) for each in stats]).hex()[:16]


def _intact(folder: Path) -> Model | None:
    """None if it is absent or damaged, and so has to be converted."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        receipt = json.loads((folder / _RECEIPT).read_bytes())
        if receipt["sha256"] == _hashes(folder):
            return Model(folder, receipt["width"])
    return None


def _hashes(folder: Path) -> dict[str, str]:
    return {file: file_sha256(folder / file) for file in _CONVERTED_FILES}


def _download(name: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError, RepositoryNotFoundError
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if megabytes := int((self.total or 0) // 10**6):
                progress(f"Downloading {name}, in MB", int(self.n // 10**6), megabytes)

    # It logs each retry of a fault that is reported here.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    # Most users of Windows may not make links. That costs nothing here, where one revision is kept.
    warnings.filterwarnings("ignore", "`huggingface_hub` cache-system uses symlinks")
    try:
        paths = [hf_hub_download(name, file, tqdm_class=Bar) for file in _SOURCE_FILES]
    except (RepositoryNotFoundError, RemoteEntryNotFoundError):
        raise _unknown(name) from None
    except Exception as failure:  # Its HTTP libraries raise many kinds.
        why = str(failure).partition("\n")[0] or type(failure).__name__
        hint = f"check the name, the network and the disk, and run this again; {_FOLDER_HINT}"
        raise MachineError(error("no-model", f"`{name}` cannot be downloaded: {why}", hint)) from None
    return Path(paths[0]).parent


def _convert(source: Path, folder: Path, progress: Progress) -> Model:
    from vgt_cli.speech.convert import convert

    progress("Converting the model", 0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    try:
        convert(source, folder)
        width = json.loads((source / "config.json").read_bytes())["d_model"]
    except OSError:
        raise
    except Exception as failure:  # safetensors and CTranslate2 raise many kinds.
        why = f"it lacks {failure}" if isinstance(failure, KeyError) else str(failure)
        hint = "use a multilingual Whisper; if this is one, it is damaged: delete it, and download it again"
        place = Place(source.as_posix())
        raise InputError(error("bad-model", f"this model cannot be used: {why}", hint, place)) from None
    write_file(folder / _RECEIPT, json.dumps({"width": width, "sha256": _hashes(folder)}).encode())
    progress("Converting the model", 1, 1)
    return Model(folder, width)
