// Finds every event of a bank in random order and reads its entries, with vgt.h and with FlatBuffers.
// Prints the nanoseconds that each takes per event, as JSON.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <random>
#include <string>
#include <vector>

#include "native_events_generated.h"
#include "vgt.h"

using Names = std::vector<std::string>;

static void copy_events(const vgt_bank &bank, const Names &names, flatbuffers::FlatBufferBuilder &out) {
    std::vector<flatbuffers::Offset<peer::Event>> events;
    for (const std::string &name : names) {
        vgt_event event;
        vgt_entry entry;
        std::vector<flatbuffers::Offset<peer::Entry>> entries;
        vgt_find_event(&bank, {name.data(), name.size()}, &event);
        while (vgt_next_entry(&event.entries, &entry)) {
            auto line = out.CreateString(entry.line.data, entry.line.size);
            auto speaker = out.CreateSharedString(entry.speaker.data, entry.speaker.size);
            entries.push_back(peer::CreateEntry(out, line, entry.resource_id, entry.order, entry.weight,
                                                speaker, entry.volume, entry.loops));
        }
        events.push_back(peer::CreateEventDirect(out, name.c_str(), event.type, event.priority, &entries));
    }
    out.Finish(peer::CreateModule(out, out.CreateVectorOfSortedTables(&events)));
}

static uint64_t read_with_vgt(const vgt_bank &bank, const Names &names) {
    uint64_t sum = 0;
    for (const std::string &name : names) {
        vgt_event event;
        vgt_entry entry;
        if (vgt_find_event(&bank, vgt_cstr(name.c_str()), &event) != VGT_OK) return 0;
        sum += event.type + event.priority;
        while (vgt_next_entry(&event.entries, &entry))
            sum += entry.line.size + entry.resource_id + entry.order + entry.weight + entry.speaker.size +
                   entry.volume + entry.loops;
    }
    return sum;
}

static uint64_t read_with_flatbuffers(const peer::Module &module, const Names &names) {
    uint64_t sum = 0;
    for (const std::string &name : names) {
        const peer::Event *event = module.events()->LookupByKey(name.c_str());
        if (!event) return 0;
        sum += event->type() + event->priority();
        for (const peer::Entry *entry : *event->entries())
            sum += uint64_t{entry->line()->size()} + entry->resource_id() + entry->order() + entry->weight() +
                   entry->speaker()->size() + entry->volume() + entry->loops();
    }
    return sum;
}

template <typename Read> static uint64_t timed(double &best_s, Read read) {
    std::clock_t start = std::clock();
    uint64_t sum = read();
    best_s = std::min(best_s, double(std::clock() - start) / CLOCKS_PER_SEC);
    return sum;
}

int main(int argc, char **argv) {
    const void *data;
    size_t size;
    vgt_bank bank;
    if (argc != 2 || vgt_map_file(argv[1], &data, &size) || vgt_bank_open(&bank, data, size, VGT_BANK_EVENTS))
        return std::fputs("usage: native_lookup EVENT_BANK\n", stderr), 2;

    Names names;
    vgt_str name;
    for (uint32_t cursor = 0; vgt_bank_next_name(&bank, &cursor, &name) == VGT_OK;)
        names.emplace_back(name.data, name.size);
    std::sort(names.begin(), names.end());
    flatbuffers::FlatBufferBuilder builder;
    copy_events(bank, names, builder);
    const peer::Module &module = *peer::GetModule(builder.GetBufferPointer());

    std::mt19937 random(1);
    double vgt_s = 1e9, flatbuffers_s = 1e9;
    for (int round = 0; round < 15; round++) {
        std::shuffle(names.begin(), names.end(), random);
        const Names asked(names); // a copy lies in order, so fetching a name costs neither side a cache miss
        uint64_t ours = timed(vgt_s, [&] { return read_with_vgt(bank, asked); });
        uint64_t theirs = timed(flatbuffers_s, [&] { return read_with_flatbuffers(module, asked); });
        if (!ours || ours != theirs) return std::fputs("the two read different values\n", stderr), 1;
    }
    std::printf(
        "{\"vgt_ns\": %.1f, \"flatbuffers_ns\": %.1f, \"vgt_bytes\": %zu, \"flatbuffers_bytes\": %zu}\n",
        vgt_s * 1e9 / names.size(), flatbuffers_s * 1e9 / names.size(), size, size_t{builder.GetSize()});
}
