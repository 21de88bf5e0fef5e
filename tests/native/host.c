/* What a host sees of the director and a trace does not. Its argument is the traces' build. */

#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <pthread.h>

#include "wire.h"

static const char *folder;
static int banks_lent, allocations;

static const char *in_folder(const char *path) {
    static char whole[2][4096];
    static int turn;
    snprintf(whole[turn ^= 1], sizeof whole[0], "%s/%s", folder, path);
    return whole[turn];
}

static vgt_result map(void *user, const char *path, const void **data, size_t *size) {
    vgt_result result = vgt_map_file(in_folder(path), data, size);
    *(int *)user += result == VGT_OK;
    return result;
}

static void unmap(void *user, const void *data, size_t size) { --*(int *)user, vgt_unmap_file(data, size); }
static void *allocate(void *user, size_t size) { return ++*(int *)user, malloc(size); }
static void deallocate(void *user, void *block) { (void)user, free(block); }

static vgt_director *village(vgt_config config) {
    vgt_director *d;
    REQUIRE(vgt_create(&config, &d) == VGT_OK && vgt_load(d, "village") == VGT_OK);
    return d;
}

static void lent_files(void) {
    vgt_director *d = village((vgt_config){.files = {map, unmap, &banks_lent}});
    vgt_notice notice;
    vgt_file file;
    REQUIRE(banks_lent == 4); /* events, two voice banks and text; the index is a copy */
    REQUIRE(vgt_load(d, "cave") == VGT_UNKNOWN_MODULE);
    REQUIRE(vgt_add_pack(d, "dlc2") == VGT_NO_FILE && vgt_add_pack(d, "../x") == VGT_BAD_ARGUMENT);
    REQUIRE(vgt_add_pack(d, "dlc1") == VGT_OK && vgt_add_pack(d, "dlc1") == VGT_OK);
    REQUIRE(vgt_load(d, "nowhere") == VGT_UNKNOWN_MODULE && vgt_locate(d, 100, &file) == VGT_NOT_LOADED);
    REQUIRE(vgt_load(d, "cave") == VGT_OK && vgt_locate(d, 100, &file) == VGT_OK);
    REQUIRE(!strcmp(file.path, "voice/en/cave/100.opus") && file.take.length_us == 1000000);
    REQUIRE(vgt_locate(d, 6, &file) == VGT_NOT_FOUND && vgt_locate(d, 99, &file) == VGT_NOT_FOUND);
    vgt_unload(d, "cave");

    REQUIRE(vgt_play(d, "village", "one", 1, NULL, NULL) == VGT_OK);
    REQUIRE(vgt_set_language(d, "ja", "ja") == VGT_OK);
    vgt_unload(d, "village");
    REQUIRE(vgt_poll(d, &notice) && vgt_equals(notice.subtitle, "Halt!") && vgt_equals(notice.event, "one"));
    while (vgt_poll(d, &notice)) {}
    REQUIRE(banks_lent == 0);
    vgt_destroy(d);
}

static void build_under_way(void) {
    vgt_config config = {.folder = folder};
    vgt_director *d = village(config), *other;
    REQUIRE(!rename(in_folder("index.vgt"), in_folder("aside")));
    REQUIRE(vgt_create(&config, &other) == VGT_NO_INDEX && !other);
    REQUIRE(vgt_load(d, "nowhere") == VGT_NO_INDEX && vgt_load(d, "village") == VGT_OK);
    REQUIRE(vgt_play(d, "village", "one", 1, NULL, NULL) == VGT_OK);
    vgt_unload(d, "village");
    REQUIRE(vgt_load(d, "village") == VGT_NO_INDEX);
    REQUIRE(!rename(in_folder("aside"), in_folder("index.vgt")));
    REQUIRE(vgt_load(d, "village") == VGT_OK);
    vgt_destroy(d);
}

static void pack_installed_later(void) {
    REQUIRE(!rename(in_folder("index.dlc1.vgt"), in_folder("aside")));
    vgt_director *d = village((vgt_config){.folder = folder});
    REQUIRE(vgt_load(d, "cave") == VGT_UNKNOWN_MODULE);
    REQUIRE(!rename(in_folder("aside"), in_folder("index.dlc1.vgt")));
    REQUIRE(vgt_load(d, "cave") == VGT_OK);
    vgt_destroy(d);
}

static void built_again(void) {
    vgt_director *d = village((vgt_config){.folder = folder});
    vgt_file file;
    vgt_unload(d, "village");
    REQUIRE(!remove(in_folder("index.vgt")) &&
            !rename(in_folder("as-wav/index.vgt"), in_folder("index.vgt")));
    REQUIRE(vgt_load(d, "village") == VGT_OK && vgt_locate(d, 1, &file) == VGT_OK);
    REQUIRE(!strcmp(file.path, "voice/en/Village/1.wav"));
    vgt_destroy(d);
}

static void damaged_language(void) {
    vgt_director *d = village((vgt_config){.folder = folder});
    vgt_file file;
    fclose(fopen(in_folder("text/ja/Village.vgt"), "wb"));
    REQUIRE(vgt_set_language(d, "ja", "ja") == VGT_TRUNCATED);
    REQUIRE(vgt_locate(d, 1, &file) == VGT_OK && vgt_equals(file.locale, "en"));
    vgt_destroy(d);
}

