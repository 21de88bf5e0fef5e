"""A loaded module: its mapped banks, and the few events decoded from them."""

from collections import OrderedDict
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from vgt_cli.bank import Bank, BankError, TextBank, Voice, VoiceBank, layout
from vgt_cli.bank.index import IndexedModule, PackInfo
from vgt_cli.core.names import bank_key
from vgt_cli.runtime.selection import Selector

LineBank = TypeVar("LineBank", TextBank, VoiceBank)


class Subtitle(NamedTuple):
    locale: str
    text: str


class Recording(NamedTuple):
    locale: str
    take: Voice
    file: str
    """Relative to the build's folder."""
    codec: str


class Languages(NamedTuple):
    """The installed banks of two chains, in order, by locale."""

    voices: dict[str, VoiceBank]
    texts: dict[str, TextBank]
    files: ExitStack


class Module:
    def __init__(
        self, folder: Path, indexed: IndexedModule, pack: PackInfo, voice: str | None, text: str | None
    ) -> None:
        self.name = indexed.name
        self.key = bank_key(self.name)
        self._folder, self._indexed, self._pack = folder, indexed, pack
        self._selectors: OrderedDict[bytes, Selector] = OrderedDict()
        with ExitStack() as opened:
            self.bank = opened.enter_context(Bank.open(folder / layout.events_file(self.name)))
            self._languages = self.open_languages(voice, text)
            opened.pop_all()

    def close(self) -> None:
        self.bank.close()
        self._languages.files.close()

    def open_languages(self, voice: str | None, text: str | None) -> Languages:
        voices = [step for step in self._pack.voice_chain(voice) if step in self._indexed.voice_locales]
        texts = [step for step in self._pack.text_chain(text) if step in self._indexed.text_locales]
        with ExitStack() as files:
            return Languages(
                self._open(VoiceBank, ((step, layout.voice_file(step, self.name)) for step in voices), files),
                self._open(TextBank, ((step, layout.text_file(step, self.name)) for step in texts), files),
                files.pop_all(),
            )

    def use_languages(self, languages: Languages) -> None:
        self._languages.files.close()
        self._languages = languages

    def selector(self, event: str) -> Selector:
        """Raises KeyError for an unknown event, and BankError for a damaged one."""
        key = bank_key(event)
        if found := self._selectors.get(key):
            self._selectors.move_to_end(key)
            return found
        try:
            self._selectors[key] = found = Selector(self.bank[event])
        except (ValueError, TypeError, AttributeError):
            raise BankError("bad-record", f"the record `{event}` has the wrong shape") from None
        if len(self._selectors) > self.bank.max_cached_events:
            self._selectors.popitem(last=False)
        return found

    def subtitle(self, line: str) -> Subtitle | None:
        for locale, bank in self._languages.texts.items():
            if text := bank.get(line):
                return Subtitle(locale, text)
        return None

    def recording(self, line: str) -> Recording | None:
        for locale, bank in self._languages.voices.items():
            take = bank.get(line)
            if take and take.frames:
                file = layout.audio_file(locale, self.name, int(take.resource_id), self._pack.extension)
                return Recording(locale, take, file, self._pack.codec)
        return None

    def _open(
        self, kind: type[LineBank], files: Iterable[tuple[str, str]], opened: ExitStack
    ) -> dict[str, LineBank]:
        banks = {}
        for locale, file in files:
            # A player need not have installed every language.
            with suppress(FileNotFoundError):
                banks[locale] = opened.enter_context(kind.open(self._folder / file))
        return banks
