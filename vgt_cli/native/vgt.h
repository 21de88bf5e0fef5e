/* vgt.h: plays what VGT builds. One header, C99 or C++17, no dependencies. MIT licence. */
#ifndef VGT_H
#define VGT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VGT_API_VERSION 1  /* goes up when names are added */
#define VGT_BANK_VERSION 1 /* the newest bank format that this header reads */
#define VGT_PATH_SIZE 320  /* holds any path inside a build, with its NUL */

#ifndef VGT_API
#define VGT_API extern
#endif

#if !defined(VGT_NO_FILES) && !defined(_WIN32) && !defined(__unix__) && !defined(__APPLE__)
#define VGT_NO_FILES
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Results and text ------------------------------------------------------------------------------- */

typedef enum vgt_result {
    VGT_OK = 0,
    VGT_NOT_FOUND,     /* no such name or ID; damage is never reported as this */
    VGT_NOT_A_BANK,    /* the magic is wrong */
    VGT_NEWER_VERSION, /* a later VGT wrote this; export its vgt.h */
    VGT_WRONG_KIND,    /* for instance a text bank, opened as events */
    VGT_TRUNCATED,     /* the size is not the header's */
    VGT_BAD_HEADER,
    VGT_BAD_INDEX,  /* a row of the hash table or the ID table fails its check */
    VGT_BAD_CRC,    /* a record fails its check */
    VGT_BAD_OFFSET, /* a table or a record lies outside the bank */
    VGT_BAD_RECORD, /* a record passes its check but has the wrong shape */
    VGT_NO_INDEX,   /* no index.vgt: this is not a build, or one is under way */
    VGT_NO_FILE,
    VGT_FILE_ERROR, /* the file is there but cannot be read */
    VGT_OUT_OF_MEMORY,
    VGT_BAD_ARGUMENT,
} vgt_result;

/* "bad-crc" for VGT_BAD_CRC, as the Python runtime spells it. */
VGT_API const char *vgt_result_name(vgt_result result);

/* UTF-8 with no NUL at its end. Print it with printf("%.*s", VGT_FMT(text)). */
typedef struct vgt_str {
    const char *data;
    size_t size;
} vgt_str;

#define VGT_FMT(text) (int)(text).size, (text).data

VGT_API vgt_str vgt_cstr(const char *text); /* NULL gives "" */
VGT_API bool vgt_equals(vgt_str text, const char *other);

/* ---- Banks ------------------------------------------------------------------------------------------ */

typedef enum vgt_kind {
    VGT_BANK_ANY = 0,
    VGT_BANK_EVENTS,
    VGT_BANK_TEXT,
    VGT_BANK_VOICE,
    VGT_BANK_INDEX
} vgt_kind;

typedef enum vgt_codec {
    VGT_CODEC_OTHER = 0,
    VGT_CODEC_VORBIS,
    VGT_CODEC_OPUS,
    VGT_CODEC_PCM,
    VGT_CODEC_FLAC,
    VGT_CODEC_ADPCM
} vgt_codec;

/* Items inside a bank. Each vgt_next_...() takes one off the front, so copy a list to walk it twice. */
typedef struct vgt_list {
    uint32_t count; /* how many are left */
    const uint8_t *at_, *end_;
} vgt_list;

typedef struct vgt_bank {
    vgt_kind kind;
    uint32_t count;                                      /* of records */
    vgt_str module;                                      /* events, text, voice */
    vgt_str locale;                                      /* text, voice */
    vgt_codec codec;                                     /* voice, index */
    vgt_str extension;                                   /* voice, index */
    vgt_str pack, platform, default_voice, default_text; /* index */
    uint32_t max_instances;                              /* events */
    const uint8_t *data_;
    uint32_t size_, slots_, slot_count_, ids_, id_count_;
    vgt_list voice_chains_, text_chains_;
} vgt_bank;

/* Checks the header and borrows `data`, which needs no alignment. There is nothing to close. */
VGT_API vgt_result vgt_bank_open(vgt_bank *bank, const void *data, size_t size, vgt_kind kind);
/* Checks every byte that a look-up could use. Look-ups are safe without it. */
VGT_API vgt_result vgt_bank_verify(const vgt_bank *bank);
/* The names of the records, in no order. Start with *cursor = 0; VGT_NOT_FOUND follows the last. */
VGT_API vgt_result vgt_bank_next_name(const vgt_bank *bank, uint32_t *cursor, vgt_str *name);

#ifndef VGT_NO_FILES
/* Maps a whole file for reading. The path is UTF-8 on Windows too. */
VGT_API vgt_result vgt_map_file(const char *path, const void **data, size_t *size);
VGT_API void vgt_unmap_file(const void *data, size_t size);
#endif

/* ---- Events ----------------------------------------------------------------------------------------- */

typedef enum vgt_type { VGT_TYPE_RANDOM, VGT_TYPE_SHUFFLE, VGT_TYPE_SEQUENCE, VGT_TYPE_SCENE } vgt_type;
typedef enum vgt_match { VGT_MATCH_ALL, VGT_MATCH_BEST } vgt_match;
typedef enum vgt_scope { VGT_SCOPE_GLOBAL, VGT_SCOPE_EMITTER } vgt_scope;
typedef enum vgt_busy { VGT_BUSY_INTERRUPT, VGT_BUSY_QUEUE, VGT_BUSY_DROP } vgt_busy;
typedef enum vgt_op {
    VGT_OP_IN,
    VGT_OP_NOT_IN,
    VGT_OP_LT,
    VGT_OP_LE,
    VGT_OP_GT,
    VGT_OP_GE,
    VGT_OP_RANGE
} vgt_op;

typedef struct vgt_event {
    vgt_str name;
    vgt_type type;
    vgt_list entries; /* vgt_next_entry; they ascend by order */
    uint32_t avoid;
    vgt_match match;
    vgt_scope scope;
    uint32_t chance; /* millionths of a percent */
    int64_t cooldown_us;
    int32_t priority;
    vgt_busy busy;
} vgt_event;

typedef struct vgt_entry {
    vgt_str line;
    uint32_t resource_id; /* 0: the line has no take yet */
    uint32_t order;
    uint32_t weight; /* millionths of a percent, among the entries of the same order */
    vgt_str speaker;
    vgt_list filters; /* vgt_next_filter */
    int64_t least_delay_us, most_delay_us;
    int32_t volume; /* millionths of a dB */
    uint32_t loops; /* 0: endless */
    vgt_list data;  /* vgt_next_data, vgt_find_data */
} vgt_entry;

typedef struct vgt_filter {
    vgt_str field;
    vgt_op op;
    vgt_list numbers; /* vgt_next_number */
    vgt_list words;   /* vgt_next_word */
} vgt_filter;

/* Names are NFC UTF-8, and A-Z equal a-z. A find checks its whole record, so its lists cannot fail. */
VGT_API vgt_result vgt_find_event(const vgt_bank *events, vgt_str name, vgt_event *event);
VGT_API bool vgt_next_entry(vgt_list *entries, vgt_entry *entry);
VGT_API bool vgt_next_filter(vgt_list *filters, vgt_filter *filter);
VGT_API bool vgt_next_number(vgt_list *numbers, double *number);
VGT_API bool vgt_next_word(vgt_list *words, vgt_str *word);
VGT_API bool vgt_next_data(vgt_list *data, vgt_str *key, vgt_str *value);
VGT_API bool vgt_find_data(vgt_list data, const char *key, vgt_str *value);

