"""Where each built file lies, relative to `build/<platform>/`."""

BASE_PACK = "base"


def index_file(pack: str = BASE_PACK) -> str:
    return "index.vgt" if pack == BASE_PACK else f"index.{pack}.vgt"


def is_index_file(name: str) -> bool:
    return name.startswith("index.") and name.endswith(".vgt") and "/" not in name


def events_file(module: str) -> str:
    return f"events/{module}.vgt"


def text_file(locale: str, module: str) -> str:
    return f"text/{locale}/{module}.vgt"


def voice_file(locale: str, module: str) -> str:
    return f"voice/{locale}/{module}.vgt"


def audio_file(locale: str, module: str, resource_id: int, extension: str) -> str:
    return f"voice/{locale}/{module}/{resource_id}.{extension}"