static void notice_fields(void) {
    vgt_director *d = village((vgt_config){.folder = folder});
    vgt_play_options options = {.has_position = true, .x = 2, .y = -1, .user = d};
    vgt_notice n;
    vgt_str value;
    REQUIRE(vgt_play(d, "VILLAGE", "late", 0, &options, NULL) == VGT_OK && !vgt_poll(d, &n));
    vgt_advance(d, 600000);
    REQUIRE(vgt_poll(d, &n) && n.kind == VGT_NOTICE_VOICE_START && fabs(n.gain - 0.501187) < 1e-6);
    REQUIRE(n.user == d && n.emitter == 0 && n.has_position && n.x == 2 && n.y == -1 && n.priority == 50);
    REQUIRE(vgt_equals(n.module, "Village") && n.file.take.rate == 48000 && n.file.take.resource_id == 1);
    REQUIRE(vgt_find_data(n.entry.data, "Anim", &value) && vgt_equals(value, "wave hand"));
    REQUIRE(!vgt_find_data(n.entry.data, "ani", &value));
    vgt_destroy(d);
}

static void wrong_arguments(void) {
    vgt_director *d;
    uint64_t play = 9;
    REQUIRE(vgt_create(&(vgt_config){.seed = 1}, &d) == VGT_BAD_ARGUMENT);
    REQUIRE(vgt_create(&(vgt_config){.folder = folder, .allocator.allocate = allocate}, &d) ==
            VGT_BAD_ARGUMENT);
    d = village((vgt_config){.folder = folder, .voice = "a locale that is far longer than any real one"});
    REQUIRE(vgt_play(d, "village", "one", 1, &(vgt_play_options){.start_percent = NAN}, &play) ==
            VGT_BAD_ARGUMENT);
    REQUIRE(play == 0 && vgt_play(d, NULL, NULL, 1, NULL, NULL) == VGT_NOT_LOADED);
    REQUIRE(vgt_play(d, "village", "one", 1, NULL, &play) == VGT_OK);
    vgt_stop(d, 0); /* the number of a refused play */
    vgt_release(d, VGT_NO_EMITTER), vgt_voice_ended(d, 0), vgt_advance(d, -5);
    REQUIRE(vgt_query(d, play, NULL, NULL) == VGT_STATE_SOUNDING);
    vgt_advance(d, INT64_MAX), vgt_advance(d, INT64_MAX);
    REQUIRE(vgt_query(d, play, NULL, NULL) == VGT_STATE_OVER);
    vgt_destroy(d);
}

static void quiet_frames_allocate_nothing(void) {
    vgt_director *d =
        village((vgt_config){.folder = folder, .allocator = {allocate, deallocate, &allocations}});
    vgt_notice notice;
    vgt_position position;
    vgt_file file;
    vgt_play(d, "village", "endless", 1, NULL, NULL);
    for (int frame = 0, warm = 0; frame < 1000; frame++) {
        vgt_set_number(d, 1, "hp", frame), vgt_set_text(d, 1, "mood", "sad"), vgt_advance(d, 16667);
        REQUIRE(vgt_query(d, 1, NULL, &position) == VGT_STATE_SOUNDING && vgt_locate(d, 1, &file) == VGT_OK);
        while (vgt_poll(d, &notice)) {}
        if (frame < 100) warm = allocations;
        REQUIRE(allocations == warm);
    }
    vgt_destroy(d);
}

static void lock(void *mutex) { pthread_mutex_lock(mutex); }
static void unlock(void *mutex) { pthread_mutex_unlock(mutex); }

static void *pester(void *d) {
    uintptr_t accepted = 0;
    for (uint64_t i = 0, play; i < 3000; i++) {
        vgt_set_number(d, i % 5, "hp", (double)i);
        accepted += vgt_play(d, "village", i % 2 ? "talk" : "polite", i % 5, NULL, &play) == VGT_OK;
        if (i % 7 == 0) vgt_stop(d, play);
        if (i % 11 == 0) vgt_advance(d, 300000);
        if (i % 300 == 0) vgt_unload(d, "village"), vgt_load(d, "village"), vgt_set_language(d, "ja", NULL);
    }
    return (void *)accepted;
}

static uintptr_t count_ends(vgt_director *d) {
    uintptr_t ends = 0;
    for (vgt_notice n; vgt_poll(d, &n); ends += n.kind >= VGT_NOTICE_END)
        REQUIRE(vgt_equals(n.module, "Village"));
    return ends;
}

static void threads(void) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    vgt_director *d = village((vgt_config){.folder = folder, .lock = {lock, unlock, &mutex}});
    pthread_t others[3];
    uintptr_t accepted = 0, ends = 0;
    void *theirs;
    for (int i = 0; i < 3; i++) pthread_create(&others[i], NULL, pester, d);
    for (int i = 0; i < 3000; i++) vgt_advance(d, 16667), ends += count_ends(d);
    for (int i = 0; i < 3; i++) pthread_join(others[i], &theirs), accepted += (uintptr_t)theirs;
    vgt_stop(d, VGT_ALL_PLAYS);
    REQUIRE(accepted > 1000 && ends + count_ends(d) == accepted);
    vgt_destroy(d);
}

#define CASE(name) \
    if (!strcmp(argv[2], #name)) return name(), 0

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    folder = argv[1];
    CASE(lent_files);
    CASE(build_under_way);
    CASE(pack_installed_later);
    CASE(built_again);
    CASE(damaged_language);
    CASE(notice_fields);
    CASE(wrong_arguments);
    CASE(quiet_frames_allocate_nothing);
    CASE(threads);
    return 1;
}