/* ---- Subtitles and takes ---------------------------------------------------------------------------- */

typedef struct vgt_take {
    vgt_str line;
    uint32_t resource_id;
    int64_t frames;
    uint32_t rate, channels;
    int64_t length_us;
    vgt_list markers; /* vgt_next_marker */
    vgt_list shapes;  /* vgt_next_marker, with one of Rhubarb's letters for a label */
    bool scratch;     /* a synthesised stand-in */
    vgt_str mouth_;
} vgt_take;

typedef struct vgt_marker {
    int64_t frame;
    vgt_str label;
} vgt_marker;

VGT_API vgt_result vgt_find_text(const vgt_bank *text, vgt_str line, vgt_str *subtitle);
VGT_API vgt_result vgt_find_take(const vgt_bank *voice, vgt_str line, vgt_take *take);
VGT_API vgt_result vgt_find_take_by_id(const vgt_bank *voice, uint32_t resource_id, vgt_take *take);
VGT_API bool vgt_next_marker(vgt_list *markers, vgt_marker *marker);
/* How open the mouth is, from 0 to 1, at a time from the take's start. */
VGT_API float vgt_take_mouth(const vgt_take *take, int64_t time_us);
/* Rhubarb's shape at that time, 'A' to 'H' or 'X'; 0 if the take came without any. */
VGT_API char vgt_take_shape(const vgt_take *take, int64_t time_us);

/* ---- From an ID to a file --------------------------------------------------------------------------- */

typedef struct vgt_module {
    vgt_str name;
    vgt_list voice_locales, text_locales; /* vgt_next_word; those built, which a player may not all have */
} vgt_module;

typedef struct vgt_file {
    char path[VGT_PATH_SIZE]; /* inside the build: "voice/ja/village/10000.ogg" */
    vgt_codec codec;
    uint32_t wwise_codec; /* AkExternalSourceInfo::idCodec; 0 if Wwise cannot play the file */
    vgt_str module, locale;
    vgt_take take;
} vgt_file;

VGT_API vgt_result vgt_find_module(const vgt_bank *index, vgt_str name, vgt_module *module);
/* The module that owns an ID. If *resource_id is an alias, it is changed to the ID in use. */
VGT_API vgt_result vgt_find_owner(const vgt_bank *index, uint32_t *resource_id, vgt_module *module);
/* The locales to try for a player's, in order (vgt_next_word). NULL is the build's default. */
VGT_API vgt_list vgt_voice_chain(const vgt_bank *index, const char *locale);
VGT_API vgt_list vgt_text_chain(const vgt_bank *index, const char *locale);

/* These two follow packs, aliases and fallback through whichever banks you have open, in any order: the
 * index of each installed pack, and voice or text banks. A bank that is left out counts as not installed. */
VGT_API vgt_result vgt_resolve_file(const vgt_bank *banks, size_t count, uint32_t resource_id,
                                    const char *locale, vgt_file *file);
VGT_API vgt_result vgt_resolve_text(const vgt_bank *banks, size_t count, vgt_str module, vgt_str line,
                                    const char *locale, vgt_str *subtitle);

/* AkExternalSourceInfo::iExternalSrcCookie, for the name of an external source in a Wwise project. */
VGT_API uint32_t vgt_wwise_cookie(const char *name);

#ifdef __cplusplus
}
#endif
#endif /* VGT_H */

/* ====================================================================================================== */
/* The implementation. Nothing below is public.                                                           */
/* ====================================================================================================== */

#if defined(VGT_IMPLEMENTATION) && !defined(VGT__IMPLEMENTED)
#define VGT__IMPLEMENTED

#include <math.h>
#include <stdlib.h>
#include <string.h>

#if defined(_MSC_VER)
#define VGT__HOT static __forceinline
#elif defined(__GNUC__) && defined(__OPTIMIZE__)
#define VGT__HOT static inline __attribute__((always_inline))
#else
#define VGT__HOT static inline
#endif

#define VGT__TRY(call)                           \
    do {                                         \
        vgt_result vgt__tried = (call);          \
        if (vgt__tried != VGT_OK) return vgt__tried; \
    } while (0)

#define VGT__SECOND INT64_C(1000000)
#define VGT__ALWAYS 100000000 /* 100 percent */
#define VGT__MOUTH_STEP_US 40000
#define VGT__CHECK_SEED 0x9E3779B9u

/* A record past these is refused, which keeps every sum inside 64 bits. */
#define VGT__MAX_US (1000000 * VGT__SECOND)
#define VGT__MAX_VOLUME 200000000
#define VGT__MAX_FRAMES (INT64_C(1) << 40)
#define VGT__MAX_ENTRIES 65535

/* ---- Results and text ------------------------------------------------------------------------------- */

const char *vgt_result_name(vgt_result result) {
    switch (result) {
    case VGT_OK: return "ok";
    case VGT_NOT_FOUND: return "not-found";
    case VGT_NOT_A_BANK: return "not-a-bank";
    case VGT_NEWER_VERSION: return "newer-version";
    case VGT_WRONG_KIND: return "wrong-kind";
    case VGT_TRUNCATED: return "truncated";
    case VGT_BAD_HEADER: return "bad-header";
    case VGT_BAD_INDEX: return "bad-index";
    case VGT_BAD_CRC: return "bad-crc";
    case VGT_BAD_OFFSET: return "bad-offset";
    case VGT_BAD_RECORD: return "bad-record";
    case VGT_NO_INDEX: return "no-index";
    case VGT_NO_FILE: return "no-file";
    case VGT_FILE_ERROR: return "file-error";
    case VGT_OUT_OF_MEMORY: return "out-of-memory";
    case VGT_BAD_ARGUMENT: return "bad-argument";
    }
    return "unknown";
}

VGT__HOT vgt_str vgt__str(const void *data, size_t size) {
    vgt_str text;
    text.data = (const char *)data;
    text.size = size;
    return text;
}

vgt_str vgt_cstr(const char *text) { return text ? vgt__str(text, strlen(text)) : vgt__str("", 0); }

