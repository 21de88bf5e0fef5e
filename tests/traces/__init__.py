"""Calls in, decisions out: what every implementation of the director must match.

docs/director.md gives the format. `world` writes builds, `scripts` makes random scripts for any build, and
`runner.run_trace` gives the Python director's answers.
"""

from pathlib import Path

TRACE_FILES = sorted(Path(__file__).parent.glob("*.trace"))
