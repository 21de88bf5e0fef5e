"""The files of a delivery, and the line and locale that each is for. Nothing is guessed."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from vgt_cli.audio.lipsync import LIPSYNC_SUFFIXES, looks_like_lipsync
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, error, warning
from vgt_cli.core.locales import COMMON, parse_locale, with_parents
from vgt_cli.core.names import line_name_fault, name_key, nfc
from vgt_cli.pipeline.modules import other_audio, split_suffix
from vgt_cli.pipeline.sent import SentScript, take_key
from vgt_cli.pipeline.stamps import Stamp, list_files, list_folder, stamp_of
from vgt_cli.pipeline.survey import is_junk, is_wav
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.nearest import Speller
from vgt_cli.project.paths import Project

_ARCHIVES = (".zip", ".7z", ".rar")
# Looking for near names costs the number of lines for each file; past this it is no longer a few typos.
_MOST_COMPARISONS = 100_000_000


class Delivered(NamedTuple):
    path: str
    shown: str
    stamp: Stamp
    above: tuple[str, ...]
    """The folders that lead to PATH, which can complete a line's name or settle a tie between modules."""
    top: str | None
    """The name of the folder that was given as PATH; None if the file itself was."""
    below: tuple[str, ...]
    """The folders below PATH, then the file's name without its suffix."""
    lipsync: str | None = None


class Destination(NamedTuple):
    module: str
    line: str
    locale: str


def find_delivered(project: Project, paths: Sequence[Path]) -> tuple[list[Delivered], list[Diagnostic]]:
    delivered: dict[str, Delivered] = {}
    found: list[Diagnostic] = []
    listings: dict[str, dict[str, list[str]]] = {}
    for given in paths:
        whole = os.path.abspath(given)
        place = Place(project.shown(whole))
        above = _folders_above(Path(whole), project)
        if os.path.isdir(whole):
            folder, top = whole, os.path.basename(whole)
            dead: list[str] = []
            files = sorted(each for each in list_files(whole, dead=dead) if _is_meant(each[0]))
            for name in sorted(filter(_is_meant, dead)):
                link = Place(project.shown(os.path.join(whole, name)))
                found.append(
                    error(
                        "no-takes",
                        "this is no file, or a link that leads nowhere",
                        "deliver the file itself",
                        link,
                    )
                )
            if not any(is_wav(each[0]) for each in files):
                found.append(
                    error("no-takes", "there are no WAV files in this folder", "check the path", place)
                )
            beside = _sidecars(each[0] for each in files)
        elif os.path.isfile(whole):
            (folder, name), top = os.path.split(whole), None
            files = [] if name.startswith("._") else [(name, *stamp_of(whole))]
            if folder not in listings:
                listings[folder] = _sidecars(each[0] for each in list_folder(folder)[0])
            beside = listings[folder]
        else:
            found.append(error("no-takes", "there is no such file or folder", "check the path", place))
            continue
        for name, size, modified, changed in files:
            path = os.path.join(folder, *name.split("/"))
            stem, suffix = split_suffix(name)
            if is_wav(name):
                lipsync = _lipsync(folder, beside.get(name_key(stem), ()))
                below = tuple(nfc(stem).split("/"))
                take = Delivered(
                    path, project.shown(path), (size, modified, changed), above, top, below, lipsync
                )
                delivered.setdefault(path, take)
            elif suffix in _ARCHIVES:
                hint = "unpack it, and import the folder"
                found.append(
                    warning("not-a-wav", "archives are not opened", hint, Place(project.shown(path)))
                )
            else:
                found += other_audio(project.shown(path))
    if not delivered and not any(each.is_error for each in found):
        found.append(error("no-takes", "none of these files is a WAV", "give WAV files, or folders of them"))
    return list(delivered.values()), found


def _folders_above(path: Path, project: Project) -> tuple[str, ...]:
    """Those that hold the project too, or are VGT's own, say nothing about a take."""
    if path.is_relative_to(project.state):
        return ()
    own = [folder for folder in path.parents if folder.name and not project.root.is_relative_to(folder)]
    return tuple(nfc(folder.name) for folder in reversed(own))


def _is_meant(path: str) -> bool:
    """`...what.wav` looks hidden, but is a line named for its words: it is refused by name, not skipped."""
    folders, _, name = path.rpartition("/")
    return not is_junk(folders if name.startswith("..") and is_wav(name) else path)