VGT__HOT bool vgt__same(vgt_str a, vgt_str b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool vgt_equals(vgt_str text, const char *other) { return vgt__same(text, vgt_cstr(other)); }

VGT__HOT uint8_t vgt__lower(char letter) {
    return (uint8_t)(letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter);
}

static bool vgt__same_name(vgt_str a, vgt_str b) {
    if (vgt__same(a, b)) return true;
    if (a.size != b.size) return false;
    for (size_t i = 0; i < a.size; i++)
        if (vgt__lower(a.data[i]) != vgt__lower(b.data[i])) return false;
    return true;
}

static bool vgt__is_letter(char c) { return vgt__lower(c) >= 'a' && vgt__lower(c) <= 'z'; }
static bool vgt__is_alnum(char c) { return vgt__is_letter(c) || (c >= '0' && c <= '9'); }
static bool vgt__is_dash(char c) { return c == '-' || c == '_'; }

/* "common", or two or three letters and then up to three subtags. */
static bool vgt__is_locale(vgt_str tag) {
    size_t at = 0;
    while (at < tag.size && vgt__is_letter(tag.data[at])) at++;
    if (at < 2 || at > 3) return vgt__same_name(tag, vgt_cstr("common"));
    for (int subtags = 0; at < tag.size; subtags++) {
        if (subtags == 3 || !vgt__is_dash(tag.data[at])) return false;
        size_t start = ++at;
        while (at < tag.size && vgt__is_alnum(tag.data[at])) at++;
        if (at - start < 2 || at - start > 8) return false;
    }
    return true;
}

static bool vgt__same_locale(vgt_str a, vgt_str b) {
    if (a.size != b.size) return false;
    for (size_t i = 0; i < a.size; i++) {
        bool dashes = vgt__is_dash(a.data[i]) && vgt__is_dash(b.data[i]);
        if (!dashes && vgt__lower(a.data[i]) != vgt__lower(b.data[i])) return false;
    }
    return true;
}

/* Names from a bank become parts of paths, so none may lead out of the build. */
static bool vgt__is_folder_name(vgt_str name) {
    if (name.size == 0 || name.size > 200 || name.data[0] == '.') return false;
    for (size_t i = 0; i < name.size; i++)
        if ((uint8_t)name.data[i] < 0x20 || strchr("/\\<>:\"|?*@", name.data[i])) return false;
    return true;
}

static bool vgt__is_extension(vgt_str extension) {
    for (size_t i = 0; i < extension.size; i++)
        if (!vgt__is_alnum(extension.data[i]) && (uint8_t)extension.data[i] < 0x80) return false;
    return extension.size > 0 && extension.size <= 64;
}

/* ---- CRC-32 ----------------------------------------------------------------------------------------- */

/* A CRC is linear, so the compiler can fill each table from the values for its eight single bits. */
#define VGT__X1(x, a) x, x ^ a
#define VGT__X2(x, a, b) VGT__X1(x, a), VGT__X1(x ^ b, a)
#define VGT__X4(x, a, b, c, d) \
    VGT__X2(x, a, b), VGT__X2(x ^ c, a, b), VGT__X2(x ^ d, a, b), VGT__X2(x ^ c ^ d, a, b)
#define VGT__X6(x, a, b, c, d, e, f)                                                \
    VGT__X4(x, a, b, c, d), VGT__X4(x ^ e, a, b, c, d), VGT__X4(x ^ f, a, b, c, d), \
        VGT__X4(x ^ e ^ f, a, b, c, d)
#define VGT__X8(a, b, c, d, e, f, g, h)                                                     \
    {VGT__X6(0u, a, b, c, d, e, f), VGT__X6(0u ^ g, a, b, c, d, e, f), VGT__X6(0u ^ h, a, b, c, d, e, f), \
     VGT__X6(0u ^ g ^ h, a, b, c, d, e, f)}

/* Table n advances a byte that has n more after it, so that eight are taken at once. */
static const uint32_t vgt__crc_tables[8][256] = {
    VGT__X8(0x77073096, 0xEE0E612C, 0x076DC419, 0x0EDB8832, 0x1DB71064, 0x3B6E20C8, 0x76DC4190, 0xEDB88320),
    VGT__X8(0x191B3141, 0x32366282, 0x646CC504, 0xC8D98A08, 0x4AC21251, 0x958424A2, 0xF0794F05, 0x3B83984B),
    VGT__X8(0x01C26A37, 0x0384D46E, 0x0709A8DC, 0x0E1351B8, 0x1C26A370, 0x384D46E0, 0x709A8DC0, 0xE1351B80),
    VGT__X8(0xB8BC6765, 0xAA09C88B, 0x8F629757, 0xC5B428EF, 0x5019579F, 0xA032AF3E, 0x9B14583D, 0xED59B63B),
    VGT__X8(0x3D6029B0, 0x7AC05360, 0xF580A6C0, 0x30704BC1, 0x60E09782, 0xC1C12F04, 0x58F35849, 0xB1E6B092),
    VGT__X8(0xCB5CD3A5, 0x4DC8A10B, 0x9B914216, 0xEC53826D, 0x03D6029B, 0x07AC0536, 0x0F580A6C, 0x1EB014D8),
    VGT__X8(0xA6770BB4, 0x979F1129, 0xF44F2413, 0x33EF4E67, 0x67DE9CCE, 0xCFBD399C, 0x440B7579, 0x8816EAF2),
    VGT__X8(0xCCAA009E, 0x4225077D, 0x844A0EFA, 0xD3E51BB5, 0x7CBB312B, 0xF9766256, 0x299DC2ED, 0x533B85DA),
};

VGT__HOT uint32_t vgt__u32(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Lowers A-Z in four bytes at once. */
VGT__HOT uint32_t vgt__lower4(uint32_t word) {
    uint32_t low = word & 0x7F7F7F7Fu;
    uint32_t capitals = (low + 0x3F3F3F3Fu) & ~(low + 0x25252525u) & ~word & 0x80808080u;
    return word | capitals >> 2;
}

VGT__HOT uint32_t vgt__crc4(uint32_t word, int after) {
    return vgt__crc_tables[after + 3][word & 255] ^ vgt__crc_tables[after + 2][word >> 8 & 255] ^
           vgt__crc_tables[after + 1][word >> 16 & 255] ^ vgt__crc_tables[after][word >> 24];
}

VGT__HOT uint32_t vgt__crc_of(const uint8_t *at, size_t size, bool lowered) {
    uint32_t crc = 0xFFFFFFFFu;
    for (; size >= 8; at += 8, size -= 8) {
        uint32_t first = vgt__u32(at), second = vgt__u32(at + 4);
        if (lowered) first = vgt__lower4(first), second = vgt__lower4(second);
        crc = vgt__crc4(second, 0) ^ vgt__crc4(first ^ crc, 4);
    }
    if (size >= 4) {
        crc = vgt__crc4((lowered ? vgt__lower4(vgt__u32(at)) : vgt__u32(at)) ^ crc, 0);
        at += 4, size -= 4;
    }
    for (; size; at++, size--)
        crc = vgt__crc_tables[0][(crc ^ (lowered ? vgt__lower((char)*at) : *at)) & 255] ^ crc >> 8;
    return ~crc;
}

static uint32_t vgt__crc(const uint8_t *at, size_t size) { return vgt__crc_of(at, size, false); }
static uint32_t vgt__hash(vgt_str name) { return vgt__crc_of((const uint8_t *)name.data, name.size, true); }

/* ---- msgpack ---------------------------------------------------------------------------------------- */

/* A failure sticks and uses up the input, so a record is read straight through and judged once. */
typedef struct vgt__reader {
    const uint8_t *at, *end;
    bool bad;
} vgt__reader;

VGT__HOT vgt__reader vgt__reader_of(const uint8_t *at, const uint8_t *end) {
    vgt__reader r;
    r.at = at, r.end = end, r.bad = false;
    return r;
}

VGT__HOT void vgt__require(vgt__reader *r, bool holds) {
    if (!holds) r->bad = true, r->at = r->end;
}

VGT__HOT size_t vgt__left(const vgt__reader *r) { return (size_t)(r->end - r->at); }

/* Past the end it gives 0xC1, which starts no value. */
VGT__HOT uint8_t vgt__tag(vgt__reader *r) { return r->at < r->end ? *r->at++ : (uint8_t)0xC1; }

VGT__HOT uint64_t vgt__big_endian(vgt__reader *r, size_t size) {
    const uint8_t *at = r->at;
    if (size > vgt__left(r)) return vgt__require(r, false), 0u;
    r->at += size;
    if (size == 4) return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
    uint64_t value = 0;
    while (size--) value = value << 8 | *at++;
    return value;
}

VGT__HOT vgt_str vgt__bytes(vgt__reader *r, uint64_t size) {
    if (size > vgt__left(r)) return vgt__require(r, false), vgt__str("", 0);
    r->at += size;
    return vgt__str(r->at - size, (size_t)size);
}

VGT__HOT int64_t vgt__int(vgt__reader *r, int64_t least, int64_t most) {
    uint8_t tag = vgt__tag(r);
    int64_t value = least;
    if (tag < 0x80) value = tag;
    else if (tag == 0xCE) value = (int64_t)vgt__big_endian(r, 4);
    else if (tag >= 0xE0) value = tag - 256;
    else if (tag >= 0xCC && tag <= 0xD3) {
        size_t size = (size_t)1 << (tag & 3);
        uint64_t bits = vgt__big_endian(r, size), sign = (uint64_t)1 << (8 * size - 1);
        if (tag >= 0xD0 && (bits & sign)) value = -(int64_t)(~bits & (sign - 1)) - 1;
        else if (bits <= INT64_MAX) value = (int64_t)bits;
        else vgt__require(r, false);
    } else vgt__require(r, false);
    if (value < least || value > most) return vgt__require(r, false), least;
    return value;
}

VGT__HOT vgt_str vgt__string(vgt__reader *r) {
    uint8_t tag = vgt__tag(r);
    if ((tag & 0xE0) == 0xA0) return vgt__bytes(r, tag & 31u);
    vgt__require(r, tag >= 0xD9 && tag <= 0xDB);
    return vgt__bytes(r, r->bad ? 0 : vgt__big_endian(r, (size_t)1 << (tag - 0xD9)));
}

static vgt_str vgt__binary(vgt__reader *r) {
    uint8_t tag = vgt__tag(r);
    vgt__require(r, tag >= 0xC4 && tag <= 0xC6);
    return vgt__bytes(r, r->bad ? 0 : vgt__big_endian(r, (size_t)1 << (tag - 0xC4)));
}

static double vgt__double(vgt__reader *r) {
    vgt__require(r, vgt__tag(r) == 0xCB);
    uint64_t bits = vgt__big_endian(r, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool vgt__bool(vgt__reader *r) {
    uint8_t tag = vgt__tag(r);
    vgt__require(r, tag == 0xC2 || tag == 0xC3);
    return tag == 0xC3;
}

/* No count passes the bytes that are left, so a loop over one is bounded by the record's size. */
VGT__HOT uint32_t vgt__count(vgt__reader *r, uint8_t short_tag, uint8_t long_tag) {
    uint8_t tag = vgt__tag(r);
    uint64_t count = tag & 15u;
    if ((tag & 0xF0) != short_tag) {
        vgt__require(r, (tag & 0xFE) == long_tag);
        count = vgt__big_endian(r, tag & 1 ? 4 : 2);
    }
    if (count > vgt__left(r)) return vgt__require(r, false), 0u;
    return (uint32_t)count;
}

VGT__HOT uint32_t vgt__array(vgt__reader *r) { return vgt__count(r, 0x90, 0xDC); }
VGT__HOT uint32_t vgt__map(vgt__reader *r) { return vgt__count(r, 0x80, 0xDE); }

VGT__HOT uint32_t vgt__fields(vgt__reader *r, uint32_t required) {
    uint32_t count = vgt__array(r);
    vgt__require(r, count >= required);
    return count;
}

/* Where `count` values of any kind end, or NULL. It counts what is owed, so depth costs no stack. */
static const uint8_t *vgt__past(const uint8_t *at, const uint8_t *end, uint64_t count) {
    vgt__reader all = vgt__reader_of(at, end), *r = &all;
    for (; count && !r->bad; count--) {
        uint8_t tag = vgt__tag(r);
        if (tag < 0x80 || tag >= 0xE0 || tag == 0xC0 || tag == 0xC2 || tag == 0xC3) continue;
        if (tag < 0x90) count += 2u * (tag & 15u);
        else if (tag < 0xA0) count += tag & 15u;
        else if (tag < 0xC0) vgt__bytes(r, tag & 31u);
        else if (tag == 0xC1) vgt__require(r, false);
        else if (tag <= 0xC6) vgt__bytes(r, vgt__big_endian(r, (size_t)1 << (tag - 0xC4)));
        else if (tag <= 0xC9) vgt__bytes(r, vgt__big_endian(r, (size_t)1 << (tag - 0xC7)) + 1);
        else if (tag <= 0xD3) vgt__bytes(r, 1u << (tag & 3));
        else if (tag <= 0xD8) vgt__bytes(r, (1u << (tag - 0xD4)) + 1);
        else if (tag <= 0xDB) vgt__bytes(r, vgt__big_endian(r, (size_t)1 << (tag - 0xD9)));
        else count += vgt__big_endian(r, tag & 1 ? 4 : 2) * (tag >= 0xDE ? 2u : 1u);
        vgt__require(r, count - 1 <= vgt__left(r));
    }
    return r->bad ? NULL : r->at;
}

/* Skips the fields that a later VGT added. */
VGT__HOT void vgt__skip_rest(vgt__reader *r, uint32_t fields, uint32_t known) {
    if (fields <= known) return;
    const uint8_t *past = vgt__past(r->at, r->end, fields - known);
    if (past) r->at = past;
    else vgt__require(r, false);
}

VGT__HOT vgt_list vgt__list(const vgt__reader *r, uint32_t count) {
    vgt_list list;
    list.count = count, list.at_ = r->at, list.end_ = r->end;
    return list;
}

VGT__HOT vgt__reader vgt__front(const vgt_list *list) { return vgt__reader_of(list->at_, list->end_); }

VGT__HOT bool vgt__pop(vgt_list *list, const vgt__reader *r) {
    list->at_ = r->at;
    list->count = r->bad ? 0 : list->count - 1;
    return !r->bad;
}

static vgt_result vgt__finish(const vgt__reader *r) {
    return r->bad || r->at != r->end ? VGT_BAD_RECORD : VGT_OK;
}

/* ---- Records ---------------------------------------------------------------------------------------- */

static vgt_list vgt__words(vgt__reader *r) {
    uint32_t count = vgt__array(r);
    vgt_list words = vgt__list(r, count);
    while (count--) vgt__string(r);
    return words;
}

static vgt_list vgt__locales(vgt__reader *r) {
    uint32_t count = vgt__array(r);
    vgt_list locales = vgt__list(r, count);
    while (count--) vgt__require(r, vgt__is_locale(vgt__string(r)));
    return locales;
}

static void vgt__read_filter(vgt__reader *r, vgt_filter *filter) {
    uint32_t fields = vgt__fields(r, 4);
    filter->field = vgt__string(r);
    filter->op = (vgt_op)vgt__int(r, 0, VGT_OP_RANGE);
    uint32_t count = vgt__fields(r, filter->op == VGT_OP_RANGE ? 2 : filter->op >= VGT_OP_LT ? 1 : 0);
    filter->numbers = vgt__list(r, count);
    while (count--) vgt__double(r);
    filter->words = vgt__words(r);
    vgt__skip_rest(r, fields, 4);
}

/* The fields after the speaker, which most entries leave out. */
static vgt__reader vgt__read_entry_rest(vgt__reader rest, uint32_t fields, vgt_entry *entry) {
    vgt__reader *r = &rest;
    vgt_filter filter;
    uint32_t count = vgt__array(r);
    entry->filters = vgt__list(r, count);
    while (count--) vgt__read_filter(r, &filter);
    if (fields > 6) entry->least_delay_us = vgt__int(r, -VGT__MAX_US, VGT__MAX_US);
    if (fields > 7) entry->most_delay_us = vgt__int(r, -VGT__MAX_US, VGT__MAX_US);
    if (fields > 8) entry->volume = (int32_t)vgt__int(r, -VGT__MAX_VOLUME, VGT__MAX_VOLUME);
    if (fields > 9) entry->loops = (uint32_t)vgt__int(r, 0, 65535);
    if (fields > 10) {
        count = vgt__map(r);
        entry->data = vgt__list(r, count);
        while (count--) vgt__string(r), vgt__string(r);
    }
    vgt__skip_rest(r, fields, 11);
    return rest;
}

VGT__HOT void vgt__read_entry(vgt__reader *r, vgt_entry *entry) {
    uint32_t fields = vgt__fields(r, 4);
    entry->line = vgt__string(r);
    entry->resource_id = (uint32_t)vgt__int(r, 0, INT32_MAX);
    entry->order = (uint32_t)vgt__int(r, 0, INT32_MAX);
    entry->weight = (uint32_t)vgt__int(r, 0, UINT32_MAX);
    entry->speaker = fields > 4 ? vgt__string(r) : vgt__str("", 0);
    entry->filters = entry->data = vgt__list(r, 0);
    entry->least_delay_us = entry->most_delay_us = 0;
    entry->volume = 0;
    entry->loops = 1;
    if (fields > 5) *r = vgt__read_entry_rest(*r, fields, entry);
}

static vgt_result vgt__read_event(vgt__reader record, vgt_event *event) {
    vgt__reader *r = &record;
    vgt_entry entry;
    uint32_t fields = vgt__fields(r, 3);
    event->name = vgt__string(r);
    event->type = (vgt_type)vgt__int(r, 0, VGT_TYPE_SCENE);
    uint32_t count = vgt__array(r);
    vgt__require(r, count <= VGT__MAX_ENTRIES);
    event->entries = vgt__list(r, count);
    while (count--) vgt__read_entry(r, &entry);
    event->avoid = fields > 3 ? (uint32_t)vgt__int(r, 0, 255) : 0;
    event->match = fields > 4 ? (vgt_match)vgt__int(r, 0, VGT_MATCH_BEST) : VGT_MATCH_ALL;
    event->scope = fields > 5 ? (vgt_scope)vgt__int(r, 0, VGT_SCOPE_EMITTER) : VGT_SCOPE_GLOBAL;
    event->chance = fields > 6 ? (uint32_t)vgt__int(r, 0, VGT__ALWAYS) : VGT__ALWAYS;
    event->cooldown_us = fields > 7 ? vgt__int(r, 0, VGT__MAX_US) : 0;
    event->priority = fields > 8 ? (int32_t)vgt__int(r, 0, 100) : 50;
    event->busy = fields > 9 ? (vgt_busy)vgt__int(r, 0, VGT_BUSY_DROP) : VGT_BUSY_INTERRUPT;
    vgt__skip_rest(r, fields, 10);
    return vgt__finish(r);
}

static vgt_result vgt__read_text(vgt__reader record, vgt_str *subtitle) {
    uint32_t fields = vgt__fields(&record, 2);
    vgt__string(&record);
    *subtitle = vgt__string(&record);
    vgt__skip_rest(&record, fields, 2);
    return vgt__finish(&record);
}

static void vgt__read_marker(vgt__reader *r, vgt_marker *marker) {
    uint32_t fields = vgt__fields(r, 2);
    marker->frame = vgt__int(r, 0, VGT__MAX_FRAMES);
    marker->label = vgt__string(r);
    vgt__skip_rest(r, fields, 2);
}

static vgt_list vgt__markers(vgt__reader *r) {
    vgt_marker marker;
    uint32_t count = vgt__array(r);
    vgt_list markers = vgt__list(r, count);
    while (count--) vgt__read_marker(r, &marker);
    return markers;
}

static int64_t vgt__frames_to_us(int64_t frames, uint32_t rate) {
    return (frames * VGT__SECOND + rate - 1) / rate;
}

static vgt_result vgt__read_take(vgt__reader record, vgt_take *take) {
    vgt__reader *r = &record;
    uint32_t fields = vgt__fields(r, 5);
    take->line = vgt__string(r);
    take->resource_id = (uint32_t)vgt__int(r, 0, INT32_MAX);
    take->frames = vgt__int(r, 0, VGT__MAX_FRAMES);
    take->rate = (uint32_t)vgt__int(r, 1, 1000000);
    take->channels = (uint32_t)vgt__int(r, 0, 255);
    take->length_us = vgt__frames_to_us(take->frames, take->rate);
    vgt__require(r, take->length_us <= VGT__MAX_US);
    take->mouth_ = fields > 5 ? vgt__binary(r) : vgt__str("", 0);
    take->markers = fields > 6 ? vgt__markers(r) : vgt__list(r, 0);
    take->shapes = fields > 7 ? vgt__markers(r) : vgt__list(r, 0);
    take->scratch = fields > 8 && vgt__bool(r);
    vgt__skip_rest(r, fields, 9);
    return vgt__finish(r);
}

static vgt_result vgt__read_module(vgt__reader record, vgt_module *module) {
    uint32_t fields = vgt__fields(&record, 3);
    module->name = vgt__string(&record);
    vgt__require(&record, vgt__is_folder_name(module->name));
    module->voice_locales = vgt__locales(&record);
    module->text_locales = vgt__locales(&record);
    vgt__skip_rest(&record, fields, 3);
    return vgt__finish(&record);
}

static vgt_list vgt__chains(vgt__reader *r) {
    uint32_t count = vgt__map(r);
    vgt_list chains = vgt__list(r, count);
    while (count--) vgt__string(r), vgt__words(r);
    return chains;
}

static void vgt__read_format(vgt__reader *r, vgt_bank *bank) {
    static const char names[][7] = {"other", "vorbis", "opus", "pcm", "flac", "adpcm"};
    vgt_str codec = vgt__string(r);
    for (int each = VGT_CODEC_OTHER; each <= VGT_CODEC_ADPCM; each++)
        if (vgt_equals(codec, names[each])) bank->codec = (vgt_codec)each;
    bank->extension = vgt__string(r);
    vgt__require(r, vgt__is_extension(bank->extension));
}

static vgt_result vgt__read_meta(vgt__reader record, vgt_bank *bank) {
    static const uint8_t known[] = {0, 3, 2, 4, 8}; /* fields, by kind */
    vgt__reader *r = &record;
    uint32_t fields = vgt__fields(r, known[bank->kind]);
    if (bank->kind == VGT_BANK_INDEX) {
        bank->pack = vgt__string(r);
        bank->platform = vgt__string(r);
        vgt__read_format(r, bank);
        bank->default_voice = vgt__string(r);
        bank->default_text = vgt__string(r);
        bank->voice_chains_ = vgt__chains(r);
        bank->text_chains_ = vgt__chains(r);
    } else if (bank->kind == VGT_BANK_EVENTS) {
        bank->module = vgt__string(r);
        bank->max_instances = (uint32_t)vgt__int(r, 0, UINT32_MAX);
        vgt__int(r, 0, INT64_MAX); /* max_cached_events: records are read in place, so there is no cache */
    } else {
        bank->module = vgt__string(r);
        bank->locale = vgt__string(r);
        if (bank->kind == VGT_BANK_VOICE) vgt__read_format(r, bank);
    }
    vgt__skip_rest(r, fields, known[bank->kind]);
    return vgt__finish(r);
}

bool vgt_next_entry(vgt_list *entries, vgt_entry *entry) {
    if (!entries->count) return false;
    vgt__reader r = vgt__front(entries);
    vgt__read_entry(&r, entry);
    return vgt__pop(entries, &r);
}

bool vgt_next_filter(vgt_list *filters, vgt_filter *filter) {
    if (!filters->count) return false;
    vgt__reader r = vgt__front(filters);
    vgt__read_filter(&r, filter);
    return vgt__pop(filters, &r);
}

bool vgt_next_number(vgt_list *numbers, double *number) {
    if (!numbers->count) return false;
    vgt__reader r = vgt__front(numbers);
    *number = vgt__double(&r);
    return vgt__pop(numbers, &r);
}

bool vgt_next_word(vgt_list *words, vgt_str *word) {
    if (!words->count) return false;
    vgt__reader r = vgt__front(words);
    *word = vgt__string(&r);
    return vgt__pop(words, &r);
}

bool vgt_next_data(vgt_list *data, vgt_str *key, vgt_str *value) {
    if (!data->count) return false;
    vgt__reader r = vgt__front(data);
    *key = vgt__string(&r);
    *value = vgt__string(&r);
    return vgt__pop(data, &r);
}

bool vgt_find_data(vgt_list data, const char *key, vgt_str *value) {
    vgt_str each, found;
    while (vgt_next_data(&data, &each, &found))
        if (vgt__same_name(each, vgt_cstr(key))) return *value = found, true;
    return false;
}

bool vgt_next_marker(vgt_list *markers, vgt_marker *marker) {
    if (!markers->count) return false;
    vgt__reader r = vgt__front(markers);
    vgt__read_marker(&r, marker);
    return vgt__pop(markers, &r);
}

float vgt_take_mouth(const vgt_take *take, int64_t time_us) {
    const uint8_t *curve = (const uint8_t *)take->mouth_.data;
    uint64_t step = (uint64_t)time_us / VGT__MOUTH_STEP_US;
    if (time_us < 0 || step >= take->mouth_.size) return 0;
    double here = curve[step], next = step + 1 < take->mouth_.size ? curve[step + 1] : 0;
    double part = (double)(time_us % VGT__MOUTH_STEP_US) / VGT__MOUTH_STEP_US;
    return (float)((here + (next - here) * part) / 255);
}

char vgt_take_shape(const vgt_take *take, int64_t time_us) {
    vgt_list shapes = take->shapes;
    vgt_marker next;
    char shape = shapes.count ? 'X' : '\0';
    while (vgt_next_marker(&shapes, &next) && vgt__frames_to_us(next.frame, take->rate) <= time_us)
        if (next.label.size) shape = next.label.data[0];
    return shape;
}

/* ---- The container ---------------------------------------------------------------------------------- */

typedef struct vgt__slot {
    uint32_t hash, offset, size;
} vgt__slot;

typedef struct vgt__id_row {
    uint32_t first, last, slot, alias_of;
} vgt__id_row;

VGT__HOT vgt_result vgt__record_at(const vgt_bank *bank, uint32_t offset, uint32_t size, vgt__reader *record) {
    if (size <= 4 || offset > bank->size_ || size > bank->size_ - offset) return VGT_BAD_OFFSET;
    const uint8_t *at = bank->data_ + offset;
    *record = vgt__reader_of(at + 4, at + size);
    return vgt__crc(at + 4, size - 4) == vgt__u32(at) ? VGT_OK : VGT_BAD_CRC;
}

VGT__HOT vgt_result vgt__record_name(vgt__reader record, vgt_str *name) {
    vgt__fields(&record, 1);
    *name = vgt__string(&record);
    return record.bad ? VGT_BAD_RECORD : VGT_OK;
}

VGT__HOT vgt_result vgt__slot_at(const vgt_bank *bank, uint32_t number, vgt__slot *slot) {
    const uint8_t *at = bank->data_ + bank->slots_ + (size_t)number * 16;
    slot->hash = vgt__u32(at), slot->offset = vgt__u32(at + 4), slot->size = vgt__u32(at + 8);
    uint32_t check = slot->hash + slot->offset + slot->size + number + VGT__CHECK_SEED;
    return check == vgt__u32(at + 12) ? VGT_OK : VGT_BAD_INDEX;
}

static vgt_result vgt__id_row_at(const vgt_bank *bank, uint32_t number, vgt__id_row *row) {
    const uint8_t *at = bank->data_ + bank->ids_ + (size_t)number * 20;
    row->first = vgt__u32(at), row->last = vgt__u32(at + 4);
    row->slot = vgt__u32(at + 8), row->alias_of = vgt__u32(at + 12);
    uint32_t check = row->first + row->last + row->slot + row->alias_of + number + VGT__CHECK_SEED;
    return check == vgt__u32(at + 16) && row->slot < bank->slot_count_ ? VGT_OK : VGT_BAD_INDEX;
}

static vgt_result vgt__record_of_slot(const vgt_bank *bank, uint32_t number, vgt__reader *record) {
    vgt__slot slot;
    VGT__TRY(vgt__slot_at(bank, number, &slot));
    return vgt__record_at(bank, slot.offset, slot.size, record);
}

static vgt_result vgt__find(const vgt_bank *bank, vgt_kind kind, vgt_str name, vgt__reader *record) {
    if (bank->kind != kind) return VGT_WRONG_KIND;
    uint32_t hash = vgt__hash(name), number = hash % bank->slot_count_;
    for (uint32_t tried = 0; tried < bank->slot_count_; tried++) {
        vgt__slot slot;
        VGT__TRY(vgt__slot_at(bank, number, &slot));
        if (!slot.offset) return VGT_NOT_FOUND;
        if (slot.hash == hash) {
            vgt_str found;
            VGT__TRY(vgt__record_at(bank, slot.offset, slot.size, record));
            VGT__TRY(vgt__record_name(*record, &found));
            if (vgt__same_name(found, name)) return VGT_OK;
        }
        if (++number == bank->slot_count_) number = 0;
    }
    return VGT_BAD_INDEX;
}

static vgt_result vgt__find_id(const vgt_bank *bank, vgt_kind kind, uint32_t *id, vgt__reader *record) {
    if (bank->kind != kind) return VGT_WRONG_KIND;
    for (uint32_t low = 0, high = bank->id_count_; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        vgt__id_row row;
        VGT__TRY(vgt__id_row_at(bank, middle, &row));
        if (*id < row.first) high = middle;
        else if (*id > row.last) low = middle + 1;
        else {
            if (row.alias_of) *id = row.alias_of;
            return vgt__record_of_slot(bank, row.slot, record);
        }
    }
    return VGT_NOT_FOUND;
}

static vgt_result vgt__open(vgt_bank *bank, const uint8_t *data, size_t size, vgt_kind kind) {
    if (size && memcmp(data, "VGTB", size < 4 ? size : 4) != 0) return VGT_NOT_A_BANK;
    uint32_t version = size < 6 ? 0 : data[4] | (uint32_t)data[5] << 8;
    if (version > VGT_BANK_VERSION) return VGT_NEWER_VERSION;
    if (size < 48) return VGT_TRUNCATED;
    uint32_t found = vgt__u32(data + 4) >> 16, header_size = vgt__u32(data + 8);
    if (version < 1 || header_size < 48 || header_size > size) return VGT_BAD_HEADER;
    if (vgt__crc(data, header_size - 4) != vgt__u32(data + header_size - 4)) return VGT_BAD_HEADER;
    if (vgt__u32(data + 12) != size) return VGT_TRUNCATED;

    bank->data_ = data, bank->size_ = (uint32_t)size, bank->count = vgt__u32(data + 16);
    bank->slots_ = vgt__u32(data + 20), bank->slot_count_ = vgt__u32(data + 24);
    bank->ids_ = vgt__u32(data + 28), bank->id_count_ = vgt__u32(data + 32);
    if (bank->count >= bank->slot_count_ || bank->slots_ + (uint64_t)bank->slot_count_ * 16 > size ||
        bank->ids_ + (uint64_t)bank->id_count_ * 20 > size)
        return VGT_BAD_OFFSET;
    if (found < VGT_BANK_EVENTS || found > VGT_BANK_INDEX) return VGT_WRONG_KIND;
    bank->kind = (vgt_kind)found;
    if (kind != VGT_BANK_ANY && kind != bank->kind) return VGT_WRONG_KIND;

    vgt__reader meta;
    VGT__TRY(vgt__record_at(bank, vgt__u32(data + 36), vgt__u32(data + 40), &meta));
    return vgt__read_meta(meta, bank);
}

static void vgt__clear_bank(vgt_bank *bank) {
    memset(bank, 0, sizeof *bank);
    bank->module = bank->locale = bank->extension = bank->pack = bank->platform = vgt_cstr("");
    bank->default_voice = bank->default_text = vgt_cstr("");
}

vgt_result vgt_bank_open(vgt_bank *bank, const void *data, size_t size, vgt_kind kind) {
    vgt__clear_bank(bank);
    vgt_result result = data || !size ? vgt__open(bank, (const uint8_t *)data, size, kind) : VGT_BAD_ARGUMENT;
    if (result != VGT_OK) vgt__clear_bank(bank); /* a look-up in it then gives VGT_WRONG_KIND */
    return result;
}

vgt_result vgt_bank_next_name(const vgt_bank *bank, uint32_t *cursor, vgt_str *name) {
    while (*cursor < bank->slot_count_) {
        vgt__slot slot;
        vgt__reader record;
        VGT__TRY(vgt__slot_at(bank, (*cursor)++, &slot));
        if (!slot.offset) continue;
        VGT__TRY(vgt__record_at(bank, slot.offset, slot.size, &record));
        return vgt__record_name(record, name);
    }
    return VGT_NOT_FOUND;
}

static vgt_result vgt__verify_name(const vgt_bank *bank, vgt_str name) {
    vgt_event event;
    vgt_str subtitle;
    vgt_take take;
    vgt_module module;
    vgt_result result = bank->kind == VGT_BANK_EVENTS  ? vgt_find_event(bank, name, &event)
                        : bank->kind == VGT_BANK_TEXT  ? vgt_find_text(bank, name, &subtitle)
                        : bank->kind == VGT_BANK_VOICE ? vgt_find_take(bank, name, &take)
                                                       : vgt_find_module(bank, name, &module);
    return result == VGT_NOT_FOUND ? VGT_BAD_INDEX : result;
}

vgt_result vgt_bank_verify(const vgt_bank *bank) {
    uint32_t cursor = 0, count = 0, previous = 0;
    vgt_str name;
    vgt_result result;
    if (bank->kind == VGT_BANK_ANY) return VGT_WRONG_KIND;
    for (; (result = vgt_bank_next_name(bank, &cursor, &name)) == VGT_OK; count++)
        VGT__TRY(vgt__verify_name(bank, name));
    if (result != VGT_NOT_FOUND) return result;
    if (count != bank->count) return VGT_BAD_INDEX;
    for (uint32_t number = 0; number < bank->id_count_; number++) {
        vgt__id_row row;
        vgt__reader record;
        VGT__TRY(vgt__id_row_at(bank, number, &row));
        VGT__TRY(vgt__record_of_slot(bank, row.slot, &record));
        if (row.first <= previous || row.last < row.first || row.last > INT32_MAX) return VGT_BAD_INDEX;
        previous = row.last;
    }
    return VGT_OK;
}

vgt_result vgt_find_event(const vgt_bank *events, vgt_str name, vgt_event *event) {
    vgt__reader record;
    VGT__TRY(vgt__find(events, VGT_BANK_EVENTS, name, &record));
    return vgt__read_event(record, event);
}

vgt_result vgt_find_text(const vgt_bank *text, vgt_str line, vgt_str *subtitle) {
    vgt__reader record;
    VGT__TRY(vgt__find(text, VGT_BANK_TEXT, line, &record));
    return vgt__read_text(record, subtitle);
}

vgt_result vgt_find_take(const vgt_bank *voice, vgt_str line, vgt_take *take) {
    vgt__reader record;
    VGT__TRY(vgt__find(voice, VGT_BANK_VOICE, line, &record));
    return vgt__read_take(record, take);
}

vgt_result vgt_find_take_by_id(const vgt_bank *voice, uint32_t resource_id, vgt_take *take) {
    vgt__reader record;
    VGT__TRY(vgt__find_id(voice, VGT_BANK_VOICE, &resource_id, &record));
    return vgt__read_take(record, take);
}

vgt_result vgt_find_module(const vgt_bank *index, vgt_str name, vgt_module *module) {
    vgt__reader record;
    VGT__TRY(vgt__find(index, VGT_BANK_INDEX, name, &record));
    return vgt__read_module(record, module);
}

vgt_result vgt_find_owner(const vgt_bank *index, uint32_t *resource_id, vgt_module *module) {
    vgt__reader record;
    VGT__TRY(vgt__find_id(index, VGT_BANK_INDEX, resource_id, &record));
    return vgt__read_module(record, module);
}

/* ---- From an ID to a file --------------------------------------------------------------------------- */

static vgt_list vgt__chain(vgt_list chains, const char *locale, vgt_str by_default) {
    vgt_str tag = locale && *locale ? vgt_cstr(locale) : by_default;
    if (!vgt__is_locale(tag)) tag.size = 0;
    for (;;) {
        vgt__reader r = vgt__front(&chains);
        for (uint32_t left = chains.count; left; left--) {
            vgt_str key = vgt__string(&r);
            vgt_list chain = vgt__words(&r);
            if (vgt__same_locale(key, tag)) return chain;
        }
        if (!tag.size) return vgt__list(&r, 0);
        while (--tag.size && !vgt__is_dash(tag.data[tag.size])) {}
    }
}

vgt_list vgt_voice_chain(const vgt_bank *index, const char *locale) {
    return vgt__chain(index->voice_chains_, locale, index->default_voice);
}

vgt_list vgt_text_chain(const vgt_bank *index, const char *locale) {
    return vgt__chain(index->text_chains_, locale, index->default_text);
}

static bool vgt__has_word(vgt_list words, vgt_str wanted) {
    vgt_str word;
    while (vgt_next_word(&words, &word))
        if (vgt__same(word, wanted)) return true;
    return false;
}

/* Its parts were checked when they were read, which bounds a path by VGT_PATH_SIZE. */
static char *vgt__append(char *at, vgt_str part, const char *after) {
    memcpy(at, part.data, part.size);
    memcpy(at + part.size, after, strlen(after) + 1);
    return at + part.size + strlen(after);
}

static uint32_t vgt__wwise_codec(vgt_codec codec, vgt_str extension) {
    static const uint8_t in_wem[] = {0, 4, 20, 1, 0, 2}; /* by vgt_codec */
    if (vgt_equals(extension, "wem")) return in_wem[codec];
    return codec == VGT_CODEC_PCM && vgt_equals(extension, "wav") ? 7 : 0;
}

/* Fills in all but the take, which gives the ID. */
static void vgt__name_file(vgt_file *file, const vgt_bank *voice, vgt_str module, vgt_str locale) {
    char digits[10], *first = digits + sizeof digits;
    uint32_t id = file->take.resource_id;
    do *--first = (char)('0' + id % 10);
    while (id /= 10);
    char *at = vgt__append(file->path, vgt_cstr("voice"), "/");
    at = vgt__append(vgt__append(at, locale, "/"), module, "/");
    at = vgt__append(at, vgt__str(first, (size_t)(digits + sizeof digits - first)), ".");
    vgt__append(at, voice->extension, "");
    file->codec = voice->codec;
    file->wwise_codec = vgt__wwise_codec(voice->codec, voice->extension);
    file->module = module, file->locale = locale;
}

static const vgt_bank *vgt__among(const vgt_bank *banks, size_t count, vgt_kind kind, vgt_str module,
                                  vgt_str locale) {
    for (; count; banks++, count--)
        if (banks->kind == kind && vgt__same(banks->module, module) && vgt__same(banks->locale, locale))
            return banks;
    return NULL;
}

vgt_result vgt_resolve_file(const vgt_bank *banks, size_t count, uint32_t resource_id, const char *locale,
                            vgt_file *file) {
    vgt_result result = VGT_NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        vgt_module module;
        vgt_str step;
        if (banks[i].kind != VGT_BANK_INDEX) continue;
        if ((result = vgt_find_owner(&banks[i], &resource_id, &module)) == VGT_NOT_FOUND) continue;
        VGT__TRY(result);
        for (vgt_list chain = vgt_voice_chain(&banks[i], locale); vgt_next_word(&chain, &step);) {
            const vgt_bank *voice = vgt__among(banks, count, VGT_BANK_VOICE, module.name, step);
            if (!voice || !vgt__has_word(module.voice_locales, step)) continue;
            if ((result = vgt_find_take_by_id(voice, resource_id, &file->take)) == VGT_NOT_FOUND) continue;
            if (result == VGT_OK) vgt__name_file(file, voice, module.name, step);
            return result;
        }
        return VGT_NOT_FOUND;
    }
    return result;
}

vgt_result vgt_resolve_text(const vgt_bank *banks, size_t count, vgt_str module, vgt_str line,
                            const char *locale, vgt_str *subtitle) {
    vgt_result result = VGT_NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        vgt_module found;
        vgt_str step;
        if (banks[i].kind != VGT_BANK_INDEX) continue;
        if ((result = vgt_find_module(&banks[i], module, &found)) == VGT_NOT_FOUND) continue;
        VGT__TRY(result);
        for (vgt_list chain = vgt_text_chain(&banks[i], locale); vgt_next_word(&chain, &step);) {
            const vgt_bank *text = vgt__among(banks, count, VGT_BANK_TEXT, found.name, step);
            if (!text || !vgt__has_word(found.text_locales, step)) continue;
            if ((result = vgt_find_text(text, line, subtitle)) != VGT_NOT_FOUND) return result;
        }
        return VGT_NOT_FOUND;
    }
    return result;
}

uint32_t vgt_wwise_cookie(const char *name) {
    uint32_t hash = 2166136261u; /* FNV-1 */
    for (; *name; name++) hash = hash * 16777619u ^ vgt__lower(*name);
    return hash;
}

/* ---- Files ------------------------------------------------------------------------------------------ */

#ifndef VGT_NO_FILES
#define VGT__LONGEST_PATH 4096

#ifdef _WIN32
#include <windows.h>

static bool vgt__widen(const char *path, wchar_t *wide) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, VGT__LONGEST_PATH) > 0;
}

