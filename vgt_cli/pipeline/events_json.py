"""`events.json`: an event table as sorted, indented text, and back."""

import io
import json
from collections import defaultdict
from collections.abc import Callable
from itertools import islice
from typing import Any

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, error
from vgt_cli.core.events import (
    BUSY_RULES,
    MATCHES,
    ORDERED_TYPES,
    SCOPES,
    TYPES,
    Entry,
    Event,
    EventTable,
    default_avoid,
    millionths,
    share_weight,
)
from vgt_cli.core.filters import OPS, WORD_OPS, Filter
from vgt_cli.core.names import event_name_fault, line_name_fault, module_name_fault, name_key, nfc
from vgt_cli.project.table import Table, given

FORMAT = 1


def to_json(table: EventTable) -> dict[str, Any]:
    return {
        "events": {event.name: _event_json(event) for event in table.events},
        "format": FORMAT,
        "max_cached_events": table.max_cached_events,
        "max_instances": table.max_instances,
        "module": table.module,
    }


def json_text(document: dict[str, Any]) -> bytes:
    # `dumps` would hold every token as a string of its own, which takes many times the text's size.
    text = io.BytesIO()
    tokens = json.JSONEncoder(ensure_ascii=False, indent=2, sort_keys=True).iterencode(document)
    while piece := "".join(islice(tokens, 10_000)):
        text.write(piece.encode())
    text.write(b"\n")
    return text.getvalue()


def _kept(value: float) -> float:
    """The number as a bank keeps it."""
    return millionths(value) / 1e6


def _event_json(event: Event) -> dict[str, Any]:
    fields = event._asdict()
    del fields["name"]
    entries = [_entry_json(entry) for entry in event.entries]
    return fields | {
        "chance": share_weight(event.chance) / 1e6,
        "cooldown": _kept(event.cooldown),
        "entries": entries,
    }


def _entry_json(entry: Entry) -> dict[str, Any]:
    return entry._asdict() | {
        "probability": share_weight(entry.probability) / 1e6,
        "filters": [_filter_json(each) for each in entry.filters],
        "delay": [_kept(entry.delay[0]), _kept(entry.delay[1])],
        "volume": _kept(entry.volume),
        "data": dict(entry.data),
    }


def _filter_json(condition: Filter) -> dict[str, Any]:
    field, op, value = condition
    value = (
        list(value) if op in WORD_OPS else [float(end) for end in value] if op == "range" else float(value)
    )
    return {"field": field, "op": op, "value": value}


def from_text(content: bytes, shown: str) -> EventTable:
    """Raises InputError with every fault of the file."""
    place = Place(shown)
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
        if not isinstance(document, dict):
            raise ValueError("it is not an object")
        json.dumps(document, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as failure:
        hint = "give an events.json as `vgt build-modules` or `vgt dump` writes it"
        raise InputError(error("bad-events", f"this is not an event table: {failure}", hint, place)) from None

    faults: list[Diagnostic] = []
    top = Table(document, "", place, faults)
    if (version := top.whole("format", 1, limits.MAX_ID) or FORMAT) > FORMAT:
        message = f"the file has format {version}; this VGT reads up to {FORMAT}"
        raise InputError(error("newer-version", message, "upgrade VGT", place))
    module = _name(top, "module", top.text("module") or "", module_name_fault)
    sizes = given(
        max_instances=top.whole("max_instances", 1, limits.MAX_ID),
        max_cached_events=top.whole("max_cached_events", 0, limits.MAX_ID),
    )
    tables = top.table("events")
    top.refuse_unknown()
    if "events" not in document:
        top.fault("events", "is missing", "give an object of events by name")
    if len(list(tables)) > limits.MODULE_EVENTS:
        raise InputError(
            error("limit", f"past the limit of {limits.MODULE_EVENTS:,} events", "split it", place)
        )
    events: dict[str, Event] = {}
    for name in tables:
        event = _event(_name(tables, name, name, event_name_fault), tables.table(name))
        if (twin := events.setdefault(name_key(name), event)) is not event:
            tables.fault(name, f"is the same name as `{twin.name}`", "keep one of them")
    if faults:
        raise InputError(
            *(found if found.code == "limit" else found._replace(code="bad-events") for found in faults)
        )
    return EventTable(module, list(events.values()), **sizes)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"`{key}` is given twice")
        values[key] = value
    return values


