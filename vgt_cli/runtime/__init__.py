"""Play built events. The names in `__all__` are public; docs/runtime.md is the manual."""

from vgt_cli.runtime.engine import Engine
from vgt_cli.runtime.notices import Notice, Playing

__all__ = ["Engine", "Notice", "Playing"]
