"""Knowing a nameless file without listening, because it is a take already, and was not found wrong."""

from collections import defaultdict

from vgt_cli.project.proofs import WRONG
from vgt_cli.sources.module.model import Module
from vgt_cli.sources.module.proofs import proof_of
from vgt_cli.speech.matching import Fit, Match


class KnownTakes:
    def __init__(self, locale: str) -> None:
        self._locale = locale
        self._by_sha256: dict[str, list[Match]] = defaultdict(list)

    def note(self, module: Module) -> Module:
        """Gives the module back, so that modules can be noted on their way elsewhere, one at a time."""
        for line in module.lines.values():
            take = line.takes.get(self._locale)
            if take and (proof := proof_of(line, take)) and proof.judgement.verdict != WRONG:
                match = Match(proof.judgement.heard, Fit.SURE, (str(module.ref(line)),))
                self._by_sha256[take.sha256].append(match)
        return module

    def match(self, sha256: str) -> Match | None:
        """None too if several lines have that file."""
        matches = self._by_sha256.get(sha256, [])
        return matches[0] if len(matches) == 1 else None
