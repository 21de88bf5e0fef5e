"""Diagnostics as the page shows them. Hints speak of commands and flags, where it has controls."""

import re

from vgt_cli.core.diagnostics import Diagnostic

_STAGING = re.compile(r"\.vgt/uploads/[0-9a-f]{8}/[0-9a-f]{8}/")
_CONTROLS = [
    (re.compile(flag), control)
    for flag, control in {
        "import it with --replace": "turn on Replace",
        "import it with --module NAME --new": "choose a Module and turn on New lines",
        "import it with --new": "turn on New lines",
        "give --locale": "choose a Language",
        "give --module": "choose a Module",
        "say which module the new lines belong to": "choose a Module, or turn off New lines",
        "package with --allow-scratch": "package with scratch takes",
        "without --script": "without a Script",
        "run `vgt import` with no path to adopt it": "adopt it under Problems",
        "run `vgt import`$": "drop it on its row or on Import",
        "keep it with `vgt accept .*`": "accept the take as it is",
    }.items()
]


def as_dropped(path: str) -> str:
    """Without the folder that the studio keeps it in."""
    return _STAGING.sub("", path)


def worded(found: Diagnostic) -> dict[str, str | None]:
    hint = found.hint
    for flag, control in _CONTROLS:
        hint = flag.sub(control, hint)
    file = found.file and as_dropped(found.file)
    return found._replace(file=file, message=as_dropped(found.message), hint=hint)._asdict()
