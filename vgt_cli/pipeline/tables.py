"""From a module's script and IDs to the contents of its banks, and from modules to their indexes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from vgt_cli.bank import layout
from vgt_cli.bank.events import pack_events
from vgt_cli.bank.index import IndexedModule, PackInfo, pack_index
from vgt_cli.bank.lines import pack_text
from vgt_cli.core.events import EventTable
from vgt_cli.core.locales import COMMON, text_chain, voice_chain
from vgt_cli.core.names import name_key
from vgt_cli.pipeline.id_index import IdIndex
from vgt_cli.project.platform import Platform
from vgt_cli.project.settings import Settings
from vgt_cli.rules.model import Module, ModuleSummary


def event_table(module: Module, settings: Settings) -> EventTable:
    lines = module.lines
    events = [
        event._replace(
            entries=[entry._replace(resource_id=lines[name_key(entry.line)].id) for entry in event.entries]
        )
        for event in (written.event for written in module.script.events.values())
    ]
    own = settings.module(module.name)
    return EventTable(module.name, events, own.max_instances, own.max_cached_events)


def script_banks(module: Module, table: EventTable) -> dict[str, bytes]:
    """The event bank and the text banks, by path."""
    subtitles: dict[str, dict[str, str]] = defaultdict(dict)
    for line in module.script.lines.values():
        for locale, text in line.text.items():
            subtitles[locale][line.name] = text
    banks = {layout.events_file(module.name): pack_events(table)}
    for locale, texts in subtitles.items():
        banks[layout.text_file(locale, module.name)] = pack_text(module.name, locale, texts)
    return banks


def index_banks(
    modules: Iterable[ModuleSummary], ids: IdIndex, settings: Settings, platform: Platform
) -> dict[str, bytes]:
    """By path. A pack's index depends on no other pack, so adding one changes nothing that has shipped."""
    packs: dict[str, list[ModuleSummary]] = defaultdict(list, {layout.BASE_PACK: []})
    for module in modules:
        packs[settings.module(module.name).pack].append(module)
    return {
        layout.index_file(pack): pack_index(
            _pack_info(pack, members, settings, platform),
            [IndexedModule(each.name, each.voice_locales, each.text_locales) for each in members],
            [run for each in members for run in ids.ranges(each.name)],
        )
        for pack, members in packs.items()
    }


def _pack_info(
    pack: str, modules: Sequence[ModuleSummary], settings: Settings, platform: Platform
) -> PackInfo:
    source = settings.source_locale
    voices = {"", COMMON, *settings.voice_locales, *settings.voice_fallbacks}
    texts = {
        "",
        source,
        *settings.text_fallbacks,
        *(locale for each in modules for locale in each.text_locales),
    }
    return PackInfo(
        *(pack, platform.name, platform.codec, platform.extension, settings.reference_locale, source),
        {
            each: [step for step in voice_chain(each, settings.voice_fallbacks, source) if step]
            for each in voices
        },
        {
            each: [step for step in text_chain(each, settings.text_fallbacks, source) if step]
            for each in texts
        },
    )
