"""Event banks: a module's events by name."""

from vgt_cli.bank.container import EVENTS, Record, pack_container
from vgt_cli.bank.reader import Reader, with_defaults, without_defaults
from vgt_cli.core.events import (
    BUSY_RULES,
    MATCHES,
    SCOPES,
    TYPES,
    Entry,
    Event,
    EventTable,
    millionths,
    share_weight,
)
from vgt_cli.core.filters import OPS, WORD_OPS, Filter, word_numbers

# avoid, match, scope, chance, cooldown, priority, busy
_EVENT_DEFAULTS: Record = [0, 0, 0, 100_000_000, 0, 50, 0]
# speaker, filters, least delay, most delay, volume, loops, data
_ENTRY_DEFAULTS: Record = ["", [], 0, 0, 0, 1, {}]


class Bank(Reader[Event]):
    """`bank["greet"]` is an event, with attributes named as in events.json."""

    _KIND = EVENTS
    module: str
    max_instances: int
    max_cached_events: int

    def _read_meta(self, meta: Record) -> None:
        self.module, self.max_instances, self.max_cached_events = meta[:3]

    @staticmethod
    def _decode(record: Record) -> Event:
        name, kind, entries, avoid, match, scope, chance, cooldown, priority, busy = with_defaults(
            record, 3, _EVENT_DEFAULTS
        )
        return Event(
            *(name, TYPES[kind], [_decode_entry(entry) for entry in entries], MATCHES[match], avoid),
            *(SCOPES[scope], chance / 1e6, cooldown / 1e6, priority, BUSY_RULES[busy]),
        )


def _decode_entry(record: Record) -> Entry:
    line, resource_id, order, weight, speaker, filters, least, most, volume, loops, data = with_defaults(
        record, 4, _ENTRY_DEFAULTS
    )
    return Entry(
        *(line, resource_id or None, order, weight / 1e6, [_decode_filter(each) for each in filters]),
        *((least / 1e6, most / 1e6), volume / 1e6, loops, speaker, dict(data)),
    )


def _decode_filter(record: Record) -> Filter:
    field, op, numbers, words = record[0], OPS[record[1]], record[2], record[3]
    if op in WORD_OPS:
        return Filter(field, op, words)
    return Filter(field, op, [numbers[0], numbers[1]] if op == "range" else numbers[0])


def pack_events(table: EventTable) -> bytes:
    meta = [table.module, table.max_instances, table.max_cached_events]
    return pack_container(EVENTS, meta, [_encode_event(event) for event in table.events])


def _encode_event(event: Event) -> Record:
    fields = [
        *(event.name, TYPES.index(event.type), [_encode_entry(entry) for entry in event.entries]),
        *(event.avoid, MATCHES.index(event.match), SCOPES.index(event.scope), share_weight(event.chance)),
        *(millionths(event.cooldown), event.priority, BUSY_RULES.index(event.busy)),
    ]
    return without_defaults(fields, _EVENT_DEFAULTS)


def _encode_entry(entry: Entry) -> Record:
    fields = [
        *(entry.line, entry.resource_id or 0, entry.order, share_weight(entry.probability), entry.speaker),
        [_encode_filter(each) for each in entry.filters],
        *(millionths(entry.delay[0]), millionths(entry.delay[1]), millionths(entry.volume), entry.loops),
        dict(sorted(entry.data.items())),
    ]
    return without_defaults(fields, _ENTRY_DEFAULTS)


def _encode_filter(condition: Filter) -> Record:
    field, op, value = condition
    if op in WORD_OPS:
        # Parsed here, so that no runtime has to read a number the way Python does.
        return [field, OPS.index(op), word_numbers(value), list(value)]
    return [field, OPS.index(op), [float(each) for each in (value if op == "range" else [value])], []]
