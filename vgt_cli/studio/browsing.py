"""The page's views of a snapshot: the overview, pages of rows and of problems, and one row in full."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from vgt_cli.core.diagnostics import Diagnostic
from vgt_cli.core.events import Event
from vgt_cli.core.filters import WORD_OPS
from vgt_cli.core.names import name_key
from vgt_cli.core.script import ScriptEvent
from vgt_cli.pipeline.explain import explain
from vgt_cli.rules.model import Line
from vgt_cli.studio.activity import Json
from vgt_cli.studio.asked import Asked
from vgt_cli.studio.mirror import Snapshot
from vgt_cli.studio.sheet_view import Listed, searchable
from vgt_cli.studio.wording import worded

Result = TypeVar("Result")

PAGE = 100
_MOST_VERDICTS = 100
_MOST_SUGGESTIONS = 24
_RESULTS_KEPT = 8


def overview(snapshot: Snapshot) -> Json:
    settings, modules = snapshot.settings, snapshot.modules.values()
    texts = sorted({locale for each in modules for locale in each.view.summary.text_locales})
    kinds = Counter((each.severity, each.code) for each in snapshot.diagnostics)
    return {
        "fault": [each._asdict() for each in snapshot.fault],
        "voices": settings.voice_locales if settings else [],
        "take_locales": settings.take_locales if settings else [],
        "reference": settings and settings.reference_locale,
        "texts": list(dict.fromkeys([settings.source_locale, *texts])) if settings else [],
        "platforms": list(settings.platforms) if settings else [],
        "unreadable": snapshot.unreadable,
        "has_filters": any(each.view.has_filters for each in modules),
        "modules": [
            {
                "name": each.view.module.name,
                "lines": len(each.view.module.script.lines),
                "coverage": each.view.coverage,
                "is_outdated": each.kept is not None,
            }
            for each in modules
        ],
        "problems": [{"severity": key[0], "code": key[1], "count": count} for key, count in kinds.items()],
    }


class Browser:
    """For one snapshot. It remembers recent searches, so that scrolling only slices a list."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._results: dict[object, Any] = {}

    def rows(self, asked: Asked) -> Json:
        module, locale, status = (asked.optional(name, str) for name in ("module", "locale", "status"))
        terms = tuple(searchable(asked.optional("search", str) or "").split())
        found, counts = self._remembered(self._search, module, terms, locale)
        if status:
            found = self._remembered(self._with_status, module, terms, locale, status)
        start, text = asked.count("offset"), asked.optional("text", str)
        page = [
            _row(row, text, terms) | {"starts": at == 0 or row.scripted is not found[at - 1].scripted}
            for at, row in enumerate(found[start : start + PAGE], start)
        ]
        return {"total": len(found), "items": page, "counts": counts, "index": self._index(found, asked)}

    def problems(self, asked: Asked) -> Json:
        terms = tuple(searchable(asked.optional("search", str) or "").split())
        found = self._remembered(self._problems, asked.optional("kind", str), terms)
        start = asked.count("offset")
        return {"total": len(found), "items": [self._problem(each) for each in found[start : start + PAGE]]}

    def detail(self, asked: Asked) -> Json:
        view = self.snapshot.view(asked.text("module"))
        line = view and view.module.lines.get(name_key(asked.text("line")))
        if not (view and line):
            return {"line": None, "event": None}
        scripted = view.module.script.events.get(name_key(asked.optional("event", str) or ""))
        return {"line": self._line(line), "event": scripted and _event(scripted, view.module.lines, asked)}

    def _remembered(self, work: Callable[..., Result], *arguments: object) -> Result:
        key = work.__name__, arguments
        result: Result | None = self._results.get(key)
        if result is None:
            result = work(*arguments)
            self._results = dict([*self._results.items()][1 - _RESULTS_KEPT :]) | {key: result}
        return result

    def _search(
        self, module: str | None, terms: Sequence[str], locale: str | None
    ) -> tuple[list[Listed], Json]:
        found: list[Listed] = []
        for key, loaded in self.snapshot.modules.items():
            if module is None or key == name_key(module):
                found += loaded.view.rows
        for term in terms:
            found = [row for row in found if term in row.words]
        counts: Counter[str] = Counter(all=len(found))
        columns = self._columns(locale)
        for statuses, count in Counter(row.statuses for row in found).items():
            counts.update(dict.fromkeys(statuses[columns], count))
        return found, counts

    def _with_status(
        self, module: str | None, terms: Sequence[str], locale: str | None, status: str
    ) -> list[Listed]:
        found, columns = self._remembered(self._search, module, terms, locale)[0], self._columns(locale)
        return [row for row in found if status in row.statuses[columns]]

    def _columns(self, locale: str | None) -> slice:
        voices = self.snapshot.settings.voice_locales if self.snapshot.settings else ()
        return slice(at := voices.index(locale), at + 1) if locale in voices else slice(None)

    def _index(self, found: Sequence[Listed], asked: Asked) -> int | None:
        """Where the selected row is now, after a save or a new search."""
        if not (wanted := asked.optional("find", dict)):
            return None
        row = Asked(wanted)
        module, event, line = row.text("module"), row.optional("event", str), row.text("line")
        fitting = [
            at
            for at, each in enumerate(found)
            if each.line.name == line
            and each.module == module
            and (each.scripted.event.name if each.scripted else None) == event
        ]
        return min(fitting, key=lambda at: abs(found[at].number - row.count("number")), default=None)

    def _problems(self, kind: str | None, terms: Sequence[str]) -> Sequence[Diagnostic]:
        found = [each for each in self.snapshot.diagnostics if kind in (None, each.code, each.severity)]
        if terms:
            texts = (searchable(f"{each.code} {each.place} {each.message}") for each in found)
            found = [each for each, text in zip(found, texts, strict=True) if all(t in text for t in terms)]
        return found

    def _problem(self, found: Diagnostic) -> Json:
        folder = (found.file or "").split("/")[1:2]
        own = self.snapshot.view(folder[0]) if folder else None
        views = [own] if own else [each.view for each in self.snapshot.modules.values() if found.cell]
        row = next(filter(None, (view.row_of(found) for view in views)), None)
        stale = None
        if row and row.line.script and found.code == "stale-take":
            line, place = row.line, row.line.script.place
            takes = (each for each in line.takes.values() if line.is_stale(each) and not each.is_scratch)
            if take := next((each for each in takes if place(f"text:{each.locale}") == found.place), None):
                stale = {"locale": take.locale, "words": line.words(take.locale)}
        return {**worded(found), "row": row and _identity(row), "stale": stale}

    def _line(self, line: Line) -> Json:
        script, takes = line.script, []
        for locale in self.snapshot.settings.voice_locales if self.snapshot.settings else ():
            shown: Json = {"locale": locale, "status": line.status(locale)}
            if take := line.take_for(locale):
                shown |= {"file": take.file, "own_locale": take.locale, "words": line.words(take.locale)}
                shown["made_for"] = take.record and take.record.words
                if facts := take.facts:
                    shown |= {"seconds": facts.seconds, "rate": facts.rate, "lufs": facts.loudness_lufs}
            takes.append(shown)
        return {
            "name": line.name,
            "id": line.id,
            "direction": script.direction if script else "",
            "text": script.text if script else {},
            "takes": takes,
        }