def _sidecars(names: Iterator[str]) -> dict[str, list[str]]:
    by_stem = defaultdict(list)
    for name in names:
        stem, suffix = split_suffix(name)
        if suffix in LIPSYNC_SUFFIXES:
            by_stem[name_key(stem)].append(name)
    return by_stem


def _lipsync(folder: str, names: Sequence[str]) -> str | None:
    for name in sorted(names):
        path = os.path.join(folder, *name.split("/"))
        if looks_like_lipsync(Path(path).read_bytes(), split_suffix(name)[1]):
            return path
    return None


@dataclass(frozen=True)
class Routing:
    """What `--module`, `--locale`, `--new` and `--script` say."""

    module: str | None = None
    locale: str | None = None
    new: bool = False
    script: SentScript | None = None


_Candidate = tuple[str, str]
"""A module and a line."""


class Router:
    def __init__(self, workspace: Workspace, routing: Routing) -> None:
        self._workspace = workspace
        self._settings = workspace.settings
        self._routing = routing
        self._by_path: dict[str, list[_Candidate]] = defaultdict(list)
        self._by_base: dict[str, list[_Candidate]] = defaultdict(list)
        self._bases: dict[str, list[str]] = defaultdict(list)
        self._line_folders: dict[str, set[str]] = defaultdict(set)
        self._text_locales: set[str] = set()
        self._spellers: dict[tuple[str, ...], Speller] = {}
        self._comparisons = 0
        for module in [routing.module] if routing.module else workspace.modules.values():
            lines, text_locales = workspace.sheets.outline(module)
            self._text_locales.update(text_locales)
            for line in lines:
                self._add(name_key(line), (module, line))
        # The studio still calls a renamed line what the script called it.
        self._renamed: dict[_Candidate, _Candidate] = {}
        for (module, name), now in routing.script.renamed.items() if routing.script else ():
            key, module = name_key(name), workspace.spelling(module)
            old = next((each for each in self._by_path.get(key, ()) if each[0] == module), None)
            if old is None:
                self._add(key, old := (module, name))
            self._renamed[old] = workspace.spelling(now[0]), now[1]

    def _add(self, key: str, candidate: _Candidate) -> None:
        self._by_path[key].append(candidate)
        self._by_base[base := key.rpartition("/")[2]].append(candidate)
        self._bases[candidate[0]].append(base)
        self._line_folders[candidate[0]].update(key.split("/")[:-1])

    @cached_property
    def unreadable(self) -> list[Diagnostic]:
        """Sheets and tabs whose lines are unknown, any of which might have been the right one."""
        return [each for each in self._workspace.sheets.diagnostics() if each.hides_rows]

    def route(self, file: Delivered) -> Destination:
        """Raises InputError."""
        folders = [*([nfc(file.top)] if file.top else []), *file.below[:-1]]
        locale, at = self._locale(file, folders)
        if at is not None:
            del folders[at]
        written = file.below[-1]
        pattern = self._settings.take_pattern
        stem = pattern.sub("", written) if pattern else written

        for base in dict.fromkeys([written, stem]):
            candidates, named = self._match(file.above, folders, base)
            if candidates:
                break
        self._refuse_if_unreadable(file, named)
        if script := self._routing.script:
            candidates = list(dict.fromkeys(self._renamed.get(each, each) for each in candidates))
            candidates = [
                each for each in candidates if take_key(*each, locale) in script.words
            ] or candidates
        if len(candidates) > 1:
            names = ", ".join(f"`{module}/{line}`" for module, line in candidates[:6])
            more = f" or {len(candidates) - 6:,} more" if candidates[6:] else ""
            hint = "put it in folders named as its module and line are, or give --module"
            raise _refusal(file, "ambiguous-take", f"this could be {names}{more}", hint)
        if not candidates:
            in_top = file.top is not None and at != 0
            return Destination(*self._new_line(file, [*folders[in_top:], stem], named), locale)

        module, line = candidates[0]
        own = {name_key(part) for part in (module, *line.split("/"))}
        for folder in folders if self._routing.locale is None else ():
            if (
                (other := parse_locale(folder)) != locale
                and name_key(folder) not in own
                and self._is_other_language(other, locale)
            ):
                hint = "give --locale" + (
                    "" if other in self._settings.voice_locales else f", or make {other} a voice locale"
                )
                raise _refusal(
                    file, "ambiguous-locale", f"this would be a {locale} take, but it is in `{folder}`", hint
                )
        return Destination(module, line, locale)

    def _is_other_language(self, other: str | None, locale: str) -> bool:
        """An `en-US` take may lie in a folder `en`, unless that is a voice of its own."""
        settings = self._settings
        is_written = other == settings.source_locale or other in self._text_locales
        return other in settings.voice_locales or (is_written and other not in with_parents(locale))

    def _locale(self, file: Delivered, folders: list[str]) -> tuple[str, int | None]:
        """The locale, and which folder is named for it."""
        named = [parse_locale(folder) for folder in folders]
        voices = self._settings.voice_locales
        # `common` comes second because it is a likely name for a module too.
        locale = self._routing.locale or next((each for each in named if each in voices), None)
        only = self._routing.script.locales if self._routing.script else voices
        locale = locale or (COMMON if COMMON in named else only[0] if len(only) == 1 else None)
        if locale is None:
            hint = f"give --locale, or put it in a folder named {' or '.join(self._settings.take_locales)}"
            raise _refusal(file, "ambiguous-locale", "nothing says which language this take is in", hint)
        return locale, named.index(locale) if locale in named else None

    def _match(
        self, above: Sequence[str], folders: list[str], base: str
    ) -> tuple[list[_Candidate], list[str]]:
        """The lines that fit best, and the modules that the command or the delivery's folders name."""
        modules = self._workspace.modules
        keys = [name_key(part) for part in (*above, *folders, base)]
        module = self._routing.module
        for start in range(max(0, len(keys) - 16), len(keys) + 1):
            exact = start < len(keys)
            fitting = (
                self._by_path.get("/".join(keys[start:]), []) if exact else self._by_base.get(keys[-1], [])
            )
            around = keys[:start] if exact else keys[:-1]
            # A take in one module's folder is never handed to another that happens to have the name.
            named = [module] if module else [modules[key] for key in around[len(above) :] if key in modules]
            fitting = [each for each in fitting if not named or each[0] in named]
            if self._routing.new or not exact:
                fitting = [
                    each for each in fitting if not self._belongs_to_others(each, around[len(above) :])
                ]
            if fitting:
                for key in reversed(around):
                    if nearest := [each for each in fitting if name_key(each[0]) == key]:
                        return nearest, named
                return fitting, named
        return [], named

    def _belongs_to_others(self, candidate: _Candidate, folders: list[str]) -> bool:
        """`cook/hello.wav` is not `guard/hello` in a module that has other lines under `cook/`."""
        module, line = candidate
        own = name_key(f"{module}/{line}").split("/")
        return any(folder in self._line_folders[module] and folder not in own for folder in folders)

    def _refuse_if_unreadable(self, file: Delivered, named: list[str]) -> None:
        folders = tuple(f"{self._workspace.folder(module).path}/" for module in named)
        for fault in self.unreadable:
            if not named or (fault.file or "").startswith(("configs/", *folders)):
                message = f"its line may be in {fault.place}, which cannot be read: {fault.message}"
                raise _refusal(file, "unreadable-sheet", message, fault.hint)

    def _new_line(self, file: Delivered, parts: list[str], named: list[str]) -> _Candidate:
        module, name = self._routing.module, "/".join(parts)
        if module and (self._routing.new or not self._by_path):
            if fault := line_name_fault(name):
                raise _refusal(file, "bad-name", f"the line name `{name}` {fault}", "rename the file")
            return module, name
        where = f"of module `{named[-1]}` " if named else ""
        remedy = "--new" if module else "--module NAME --new"
        hint = (
            f"{self._suggest(parts[-1], named)}rename the file, add a row for it, or import it with {remedy}"
        )
        raise _refusal(file, "unmatched-take", f"no sheet {where}names `{name}`", hint)

    def _suggest(self, base: str, modules: list[str]) -> str:
        pools: list[Collection[str]] = [self._bases[module] for module in modules] or [self._by_base]
        self._comparisons += sum(map(len, pools))
        if self._comparisons > _MOST_COMPARISONS:
            return ""
        if (speller := self._spellers.get(tuple(modules))) is None:
            speller = self._spellers[tuple(modules)] = Speller(base for pool in pools for base in pool)
        near = [
            f"`{module}/{line}`"
            for key in speller.nearest(base, 3)
            for module, line in self._by_base[key]
            if not modules or module in modules
        ]
        return f"did you mean {' or '.join(near[:3])}? " if near else ""


def _refusal(file: Delivered, code: str, message: str, hint: str) -> InputError:
    return InputError(error(code, message, hint, Place(file.shown)))