vgt_result vgt_map_file(const char *path, const void **data, size_t *size) {
    wchar_t wide[VGT__LONGEST_PATH];
    LARGE_INTEGER length;
    *data = NULL, *size = 0;
    if (!vgt__widen(path, wide)) return VGT_BAD_ARGUMENT;
    HANDLE file = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        DWORD why = GetLastError();
        return why == ERROR_FILE_NOT_FOUND || why == ERROR_PATH_NOT_FOUND ? VGT_NO_FILE : VGT_FILE_ERROR;
    }
    bool sized = GetFileSizeEx(file, &length) && length.HighPart == 0;
    HANDLE mapping = sized && length.LowPart ? CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL) : NULL;
    if (mapping) {
        *data = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
        CloseHandle(mapping);
    }
    CloseHandle(file);
    if (*data) *size = length.LowPart;
    return *data || (sized && !length.LowPart) ? VGT_OK : VGT_FILE_ERROR;
}

void vgt_unmap_file(const void *data, size_t size) {
    if (data && size) UnmapViewOfFile(data);
}

#else
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

vgt_result vgt_map_file(const char *path, const void **data, size_t *size) {
    struct stat facts;
    *data = NULL, *size = 0;
    int file = open(path, O_RDONLY);
    if (file < 0) return errno == ENOENT || errno == ENOTDIR ? VGT_NO_FILE : VGT_FILE_ERROR;
    bool sized = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && (uint64_t)facts.st_size <= UINT32_MAX;
    if (sized && facts.st_size) {
        void *mapped = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (mapped != MAP_FAILED) *data = mapped, *size = (size_t)facts.st_size;
    }
    close(file);
    return *data || (sized && !facts.st_size) ? VGT_OK : VGT_FILE_ERROR;
}

void vgt_unmap_file(const void *data, size_t size) {
    if (data && size) munmap((void *)(uintptr_t)data, size);
}
#endif
#endif /* VGT_NO_FILES */

#endif /* VGT_IMPLEMENTATION */