def _identity(row: Listed) -> Json:
    event = row.scripted.event.name if row.scripted else None
    return {"module": row.module, "event": event, "number": row.number, "line": row.line.name}


def _row(row: Listed, wanted: str | None, terms: Sequence[str]) -> Json:
    texts = row.line.script.text if row.line.script else {}
    # A row that was found by another language's words shows those words.
    locales = sorted(texts, key=lambda each: each != wanted)
    locale = max(locales, key=lambda each: sum(term in searchable(texts[each]) for term in terms), default="")
    shown: Json = {
        "id": row.line.id,
        "statuses": row.statuses,
        "text": texts.get(locale, ""),
        "locale": locale,
    }
    if row.scripted:
        event = row.scripted.event
        entry = event.entries[row.number]
        shown |= {"type": event.type, "entries": len(event.entries), "order": entry.order}
        shown |= {"speaker": entry.speaker, "share": entry.probability}
        shown["filters"] = [[each.field, str(each)] for each in entry.filters]
    return _identity(row) | shown


def _event(scripted: ScriptEvent, lines: dict[str, Line], asked: Asked) -> Json:
    event, locale = scripted.event, asked.optional("text", str) or ""
    number = min(asked.count("number"), len(event.entries) - 1)
    start = max(0, min(number - _MOST_VERDICTS // 2, len(event.entries) - _MOST_VERDICTS))
    verdicts = explain(scripted, asked.context())
    # A scene plays all of its steps, so a row's share is of its own step.
    steps = len({each.entry.order for each in verdicts if each.expected}) if event.type == "scene" else 1
    return {
        **event._replace(entries=())._asdict(),
        "entries": len(event.entries),
        "place": str(scripted.rows[number].place()),
        "fields": _fields(event),
        "verdicts": [
            {
                "number": at,
                "line": each.entry.line,
                "order": each.entry.order,
                "text": lines[name_key(each.entry.line)].words(locale),
                "expected": each.expected * steps,
                "why_not": each.why_not,
                "cell": each.blamed and each.blamed.cell,
            }
            for at, each in enumerate(verdicts[start : start + _MOST_VERDICTS], start)
        ],
    }


def _fields(event: Event) -> list[Json]:
    """Each field that the event tests, with what its cells say and the words that they name."""
    tested: dict[str, tuple[dict[str, None], dict[str, None]]] = {}
    for written in (each for entry in event.entries for each in entry.filters):
        cells, words = tested.setdefault(written.field, ({}, {}))
        cells[str(written)] = None
        words.update(dict.fromkeys(written.value if written.op in WORD_OPS else ()))
    return [
        {"name": name, "tests": [*cells][:_MOST_SUGGESTIONS], "words": [*words][:_MOST_SUGGESTIONS]}
        for name, (cells, words) in tested.items()
    ]