def _name(table: Table, key: str, name: str, fault_of: Callable[[str], str | None]) -> str:
    if fault := fault_of(name):
        table.fault(key, fault, "give a valid name")
    return nfc(name)


def _event(name: str, table: Table) -> Event:
    kind = table.choice("type", TYPES) or "random"
    values = given(
        match=table.choice("match", MATCHES),
        avoid=table.whole("avoid", 0, limits.EVENT_AVOID),
        scope=table.choice("scope", SCOPES),
        chance=table.number("chance", 0, 100),
        cooldown=table.number("cooldown", 0, limits.MAX_SECONDS),
        priority=table.whole("priority", 0, limits.MAX_PRIORITY),
        busy=table.choice("busy", BUSY_RULES),
    )
    rows = table.tables("entries", limits.EVENT_ENTRIES)
    table.refuse_unknown()
    if not rows:
        table.fault("entries", "has no entry", "give an event at least one")
    ordered = kind in ORDERED_TYPES
    alternatives = defaultdict(list)
    for position, row in enumerate(rows, 1):
        entry, probability = _entry(row, position if ordered else 1)
        alternatives[entry.order if ordered else 1].append((entry, probability))

    entries = []
    for order, group in sorted(alternatives.items()):
        stated = [probability for _, probability in group if probability is not None]
        if len(stated) == len(group) and not any(stated):
            group, stated = [(entry, None) for entry, _ in group], []
        share = (100 - sum(stated)) / max(1, len(group) - len(stated))
        if share <= 0 and len(stated) < len(group):
            table.fault(
                "entries", "leaves no probability for those that give none", "give each one a probability"
            )
        entries += [entry._replace(order=order, probability=share if p is None else p) for entry, p in group]
    return Event(name, kind, entries, **{"avoid": default_avoid(kind), **values})


def _is_span(value: object, most: float) -> bool:
    return (
        isinstance(value, list)
        and len(value) == 2
        and all(type(end) in (int, float) for end in value)
        and -most <= value[0] <= value[1] <= most
    )


def _entry(table: Table, order: int) -> tuple[Entry, float | None]:
    def is_delay(value: object) -> bool:
        return _is_span(value if isinstance(value, list) else [value, value], limits.MAX_SECONDS)

    delay = table.get("delay", is_delay, "seconds, or [least, most]")
    data = table.table("data")
    values = given(
        resource_id=table.whole("resource_id", 1, limits.MAX_ID),
        order=table.whole("order", 0, limits.MAX_ORDER),
        filters=[_filter(each) for each in table.tables("filters", limits.ENTRY_FILTERS)],
        delay=None if delay is None else tuple(delay) if isinstance(delay, list) else (delay, delay),
        volume=table.number("volume", -limits.MAX_VOLUME_DB, limits.MAX_VOLUME_DB),
        loops=table.whole("loops", 0, limits.MAX_LOOPS),
        speaker=table.text("speaker"),
        data={key: data.text(key) or "" for key in data},
    )
    line = _name(table, "line", table.text("line") or "", line_name_fault)
    probability = table.number("probability", 0, 100)
    table.refuse_unknown()
    return Entry(line, **{"order": order, **values}), probability


def _filter(table: Table) -> Filter:
    field = _name(table, "field", table.text("field") or "", event_name_fault)
    op = table.choice("op", OPS)
    if op in WORD_OPS:
        value: Any = [nfc(word) for word in table.texts("value") or ()] or None
    elif op == "range":
        value = table.get("value", lambda span: _is_span(span, 1e308), "[low, high]")
    else:
        value = table.number("value")
    if op is None or value is None:
        table.fault("value", "and `op` are both needed", "docs/bank-format.md shows a filter")
    table.refuse_unknown()
    return Filter(field, op or "", value)
