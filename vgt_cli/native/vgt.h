/* vgt.h: plays the dialogue that VGT builds. One header, C99 or C++17, no dependencies. MIT licence.
 *
 * The director picks lines and keeps time. It touches no audio: it tells your engine, or Wwise, which file to
 * start and when to stop. The functions before it read banks where they lie, for games that choose for
 * themselves. In one source file, define VGT_IMPLEMENTATION before you include this. On Linux, link with -lm.
 *
 * EXAMPLE
 *
 *     vgt_config config = VGT_ZERO;
 *     config.folder = "build/desktop";
 *     vgt_director *director;
 *     vgt_result result = vgt_create(&config, &director);
 *     if (result == VGT_OK) result = vgt_load(director, "village");
 *     if (result == VGT_OK) result = vgt_play(director, "village", "greet", 7, NULL, NULL);
 *     if (result != VGT_OK) puts(vgt_result_name(result));
 *
 *     for (bool running = result == VGT_OK; running; vgt_advance(director, 16667)) {
 *         for (vgt_notice n; vgt_poll(director, &n);) {
 *             if (n.kind == VGT_NOTICE_VOICE_START) printf("start %s at gain %g\n", n.file.path, n.gain);
 *             if (n.kind == VGT_NOTICE_SUBTITLE) printf("%.*s\n", VGT_FMT(n.subtitle));
 *             if (n.kind == VGT_NOTICE_END || n.kind == VGT_NOTICE_STOPPED) running = false;
 *         }
 *     }
 *     vgt_destroy(director);
 *
 * OWNERSHIP
 *
 *   - A vgt_bank borrows your bytes. What you find in it points into them. Look-ups never allocate.
 *   - The director copies whatever you pass it, and takes all its memory from your allocator. If that fails,
 *     the call gives VGT_OUT_OF_MEMORY and changes nothing, or one play is stopped with that reason.
 *   - A notice's text and lists last until the next vgt_poll. Those from vgt_query and vgt_locate last until
 *     the next vgt_unload or vgt_set_language.
 *
 * THREADS
 *
 *   There is no global state. Any number of threads may read one bank, and directors may share a bank's
 *   bytes. A director is for one thread at a time, or for any thread if you give it a lock; even then, only
 *   one thread polls. It calls nothing of yours but its hooks, so you may call it while you handle a notice.
 *
 * DAMAGE
 *
 *   Every offset and CRC is checked before use. A cut or damaged bank gives a named vgt_result, never other
 *   data. Use an output only after VGT_OK, unless its function says otherwise.
 *
 * LATER VERSIONS
 *
 *   They only add: functions, values of enums, and fields. So zero a struct before you fill it in, let a
 *   switch ignore what it does not know, and compile all of a game with one copy of this file. Names that end
 *   in _ or start with vgt__ or VGT__ are private. VGT_MODULE_... and VGT_EVENT_... are left to vgt_events.h.
 *
 * OPTIONS
 *
 *   VGT_NO_FILES  Leaves out all use of the operating system; give the director a vgt_files instead. This is
 *                 the default where it is neither Windows nor POSIX.
 *   VGT_API       Goes before each declaration, for instance to export it from a DLL.
 */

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

/* Starts a struct as all zeros. C99 has no {}, and C++ compilers warn of {0}. */
#ifdef __cplusplus
#define VGT_ZERO {}
#else
#define VGT_ZERO {0}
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
    VGT_BUFFER_TOO_SMALL,
    VGT_BAD_HISTORY,
    VGT_UNKNOWN_MODULE, /* no installed pack has it */

    /* Why a play was refused. From VGT_COOLDOWN to VGT_CHANCE it is the rules at work, and no fault. */
    VGT_NOT_LOADED = 100,
    VGT_UNKNOWN_EVENT,
    VGT_BAD_BANK, /* a record is damaged; vgt_bank_verify says how */
    VGT_COOLDOWN = 120,
    VGT_NO_MATCH,  /* the filters leave no entry */
    VGT_DUPLICATE, /* the event is already playing on that spot */
    VGT_BUSY,      /* the emitter's track is held */
    VGT_INSTANCE_LIMIT,
    VGT_CHANCE,

    /* Why a play was stopped, besides a reason above that arose after it was accepted. */
    VGT_STOPPED = 200,
    VGT_INTERRUPTED, /* by another on its track */
    VGT_EVICTED,     /* to keep to max_instances */
    VGT_EXPIRED,     /* in a queue */
    VGT_UNLOADED,
    VGT_RELEASED,
    VGT_VOICE_FAILED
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
/* How open the mouth is at a frame of the take, from 0 to 1. */
VGT_API float vgt_take_mouth(const vgt_take *take, int64_t frame);
/* Rhubarb's shape at that frame, 'A' to 'H' or 'X' (at rest, and for a take that came with no shapes). */
VGT_API char vgt_take_shape(const vgt_take *take, int64_t frame);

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

/* ---- Space ------------------------------------------------------------------------------------------ */

typedef struct vgt_listener {
    double x, y;
    double forward_x, forward_y; /* of any length; 0, 0 faces +y, with +x to the right */
    double range;                /* where a voice has faded to nothing; 0 means 5 */
} vgt_listener;

/* Each ear's gain for a voice at x, y, as VGT's own mixer has it. */
VGT_API void vgt_spatial_gain(const vgt_listener *listener, double x, double y, float *left, float *right);

/* ---- The director ----------------------------------------------------------------------------------- */

#define VGT_NO_EMITTER UINT64_MAX /* any other number is an emitter, 0 too */
#define VGT_ALL_PLAYS UINT64_MAX

typedef struct vgt_director vgt_director;

/* Each of these three hooks is all zeros for the default. Their functions must not call the director. */
typedef struct vgt_allocator {                  /* default: malloc and free */
    void *(*allocate)(void *user, size_t size); /* aligned as malloc's; may return NULL */
    void (*deallocate)(void *user, void *block);
    void *user;
} vgt_allocator;

typedef struct vgt_lock { /* default: none */
    void (*lock)(void *user);
    void (*unlock)(void *user);
    void *user;
} vgt_lock;

typedef struct vgt_files { /* default: map the files in `folder` */
    /* Lends a bank's bytes for a path like "events/village.vgt". VGT_NO_FILE if it is not installed. */
    vgt_result (*map)(void *user, const char *path, const void **data, size_t *size);
    void (*unmap)(void *user, const void *data, size_t size); /* may be NULL */
    void *user;
} vgt_files;

typedef struct vgt_config {
    const char *folder;       /* build/<platform>, or the unpacked packages; unused with `files` */
    const char *voice, *text; /* locales; NULL is the build's default */
    uint64_t seed;
    vgt_files files;
    vgt_allocator allocator;
    vgt_lock lock;
} vgt_config;

VGT_API vgt_result vgt_create(const vgt_config *config, vgt_director **director);
/* Gives no notices: if voices are sounding, first stop all plays and poll. */
VGT_API void vgt_destroy(vgt_director *director);

/* With `files`, says that a pack is installed or has changed ("base" too). A `folder` needs no such call. */
VGT_API vgt_result vgt_add_pack(vgt_director *director, const char *pack);
/* Opens the module's events, and the installed voices and text of the current language. Again: nothing. */
VGT_API vgt_result vgt_load(vgt_director *director, const char *module);
/* Stops the module's plays. Its banks are let go once their notices are polled. History stays. */
VGT_API void vgt_unload(vgt_director *director, const char *module);
/* Sets both, for the lines that start from now on. NULL is the build's default, as in vgt_config. */
VGT_API vgt_result vgt_set_language(vgt_director *director, const char *voice, const char *text);
/* As vgt_resolve_file, in the current language. The ID's module has to be loaded. */
VGT_API vgt_result vgt_locate(vgt_director *director, uint32_t resource_id, vgt_file *file);

/* A field for the If: columns, of one emitter, or of all plays with VGT_NO_EMITTER. A bool is the text
 * "true" or "false". NULL text removes the field. */
VGT_API vgt_result vgt_set_number(vgt_director *director, uint64_t emitter, const char *field, double number);
VGT_API vgt_result vgt_set_text(vgt_director *director, uint64_t emitter, const char *field,
                                const char *text);
/* For an emitter that has left the game: stops its plays, and forgets its fields and history. */
VGT_API void vgt_release(vgt_director *director, uint64_t emitter);

typedef struct vgt_field {
    const char *name;
    const char *text; /* NULL: the value is `number` */
    double number;
} vgt_field;

typedef struct vgt_role {
    const char *speaker;
    uint64_t emitter;
} vgt_role;

typedef struct vgt_play_options {
    uint32_t track; /* each of an emitter's tracks holds one play */
    bool has_position;
    double x, y;
    const vgt_field *context; /* ahead of the emitter's fields */
    size_t context_count;
    const vgt_role *cast; /* where a scene's speakers are */
    size_t cast_count;
    double start_percent; /* 0 to 100, into the first line */
    int64_t max_wait_us;  /* in a queue; 0 means 10 s, and below 0 not at all */
    void *user;           /* comes back in the play's notices */
} vgt_play_options;

/* `options` and `play` may be NULL. *play is the play's number, or 0 if it was refused. */
VGT_API vgt_result vgt_play(vgt_director *director, const char *module, const char *event, uint64_t emitter,
                            const vgt_play_options *options, uint64_t *play);
/* One play, or VGT_ALL_PLAYS. A number that is not live does nothing. */
VGT_API void vgt_stop(vgt_director *director, uint64_t play);
VGT_API vgt_result vgt_pause(vgt_director *director, uint64_t play);
VGT_API vgt_result vgt_resume(vgt_director *director, uint64_t play);
/* Time moves only here. */
VGT_API void vgt_advance(vgt_director *director, int64_t elapsed_us);
/* Optional, since the director knows each take's length: your voice was over early, or cannot be played. */
VGT_API void vgt_voice_ended(vgt_director *director, uint64_t voice);
VGT_API void vgt_voice_failed(vgt_director *director, uint64_t voice);

typedef enum vgt_notice_kind {
    VGT_NOTICE_VOICE_START = 1, /* play `file` as `voice`, from `first_frame`, `entry.loops` times */
    VGT_NOTICE_VOICE_STOP,      /* not given for a voice that runs to its end */
    VGT_NOTICE_VOICE_PAUSE,
    VGT_NOTICE_VOICE_RESUME,
    VGT_NOTICE_START,    /* a line starts; a scene has one for each */
    VGT_NOTICE_SUBTITLE, /* follows the start of a line that has text */
    VGT_NOTICE_MARKER,
    VGT_NOTICE_END, /* each accepted play gets exactly one of these two */
    VGT_NOTICE_STOPPED
} vgt_notice_kind;

typedef struct vgt_notice {
    vgt_notice_kind kind;
    int64_t time_us;   /* when it fell, which may be inside the last advance */
    vgt_result reason; /* for VGT_NOTICE_STOPPED */
    vgt_marker marker; /* for VGT_NOTICE_MARKER */

    uint64_t play;
    void *user;
    vgt_str module, event;
    int32_t priority;
    uint64_t emitter; /* the line's speaker, if the cast has it, else the play's */
    bool has_position;
    double x, y;

    /* The line. When a play is over this is its last one, and is empty if none had started. */
    vgt_entry entry;
    uint32_t entry_number; /* in the event, from 0 */
    vgt_str subtitle, subtitle_locale;
    int64_t duration_us; /* all its loops; -1 if endless */
    uint64_t voice;      /* 0 for a line with no take, which is silent and has no `file` */
    vgt_file file;
    int64_t first_frame; /* later loops start at frame 0 */
    float gain;          /* the entry's Volume, as a factor */
} vgt_notice;

/* Takes the oldest notice. Call it until it gives false, each frame. */
VGT_API bool vgt_poll(vgt_director *director, vgt_notice *notice);

typedef enum vgt_state {
    VGT_STATE_OVER = 0,
    VGT_STATE_WAITING, /* in a queue */
    VGT_STATE_BETWEEN, /* in a Delay, or while another speaker talks */
    VGT_STATE_SOUNDING
} vgt_state;

typedef struct vgt_position {
    bool paused;
    vgt_str line; /* from here on, for VGT_STATE_SOUNDING; otherwise the mouth is shut */
    uint64_t voice;
    int64_t frame;
    uint32_t rate;
    float mouth; /* as vgt_take_mouth */
    char shape;  /* as vgt_take_shape */
} vgt_position;

/* Where a play's newest line is, or the newest of one speaker. `speaker` and `position` may be NULL. */
VGT_API vgt_state vgt_query(vgt_director *director, uint64_t play, const char *speaker,
                            vgt_position *position);

/* For a saved game: picks, cooldowns and the random state, in the Python runtime's format. *size is always
 * set, so a first call with no buffer gives VGT_BUFFER_TOO_SMALL and the size that is needed. */
VGT_API vgt_result vgt_save_history(vgt_director *director, void *buffer, size_t capacity, size_t *size);
VGT_API vgt_result vgt_restore_history(vgt_director *director, const void *saved, size_t size);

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

#define VGT__TRY(call)                               \
    do {                                             \
        vgt_result vgt__tried = (call);              \
        if (vgt__tried != VGT_OK) return vgt__tried; \
    } while (0)

#define VGT__SECOND INT64_C(1000000)
#define VGT__ALWAYS 100000000 /* 100 percent */
#define VGT__MOUTH_RATE_HZ 25
#define VGT__LONGEST_PATH 4096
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
    case VGT_BUFFER_TOO_SMALL: return "buffer-too-small";
    case VGT_BAD_HISTORY: return "bad-history";
    case VGT_UNKNOWN_MODULE: return "unknown-module";
    case VGT_NOT_LOADED: return "not-loaded";
    case VGT_UNKNOWN_EVENT: return "unknown-event";
    case VGT_BAD_BANK: return "bad-bank";
    case VGT_COOLDOWN: return "cooldown";
    case VGT_NO_MATCH: return "no-match";
    case VGT_DUPLICATE: return "duplicate";
    case VGT_BUSY: return "busy";
    case VGT_INSTANCE_LIMIT: return "instance-limit";
    case VGT_CHANCE: return "chance";
    case VGT_STOPPED: return "stopped";
    case VGT_INTERRUPTED: return "interrupted";
    case VGT_EVICTED: return "evicted";
    case VGT_EXPIRED: return "expired";
    case VGT_UNLOADED: return "unloaded";
    case VGT_RELEASED: return "released";
    case VGT_VOICE_FAILED: return "voice-failed";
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
#define VGT__X8(a, b, c, d, e, f, g, h)                                                                      \
    {                                                                                                        \
        VGT__X6(0u, a, b, c, d, e, f), VGT__X6(0u ^ g, a, b, c, d, e, f), VGT__X6(0u ^ h, a, b, c, d, e, f), \
            VGT__X6(0u ^ g ^ h, a, b, c, d, e, f)                                                            \
    }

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
        if (lowered) {
            first = vgt__lower4(first);
            second = vgt__lower4(second);
        }
        crc = vgt__crc4(second, 0) ^ vgt__crc4(first ^ crc, 4);
    }
    if (size >= 4) {
        crc = vgt__crc4((lowered ? vgt__lower4(vgt__u32(at)) : vgt__u32(at)) ^ crc, 0);
        at += 4;
        size -= 4;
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
    r.at = at;
    r.end = end;
    r.bad = false;
    return r;
}

VGT__HOT void vgt__require(vgt__reader *r, bool holds) {
    if (!holds) {
        r->bad = true;
        r->at = r->end;
    }
}

VGT__HOT size_t vgt__left(const vgt__reader *r) { return (size_t)(r->end - r->at); }

/* Past the end it gives 0xC1, which starts no value. */
VGT__HOT uint8_t vgt__tag(vgt__reader *r) { return r->at < r->end ? *r->at++ : (uint8_t)0xC1; }

VGT__HOT uint64_t vgt__big_endian(vgt__reader *r, size_t size) {
    const uint8_t *at = r->at;
    if (size > vgt__left(r)) {
        vgt__require(r, false);
        return 0u;
    }
    r->at += size;
    if (size == 4) return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
    uint64_t value = 0;
    while (size--) value = value << 8 | *at++;
    return value;
}

VGT__HOT vgt_str vgt__bytes(vgt__reader *r, uint64_t size) {
    if (size > vgt__left(r)) {
        vgt__require(r, false);
        return vgt__str("", 0);
    }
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
    if (value < least || value > most) {
        vgt__require(r, false);
        return least;
    }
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
    if (count > vgt__left(r)) {
        vgt__require(r, false);
        return 0u;
    }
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
    list.count = count;
    list.at_ = r->at;
    list.end_ = r->end;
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
        while (count--) {
            vgt__string(r);
            vgt__string(r);
        }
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

/* (value * times + bias) / per, without the overflow of that product. */
static int64_t vgt__scale(int64_t value, int64_t times, int64_t per, int64_t bias) {
    return value / per * times + (value % per * times + bias) / per;
}

static vgt_result vgt__read_take(vgt__reader record, vgt_take *take) {
    vgt__reader *r = &record;
    uint32_t fields = vgt__fields(r, 5);
    take->line = vgt__string(r);
    take->resource_id = (uint32_t)vgt__int(r, 0, INT32_MAX);
    take->frames = vgt__int(r, 0, VGT__MAX_FRAMES);
    take->rate = (uint32_t)vgt__int(r, 1, 1000000);
    take->channels = (uint32_t)vgt__int(r, 0, 255);
    take->length_us = vgt__scale(take->frames, VGT__SECOND, take->rate, 0);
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
    while (count--) {
        vgt__string(r);
        vgt__words(r);
    }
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
        if (vgt__same_name(each, vgt_cstr(key))) {
            *value = found;
            return true;
        }
    return false;
}

bool vgt_next_marker(vgt_list *markers, vgt_marker *marker) {
    if (!markers->count) return false;
    vgt__reader r = vgt__front(markers);
    vgt__read_marker(&r, marker);
    return vgt__pop(markers, &r);
}

float vgt_take_mouth(const vgt_take *take, int64_t frame) {
    if (frame < 0 || frame > VGT__MAX_FRAMES || !take->mouth_.size) return 0;
    const uint8_t *curve = (const uint8_t *)take->mouth_.data;
    uint64_t rate = take->rate, scaled = (uint64_t)frame * VGT__MOUTH_RATE_HZ;
    uint64_t at = scaled / rate, part = scaled % rate;
    uint64_t before = at < take->mouth_.size ? curve[at] : 0;
    uint64_t after = at + 1 < take->mouth_.size ? curve[at + 1] : 0;
    return (float)((before * (rate - part) + after * part) / rate) / 255;
}

char vgt_take_shape(const vgt_take *take, int64_t frame) {
    vgt_list shapes = take->shapes;
    vgt_marker next;
    char shape = 'X';
    while (vgt_next_marker(&shapes, &next) && next.frame <= frame)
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

VGT__HOT vgt_result vgt__record_at(const vgt_bank *bank, uint32_t offset, uint32_t size,
                                   vgt__reader *record) {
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
    slot->hash = vgt__u32(at);
    slot->offset = vgt__u32(at + 4);
    slot->size = vgt__u32(at + 8);
    uint32_t check = slot->hash + slot->offset + slot->size + number + VGT__CHECK_SEED;
    return check == vgt__u32(at + 12) ? VGT_OK : VGT_BAD_INDEX;
}

static vgt_result vgt__id_row_at(const vgt_bank *bank, uint32_t number, vgt__id_row *row) {
    const uint8_t *at = bank->data_ + bank->ids_ + (size_t)number * 20;
    row->first = vgt__u32(at);
    row->last = vgt__u32(at + 4);
    row->slot = vgt__u32(at + 8);
    row->alias_of = vgt__u32(at + 12);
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

    bank->data_ = data;
    bank->size_ = (uint32_t)size;
    bank->count = vgt__u32(data + 16);
    bank->slots_ = vgt__u32(data + 20);
    bank->slot_count_ = vgt__u32(data + 24);
    bank->ids_ = vgt__u32(data + 28);
    bank->id_count_ = vgt__u32(data + 32);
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
static void vgt__name_file(vgt_file *file, const vgt_bank *index, vgt_str module, vgt_str locale) {
    char digits[10], *first = digits + sizeof digits;
    uint32_t id = file->take.resource_id;
    do *--first = (char)('0' + id % 10);
    while (id /= 10);
    char *at = vgt__append(file->path, vgt_cstr("voice"), "/");
    at = vgt__append(vgt__append(at, locale, "/"), module, "/");
    at = vgt__append(at, vgt__str(first, (size_t)(digits + sizeof digits - first)), ".");
    vgt__append(at, index->extension, "");
    file->codec = index->codec;
    file->wwise_codec = vgt__wwise_codec(index->codec, index->extension);
    file->module = module;
    file->locale = locale;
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
            if (result == VGT_OK) vgt__name_file(file, &banks[i], module.name, step);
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
typedef vgt_result (*vgt__visit)(void *user, const char *name);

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
    HANDLE mapping =
        sized && length.LowPart ? CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL) : NULL;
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

/* `folder` ends in a slash. */
static vgt_result vgt__each_file(const char *folder, vgt__visit visit, void *user) {
    wchar_t pattern[VGT__LONGEST_PATH + 1];
    WIN32_FIND_DATAW found;
    char name[3 * MAX_PATH];
    vgt_result result = VGT_OK;
    if (!vgt__widen(folder, pattern)) return VGT_BAD_ARGUMENT;
    memcpy(pattern + lstrlenW(pattern), L"*", sizeof L"*");
    HANDLE search = FindFirstFileW(pattern, &found);
    if (search == INVALID_HANDLE_VALUE) return VGT_FILE_ERROR;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, name, (int)sizeof name, NULL, NULL))
            result = visit(user, name);
    } while (result == VGT_OK && FindNextFileW(search, &found));
    FindClose(search);
    return result;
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
    *data = NULL;
    *size = 0;
    int file = open(path, O_RDONLY);
    if (file < 0) return errno == ENOENT || errno == ENOTDIR ? VGT_NO_FILE : VGT_FILE_ERROR;
    bool sized = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && (uint64_t)facts.st_size <= UINT32_MAX;
    if (sized && facts.st_size) {
        void *mapped = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (mapped != MAP_FAILED) {
            *data = mapped;
            *size = (size_t)facts.st_size;
        }
    }
    close(file);
    return *data || (sized && !facts.st_size) ? VGT_OK : VGT_FILE_ERROR;
}

void vgt_unmap_file(const void *data, size_t size) {
    if (data && size) munmap((void *)(uintptr_t)data, size);
}

static vgt_result vgt__each_file(const char *folder, vgt__visit visit, void *user) {
    vgt_result result = VGT_OK;
    DIR *listing = opendir(folder);
    if (!listing) return VGT_FILE_ERROR;
    for (struct dirent *found; result == VGT_OK && (found = readdir(listing)) != NULL;)
        result = visit(user, found->d_name);
    closedir(listing);
    return result;
}
#endif
#endif /* VGT_NO_FILES */

/* ---- Space ------------------------------------------------------------------------------------------ */

void vgt_spatial_gain(const vgt_listener *listener, double x, double y, float *left, float *right) {
    double dx = x - listener->x, dy = y - listener->y, distance = hypot(dx, dy);
    double fade = 1 - distance / (listener->range > 0 ? listener->range : 5);
    double length = hypot(listener->forward_x, listener->forward_y);
    bool turned = length > 0 && length < HUGE_VAL;
    double forward_x = turned ? listener->forward_x / length : 0;
    double forward_y = turned ? listener->forward_y / length : 1;
    *left = *right = fade > 0 ? (float)fade : 0;
    if (fade > 0 && distance > 0) {
        double ahead = dx * forward_x + dy * forward_y, to_the_right = dx * forward_y - dy * forward_x;
        *(to_the_right > 0 ? left : right) = (float)(fade * fabs(ahead) / distance);
    }
}

/* ---- The director's state --------------------------------------------------------------------------- */

/* docs/director.md gives the rules, and the Python director is the twin: both must decide alike. */

#define VGT__NEVER INT64_MAX
#define VGT__END_OF_TIME (INT64_C(1) << 61) /* 73,000 years, which leaves room for any sum of times */
#define VGT__ITEMS(type, vector) ((type *)(vector).items)

typedef struct vgt__vector {
    void *items;
    size_t count, capacity;
} vgt__vector;

/* A row of a table. The number is at hand, so a search need not follow the pointer. */
typedef struct vgt__row {
    uint64_t number;
    void *item;
} vgt__row;

/* Counted, because lines and notices point into a bank after an unload or a change of language. */
typedef struct vgt__open_bank {
    size_t users;
    vgt_bank bank;
    vgt_str path, locale;
    const void *lent; /* the host's bytes, if `is_lent` */
    size_t lent_size;
    bool is_lent;
} vgt__open_bank;

typedef struct vgt__languages {
    vgt__vector voices, texts; /* tables of vgt__open_bank, along the chains */
} vgt__languages;

typedef struct vgt__module {
    vgt_module indexed;
    vgt__open_bank *index, *events;
    vgt__languages languages, staged;
} vgt__module;

typedef struct vgt__value {
    vgt_str name, text; /* text.data is NULL for a number */
    double number;
} vgt__value;

typedef struct vgt__role {
    vgt_str speaker;
    uint64_t emitter;
} vgt__role;

typedef struct vgt__history {
    vgt_str module, event; /* as keys */
    int64_t ready_us;
    uint32_t next_order;
    vgt__vector recent; /* of uint64_t, order << 32 | mark: by order, then oldest first */
    vgt__vector played; /* of uint64_t, the marks: ascending */
} vgt__history;

typedef struct vgt__candidate {
    vgt_list at; /* its entry is the next of these */
    uint32_t number, group, order, weight, mark;
    int64_t delay_us; /* once it is picked */
} vgt__candidate;

/* Its times are on its play's clock. */
typedef struct vgt__line {
    size_t users;
    struct vgt__line *next; /* sounding, and newer */
    vgt__open_bank *voice_bank, *text_bank;
    vgt_entry entry;
    vgt_take take;
    vgt_str subtitle;
    uint32_t number;
    uint64_t emitter, voice;
    int64_t start_us, end_us, offset;
    vgt_marker marker; /* the next one */
    vgt_list later_markers;
    int64_t marker_us, pass;
} vgt__line;

typedef struct vgt__play {
    size_t users;
    uint64_t number, emitter;
    vgt__module *module; /* while it is live */
    vgt__open_bank *index, *events;
    vgt_str module_name;
    vgt_event event;
    vgt_play_options options; /* its context and cast are replaced by the copies below */
    vgt__value *context;
    vgt__role *cast;
    bool waiting, track_is_free, paused;
    int64_t origin_us; /* the director's time when this play's clock read 0; a pause moves it later */
    int64_t paused_at_us, next_start_us;
    vgt__vector picks; /* of vgt__candidate */
    size_t picks_started;
    vgt__line *sounding, *last_line;
    int64_t due_us; /* of its next step, on the director's clock */
    vgt__line *due_line;
} vgt__play;

typedef struct vgt__notice {
    vgt_notice_kind kind;
    int64_t time_us;
    vgt__play *play;
    vgt__line *line;
    vgt_result reason;
    vgt_marker marker;
} vgt__notice;

struct vgt_director {
    vgt_files files;
    vgt_allocator allocator;
    vgt_lock lock;
    vgt_str folder; /* with a slash and a NUL after it */
    char voice[32], text[32];
    int64_t now_us;
    uint64_t random, play_count, voice_count;
    bool track_was_freed;
    vgt__vector packs;     /* a table: the base pack's index, then the others by path */
    vgt__vector modules;   /* a table, by the hash of the name */
    vgt__vector plays;     /* a table of the live ones, by number */
    vgt__vector fields;    /* a table of vgt__value, by emitter */
    vgt__vector histories; /* a table, by module, event and then its number, the emitter */
    vgt__vector candidates;
    vgt__vector notices;
    size_t notices_polled;
    size_t notices_owed; /* one for each live play and voice; room is kept, so stopping never fails */
    vgt__notice polled;  /* the host may still be reading its text */
};

static void *vgt__malloc(void *user, size_t size) { return (void)user, malloc(size); }
static void vgt__mfree(void *user, void *block) { (void)user, free(block); }

/* Zeroed, with `extra` bytes after it. */
static void *vgt__new(vgt_director *d, size_t size, size_t extra) {
    void *block = extra <= SIZE_MAX - size ? d->allocator.allocate(d->allocator.user, size + extra) : NULL;
    return block ? memset(block, 0, size) : NULL;
}

static void vgt__delete(vgt_director *d, void *block) {
    if (block) d->allocator.deallocate(d->allocator.user, block);
}

static vgt_str vgt__copy(char **to, vgt_str text) {
    memcpy(*to, text.data, text.size);
    *to += text.size;
    return vgt__str(*to - text.size, text.size);
}

static vgt_result vgt__reserve(vgt_director *d, vgt__vector *vector, size_t more, size_t item_size) {
    if (more <= vector->capacity - vector->count) return VGT_OK;
    size_t most = SIZE_MAX / 2 / item_size;
    if (more > most || vector->capacity > most) return VGT_OUT_OF_MEMORY;
    size_t capacity = vector->count + (more > vector->capacity ? more : vector->capacity);
    void *items = vgt__new(d, 0, capacity * item_size);
    if (!items) return VGT_OUT_OF_MEMORY;
    if (vector->count) memcpy(items, vector->items, vector->count * item_size);
    vgt__delete(d, vector->items);
    vector->items = items;
    vector->capacity = capacity;
    return VGT_OK;
}

/* Opens a gap, in room that was reserved. */
static void *vgt__insert(vgt__vector *vector, size_t at, size_t item_size) {
    char *gap = (char *)vector->items + at * item_size;
    memmove(gap + item_size, gap, (vector->count++ - at) * item_size);
    return gap;
}

static void vgt__erase(vgt__vector *vector, size_t at, size_t count, size_t item_size) {
    if (!count) return;
    char *gap = (char *)vector->items + at * item_size;
    vector->count -= count;
    memmove(gap, gap + count * item_size, (vector->count - at) * item_size);
}

static void vgt__empty(vgt_director *d, vgt__vector *vector) {
    vgt__delete(d, vector->items);
    vector->items = NULL;
    vector->count = vector->capacity = 0;
}

static vgt__row *vgt__row_at(const vgt__vector *table, size_t at) { return (vgt__row *)table->items + at; }
#define VGT__AT(type, table, at) ((type *)vgt__row_at(&(table), at)->item)

static vgt_result vgt__reserve_row(vgt_director *d, vgt__vector *table) {
    return vgt__reserve(d, table, 1, sizeof(vgt__row));
}

static void vgt__insert_row(vgt__vector *table, size_t at, uint64_t number, void *item) {
    vgt__row *row = (vgt__row *)vgt__insert(table, at, sizeof *row);
    row->number = number;
    row->item = item;
}

static void vgt__erase_row(vgt__vector *table, size_t at) { vgt__erase(table, at, 1, sizeof(vgt__row)); }

static bool vgt__row_is(const vgt__vector *table, size_t at, uint64_t number) {
    return at < table->count && vgt__row_at(table, at)->number == number;
}

/* The first row whose number is not below this one. */
static size_t vgt__first_row(const vgt__vector *table, uint64_t number) {
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (vgt__row_at(table, middle)->number < number) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* ---- Packs and modules ------------------------------------------------------------------------------ */

static vgt__open_bank *vgt__use_bank(vgt__open_bank *bank) {
    bank->users++;
    return bank;
}

static void vgt__give_back(vgt_director *d, const void *data, size_t size) {
    if (d->files.unmap) d->files.unmap(d->files.user, data, size);
}

static void vgt__drop_bank(vgt_director *d, vgt__open_bank *bank) {
    if (!bank || --bank->users) return;
    if (bank->is_lent) vgt__give_back(d, bank->lent, bank->lent_size);
    vgt__delete(d, bank);
}

static void vgt__drop_banks(vgt_director *d, vgt__vector *table) {
    for (size_t i = 0; i < table->count; i++) vgt__drop_bank(d, VGT__AT(vgt__open_bank, *table, i));
    vgt__empty(d, table);
}

/* An index is copied and given back at once, so that a build can move it aside while the game runs. */
static vgt_result vgt__load_bank(vgt_director *d, const char *path, vgt_kind kind, vgt__open_bank **loaded) {
    const void *data = NULL;
    size_t size = 0;
    bool is_lent = kind != VGT_BANK_INDEX;
    VGT__TRY(d->files.map(d->files.user, path, &data, &size));
    vgt__open_bank *bank = (vgt__open_bank *)vgt__new(d, sizeof *bank + strlen(path) + 1, is_lent ? 0 : size);
    if (!bank) {
        vgt__give_back(d, data, size);
        return VGT_OUT_OF_MEMORY;
    }
    char *room = (char *)(bank + 1);
    bank->path = vgt__copy(&room, vgt_cstr(path));
    bank->users = 1;
    bank->lent = data;
    bank->lent_size = size;
    bank->is_lent = is_lent;
    if (!is_lent) {
        if (size) data = memcpy(room + 1, data, size);
        vgt__give_back(d, bank->lent, size);
    }
    vgt_result result = vgt_bank_open(&bank->bank, data, size, kind);
    if (result == VGT_OK) *loaded = bank;
    else vgt__drop_bank(d, bank);
    return result;
}

static vgt_result vgt__load_pack(vgt_director *d, vgt__vector *packs, const char *path) {
    vgt__open_bank *index;
    VGT__TRY(vgt__reserve_row(d, packs));
    VGT__TRY(vgt__load_bank(d, path, VGT_BANK_INDEX, &index));
    size_t at = 0;
    for (; at < packs->count; at++) {
        vgt__open_bank *other = VGT__AT(vgt__open_bank, *packs, at);
        int order = strcmp(path, other->path.data);
        if (order == 0) {
            vgt__drop_bank(d, other);
            vgt__erase_row(packs, at);
        }
        if (order == 0 || (order < 0 && at > 0)) break;
    }
    vgt__insert_row(packs, at, 0, index);
    return VGT_OK;
}

#ifndef VGT_NO_FILES
static vgt_result vgt__map_in_folder(void *user, const char *path, const void **data, size_t *size) {
    char whole[VGT__LONGEST_PATH];
    vgt__append(vgt__append(whole, ((vgt_director *)user)->folder, "/"), vgt_cstr(path), "");
    return vgt_map_file(whole, data, size);
}

static void vgt__unmap_in_folder(void *user, const void *data, size_t size) {
    (void)user, vgt_unmap_file(data, size);
}

static vgt_result vgt__load_if_pack(void *user, const char *name) {
    vgt_director *d = (vgt_director *)user;
    size_t size = strlen(name);
    if (size <= 10 || size >= VGT_PATH_SIZE) return VGT_OK;
    if (memcmp(name, "index.", 6) != 0 || strcmp(name + size - 4, ".vgt") != 0) return VGT_OK;
    return vgt__load_pack(d, &d->packs, name);
}
#endif

static vgt_result vgt__load_further_packs(vgt_director *d, const vgt__vector *known) {
#ifndef VGT_NO_FILES
    if (d->files.map == vgt__map_in_folder) return vgt__each_file(d->folder.data, vgt__load_if_pack, d);
#endif
    for (size_t i = 1; i < known->count; i++) {
        vgt_result result = vgt__load_pack(d, &d->packs, VGT__AT(vgt__open_bank, *known, i)->path.data);
        if (result != VGT_NO_FILE) VGT__TRY(result);
    }
    return VGT_OK;
}

/* If it fails, the indexes that were read before stay. */
static vgt_result vgt__read_indexes(vgt_director *d) {
    vgt__vector known = d->packs;
    memset(&d->packs, 0, sizeof d->packs);
    vgt_result result = vgt__load_pack(d, &d->packs, "index.vgt");
    if (result == VGT_OK) result = vgt__load_further_packs(d, &known);
    vgt__drop_banks(d, result == VGT_OK ? &known : &d->packs);
    if (result != VGT_OK) d->packs = known;
    return result == VGT_NO_FILE ? VGT_NO_INDEX : result;
}

static vgt_result vgt__load_chain(vgt_director *d, const vgt__module *module, vgt_kind kind,
                                  const char *locale, vgt__vector *banks) {
    bool is_voice = kind == VGT_BANK_VOICE;
    vgt_list chain = (is_voice ? vgt_voice_chain : vgt_text_chain)(&module->index->bank, locale);
    vgt_list built = is_voice ? module->indexed.voice_locales : module->indexed.text_locales;
    for (vgt_str step; vgt_next_word(&chain, &step);) {
        char path[VGT_PATH_SIZE];
        vgt__open_bank *bank;
        if (!vgt__has_word(built, step)) continue;
        char *at = vgt__append(path, vgt_cstr(is_voice ? "voice" : "text"), "/");
        vgt__append(vgt__append(at, step, "/"), module->indexed.name, ".vgt");
        VGT__TRY(vgt__reserve_row(d, banks));
        vgt_result result = vgt__load_bank(d, path, kind, &bank);
        if (result == VGT_NO_FILE) continue; /* a player need not have installed every language */
        VGT__TRY(result);
        bank->locale = vgt__str(bank->path.data + (at - path), step.size);
        vgt__insert_row(banks, banks->count, 0, bank);
    }
    return VGT_OK;
}

static vgt_result vgt__load_languages(vgt_director *d, const vgt__module *module, const char *voice,
                                      const char *text, vgt__languages *languages) {
    VGT__TRY(vgt__load_chain(d, module, VGT_BANK_VOICE, voice, &languages->voices));
    return vgt__load_chain(d, module, VGT_BANK_TEXT, text, &languages->texts);
}

static void vgt__drop_languages(vgt_director *d, vgt__languages *languages) {
    vgt__drop_banks(d, &languages->voices);
    vgt__drop_banks(d, &languages->texts);
}

static void vgt__keep_locale(char kept[32], const char *locale) {
    vgt_str tag = vgt_cstr(locale);
    vgt__append(kept, tag.size < 32 ? tag : vgt_cstr("?"), ""); /* no locale is that long */
}

static vgt_result vgt__set_language(vgt_director *d, const char *voice, const char *text) {
    vgt_result result = VGT_OK;
    for (size_t i = 0; i < d->modules.count && result == VGT_OK; i++) {
        vgt__module *module = VGT__AT(vgt__module, d->modules, i);
        result = vgt__load_languages(d, module, voice, text, &module->staged);
    }
    for (size_t i = 0; i < d->modules.count; i++) {
        vgt__module *module = VGT__AT(vgt__module, d->modules, i);
        vgt__languages unwanted = result == VGT_OK ? module->languages : module->staged;
        if (result == VGT_OK) module->languages = module->staged;
        memset(&module->staged, 0, sizeof module->staged);
        vgt__drop_languages(d, &unwanted);
    }
    if (result == VGT_OK) {
        vgt__keep_locale(d->voice, voice);
        vgt__keep_locale(d->text, text);
    }
    return result;
}

/* *at is its row, or the place for one. */
static vgt__module *vgt__loaded(vgt_director *d, vgt_str name, size_t *at) {
    uint32_t hash = vgt__hash(name);
    for (*at = vgt__first_row(&d->modules, hash); vgt__row_is(&d->modules, *at, hash); ++*at) {
        vgt__module *module = VGT__AT(vgt__module, d->modules, *at);
        if (vgt__same_name(module->indexed.name, name)) return module;
    }
    return NULL;
}

static void vgt__close_module(vgt_director *d, vgt__module *module) {
    vgt__drop_languages(d, &module->languages);
    vgt__drop_bank(d, module->events);
    vgt__drop_bank(d, module->index);
    vgt__delete(d, module);
}

/* A folder may be built again while the game runs. A host says so of its own files with vgt_add_pack. */
static bool vgt__is_current(vgt_director *d, const vgt__open_bank *index) {
    const void *data;
    size_t size;
    if (!d->folder.size) return true;
    if (d->files.map(d->files.user, index->path.data, &data, &size) != VGT_OK) return false;
    bool same = vgt__same(vgt__str(data, size), vgt__str(index->bank.data_, index->bank.size_));
    vgt__give_back(d, data, size);
    return same;
}

static vgt_result vgt__find_in_packs(vgt_director *d, vgt_str name, vgt_module *module,
                                     vgt__open_bank **index) {
    for (size_t i = 0; i < d->packs.count; i++) {
        *index = VGT__AT(vgt__open_bank, d->packs, i);
        vgt_result result = vgt_find_module(&(*index)->bank, name, module);
        if (result != VGT_NOT_FOUND) return result;
    }
    return VGT_UNKNOWN_MODULE;
}

static vgt_result vgt__open_module(vgt_director *d, vgt_str name, vgt__module *module) {
    char path[VGT_PATH_SIZE];
    vgt__open_bank *index = NULL;
    if (vgt__find_in_packs(d, name, &module->indexed, &index) != VGT_OK || !vgt__is_current(d, index)) {
        VGT__TRY(vgt__read_indexes(d)); /* a pack may have been installed since */
        VGT__TRY(vgt__find_in_packs(d, name, &module->indexed, &index));
    }
    module->index = vgt__use_bank(index);
    vgt__append(vgt__append(path, vgt_cstr("events"), "/"), module->indexed.name, ".vgt");
    VGT__TRY(vgt__load_bank(d, path, VGT_BANK_EVENTS, &module->events));
    return vgt__load_languages(d, module, d->voice, d->text, &module->languages);
}

static vgt_result vgt__load(vgt_director *d, vgt_str name) {
    size_t at;
    if (vgt__loaded(d, name, &at)) return VGT_OK;
    VGT__TRY(vgt__reserve_row(d, &d->modules));
    vgt__module *module = (vgt__module *)vgt__new(d, sizeof *module, 0);
    if (!module) return VGT_OUT_OF_MEMORY;
    vgt_result result = vgt__open_module(d, name, module);
    if (result == VGT_OK) vgt__insert_row(&d->modules, at, vgt__hash(name), module);
    else vgt__close_module(d, module);
    return result;
}

static vgt_result vgt__locate(vgt_director *d, uint32_t id, vgt_file *file) {
    vgt_result result = VGT_NOT_FOUND;
    vgt_module owner;
    size_t at;
    for (size_t i = 0; i < d->packs.count && result == VGT_NOT_FOUND; i++)
        result = vgt_find_owner(&VGT__AT(vgt__open_bank, d->packs, i)->bank, &id, &owner);
    if (result != VGT_OK) return result;
    vgt__module *module = vgt__loaded(d, owner.name, &at);
    if (!module) return VGT_NOT_LOADED;
    for (size_t i = 0; i < module->languages.voices.count; i++) {
        vgt__open_bank *voice = VGT__AT(vgt__open_bank, module->languages.voices, i);
        result = vgt_find_take_by_id(&voice->bank, id, &file->take);
        if (result == VGT_OK) vgt__name_file(file, &module->index->bank, module->indexed.name, voice->locale);
        if (result != VGT_NOT_FOUND) return result;
    }
    return VGT_NOT_FOUND;
}

/* ---- Context and filters ---------------------------------------------------------------------------- */

/* *at is its row, or the place for one. */
static vgt__value *vgt__field_of(vgt_director *d, uint64_t emitter, vgt_str name, size_t *at) {
    for (*at = vgt__first_row(&d->fields, emitter); vgt__row_is(&d->fields, *at, emitter); ++*at) {
        vgt__value *value = VGT__AT(vgt__value, d->fields, *at);
        if (vgt__same_name(value->name, name)) return value;
    }
    return NULL;
}

static size_t vgt__field_size(const vgt_field *field) {
    return vgt_cstr(field->name).size + vgt_cstr(field->text).size;
}

static void vgt__copy_field(char **room, const vgt_field *field, vgt__value *value) {
    value->name = vgt__copy(room, vgt_cstr(field->name));
    value->text = field->text ? vgt__copy(room, vgt_cstr(field->text)) : vgt__str(NULL, 0);
    value->number = field->number;
}

static vgt_result vgt__set_field(vgt_director *d, uint64_t emitter, const vgt_field *field, bool remove) {
    size_t at;
    vgt__value *value = NULL, *old = vgt__field_of(d, emitter, vgt_cstr(field->name), &at);
    if (!remove) {
        /* A game may set these every frame, so that allocates nothing. */
        if (old && !old->text.data && !field->text) {
            old->number = field->number;
            return VGT_OK;
        }
        if (old && old->text.data && field->text && vgt_equals(old->text, field->text)) return VGT_OK;
        VGT__TRY(vgt__reserve_row(d, &d->fields));
        value = (vgt__value *)vgt__new(d, sizeof *value, vgt__field_size(field));
        if (!value) return VGT_OUT_OF_MEMORY;
        char *room = (char *)(value + 1);
        vgt__copy_field(&room, field, value);
    }
    if (old) {
        vgt__delete(d, old);
        vgt__erase_row(&d->fields, at);
    }
    if (value) vgt__insert_row(&d->fields, at, emitter, value);
    return VGT_OK;
}

static const vgt__value *vgt__value_for(vgt_director *d, const vgt__play *play, vgt_str name) {
    size_t at;
    for (size_t i = play->options.context_count; i--;)
        if (vgt__same_name(play->context[i].name, name)) return &play->context[i];
    const vgt__value *value = vgt__field_of(d, play->emitter, name, &at);
    return value ? value : vgt__field_of(d, VGT_NO_EMITTER, name, &at);
}

static bool vgt__accepts(vgt_filter filter, const vgt__value *value) {
    double number = 0, high = 0;
    if (!value) return false;
    if (filter.op == VGT_OP_IN || filter.op == VGT_OP_NOT_IN) {
        bool found = false;
        vgt_str word;
        if (value->text.data)
            while (!found && vgt_next_word(&filter.words, &word)) found = vgt__same_name(word, value->text);
        else
            while (!found && vgt_next_number(&filter.numbers, &number)) found = number == value->number;
        return found == (filter.op == VGT_OP_IN);
    }
    if (value->text.data) return false;
    vgt_next_number(&filter.numbers, &number);
    vgt_next_number(&filter.numbers, &high);
    switch (filter.op) {
    case VGT_OP_LT: return value->number < number;
    case VGT_OP_LE: return value->number <= number;
    case VGT_OP_GT: return value->number > number;
    case VGT_OP_GE: return value->number >= number;
    default: return number <= value->number && value->number <= high;
    }
}

static bool vgt__filters_hold(vgt_director *d, const vgt__play *play, vgt_list filters) {
    for (vgt_filter filter; vgt_next_filter(&filters, &filter);)
        if (!vgt__accepts(filter, vgt__value_for(d, play, filter.field))) return false;
    return true;
}

/* Fills d->candidates, in bank order. */
static vgt_result vgt__find_candidates(vgt_director *d, const vgt__play *play) {
    vgt_list entries = play->event.entries, at = entries;
    vgt_entry entry;
    uint32_t group = 0, order = 0, most_filters = 0;
    size_t group_start = 0;
    d->candidates.count = 0;
    VGT__TRY(vgt__reserve(d, &d->candidates, entries.count, sizeof(vgt__candidate)));
    for (uint32_t number = 0; vgt_next_entry(&entries, &entry); number++, at = entries) {
        if (entry.order != order) {
            group++;
            order = entry.order;
            most_filters = 0;
            group_start = d->candidates.count;
        }
        if (!entry.weight || !vgt__filters_hold(d, play, entry.filters)) continue;
        if (play->event.match == VGT_MATCH_BEST) {
            if (entry.filters.count < most_filters) continue;
            if (entry.filters.count > most_filters) d->candidates.count = group_start;
            most_filters = entry.filters.count;
        }
        vgt__candidate found = {at, number, group, order, entry.weight, vgt__hash(entry.line), 0};
        VGT__ITEMS(vgt__candidate, d->candidates)[d->candidates.count++] = found;
    }
    return d->candidates.count ? VGT_OK : VGT_NO_MATCH;
}

/* ---- History ---------------------------------------------------------------------------------------- */

/* A key against a key, or against a name that is lowered on the way. */
static int vgt__compare_key(vgt_str key, vgt_str other, bool lower) {
    for (size_t i = 0; i < key.size && i < other.size; i++) {
        int order = (uint8_t)key.data[i] - (lower ? vgt__lower(other.data[i]) : (uint8_t)other.data[i]);
        if (order) return order;
    }
    return (key.size > other.size) - (key.size < other.size);
}

static int vgt__compare_history(const vgt__row *row, vgt_str module, vgt_str event, uint64_t emitter,
                                bool lower) {
    const vgt__history *history = (const vgt__history *)row->item;
    int order = vgt__compare_key(history->module, module, lower);
    if (!order) order = vgt__compare_key(history->event, event, lower);
    return order ? order : (row->number > emitter) - (row->number < emitter);
}

static uint64_t vgt__history_owner(const vgt__play *play) {
    return play->event.scope == VGT_SCOPE_EMITTER ? play->emitter : VGT_NO_EMITTER;
}

/* *at is its row, or the place for one. */
static vgt__history *vgt__history_of(vgt_director *d, const vgt__play *play, size_t *at) {
    uint64_t owner = vgt__history_owner(play);
    size_t high = d->histories.count;
    for (*at = 0; *at < high;) {
        size_t middle = *at + (high - *at) / 2;
        vgt__row *row = vgt__row_at(&d->histories, middle);
        int order = vgt__compare_history(row, play->module_name, play->event.name, owner, true);
        if (!order) {
            *at = middle;
            return (vgt__history *)row->item;
        }
        if (order < 0) *at = middle + 1;
        else high = middle;
    }
    return NULL;
}

static vgt__history *vgt__add_history(vgt_director *d, vgt__vector *table, size_t at, vgt_str module,
                                      vgt_str event, uint64_t emitter) {
    if (vgt__reserve_row(d, table) != VGT_OK) return NULL;
    vgt__history *history = (vgt__history *)vgt__new(d, sizeof *history, module.size + event.size);
    if (!history) return NULL;
    char *room = (char *)(history + 1);
    history->module = vgt__copy(&room, module);
    history->event = vgt__copy(&room, event);
    vgt__insert_row(table, at, emitter, history);
    return history;
}

static void vgt__delete_history(vgt_director *d, vgt__history *history) {
    vgt__empty(d, &history->recent);
    vgt__empty(d, &history->played);
    vgt__delete(d, history);
}

static void vgt__delete_histories(vgt_director *d, vgt__vector *table) {
    for (size_t i = 0; i < table->count; i++) vgt__delete_history(d, VGT__AT(vgt__history, *table, i));
    vgt__empty(d, table);
}

typedef struct vgt__writer {
    uint8_t *data;
    size_t size, capacity; /* the size runs on past the capacity */
} vgt__writer;

static void vgt__put(vgt__writer *w, uint64_t value, int size) {
    for (; size; size--, value >>= 8, w->size++)
        if (w->size < w->capacity) w->data[w->size] = (uint8_t)value;
}

static void vgt__put_text(vgt__writer *w, vgt_str text) {
    for (size_t i = 0; i < text.size; i++) vgt__put(w, (uint8_t)text.data[i], 1);
}

static bool vgt__is_blank(const vgt__history *history, int64_t now_us) {
    return history->ready_us <= now_us && !history->next_order && !history->recent.count &&
           !history->played.count;
}

static void vgt__save(vgt_director *d, vgt__writer *w) {
    size_t kept = 0;
    for (size_t i = 0; i < d->histories.count; i++)
        if (!vgt__is_blank(VGT__AT(vgt__history, d->histories, i), d->now_us)) kept++;
    vgt__put_text(w, vgt_cstr("VGTH"));
    vgt__put(w, 1, 4);
    vgt__put(w, d->random, 8);
    vgt__put(w, kept, 4);
    for (size_t i = 0; i < d->histories.count; i++) {
        const vgt__history *history = VGT__AT(vgt__history, d->histories, i);
        const uint64_t *recent = VGT__ITEMS(uint64_t, history->recent);
        const uint64_t *played = VGT__ITEMS(uint64_t, history->played);
        if (vgt__is_blank(history, d->now_us)) continue;
        vgt__put(w, history->module.size, 2);
        vgt__put_text(w, history->module);
        vgt__put(w, history->event.size, 2);
        vgt__put_text(w, history->event);
        vgt__put(w, vgt__row_at(&d->histories, i)->number, 8);
        vgt__put(w, history->ready_us > d->now_us ? (uint64_t)(history->ready_us - d->now_us) : 0, 8);
        vgt__put(w, history->next_order, 4);
        vgt__put(w, history->recent.count, 4);
        for (size_t n = 0; n < history->recent.count; n++) {
            vgt__put(w, recent[n] >> 32, 4);
            vgt__put(w, recent[n], 4);
        }
        vgt__put(w, history->played.count, 4);
        for (size_t n = 0; n < history->played.count; n++) vgt__put(w, played[n], 4);
    }
    vgt__put(w, w->size <= w->capacity ? vgt__crc(w->data, w->size) : 0, 4);
}

static uint64_t vgt__little_endian(vgt__reader *r, size_t size) {
    vgt_str bytes = vgt__bytes(r, size);
    uint64_t value = 0;
    while (bytes.size) value = value << 8 | (uint8_t)bytes.data[--bytes.size];
    return value;
}

/* `recent` has an order before each mark, and may repeat one; `played` has neither. */
static vgt_result vgt__read_marks(vgt_director *d, vgt__reader *r, vgt__vector *marks, bool is_recent) {
    uint64_t count = vgt__little_endian(r, 4), previous = 0;
    if (count > vgt__left(r) / (is_recent ? 8 : 4)) return VGT_BAD_HISTORY;
    VGT__TRY(vgt__reserve(d, marks, (size_t)count, sizeof(uint64_t)));
    while (marks->count < count) {
        uint64_t first = vgt__little_endian(r, 4);
        if (first < previous || (first == previous && marks->count && !is_recent)) return VGT_BAD_HISTORY;
        VGT__ITEMS(uint64_t, *marks)
        [marks->count++] = is_recent ? first << 32 | vgt__little_endian(r, 4) : first;
        previous = first;
    }
    return VGT_OK;
}

static vgt_result vgt__read_histories(vgt_director *d, vgt__reader *r, vgt__vector *table) {
    for (uint64_t left = vgt__little_endian(r, 4); left; left--) {
        vgt_str module = vgt__bytes(r, vgt__little_endian(r, 2));
        vgt_str event = vgt__bytes(r, vgt__little_endian(r, 2));
        uint64_t emitter = vgt__little_endian(r, 8), cooldown_us = vgt__little_endian(r, 8);
        const vgt__row *before = table->count ? vgt__row_at(table, table->count - 1) : NULL;
        if (r->bad || cooldown_us >> 62) return VGT_BAD_HISTORY;
        if (before && vgt__compare_history(before, module, event, emitter, false) >= 0)
            return VGT_BAD_HISTORY;
        vgt__history *history = vgt__add_history(d, table, table->count, module, event, emitter);
        if (!history) return VGT_OUT_OF_MEMORY;
        history->ready_us = d->now_us + (int64_t)cooldown_us;
        history->next_order = (uint32_t)vgt__little_endian(r, 4);
        VGT__TRY(vgt__read_marks(d, r, &history->recent, true));
        VGT__TRY(vgt__read_marks(d, r, &history->played, false));
    }
    return vgt__finish(r) == VGT_OK ? VGT_OK : VGT_BAD_HISTORY;
}

static vgt_result vgt__restore(vgt_director *d, const uint8_t *saved, size_t size) {
    if (!saved || size < 6 || memcmp(saved, "VGTH", 4) != 0) return VGT_BAD_HISTORY;
    int version = saved[4] | saved[5] << 8;
    if (version > 1) return VGT_NEWER_VERSION;
    if (version < 1 || size < 24 || vgt__crc(saved, size - 4) != vgt__u32(saved + size - 4))
        return VGT_BAD_HISTORY;
    vgt__reader r = vgt__reader_of(saved + 8, saved + size - 4);
    vgt__vector table = {NULL, 0, 0};
    uint64_t random = vgt__little_endian(&r, 8);
    vgt_result result = vgt__read_histories(d, &r, &table);
    vgt__delete_histories(d, result == VGT_OK ? &d->histories : &table);
    if (result == VGT_OK) {
        d->histories = table;
        d->random = random;
    }
    return result;
}

/* ---- Picking ---------------------------------------------------------------------------------------- */

static uint64_t vgt__below(vgt_director *d, uint64_t bound) {
    uint64_t z = d->random += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return (z ^ z >> 31) % bound;
}

/* The place of the first value whose bits under `mask` are not below `wanted`. */
static size_t vgt__first_value(const vgt__vector *values, uint64_t mask, uint64_t wanted) {
    size_t low = 0, high = values->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((VGT__ITEMS(uint64_t, *values)[middle] & mask) < wanted) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* Leaves in the pool what has not been played. If that is nothing, its marks start a new round. */
static size_t vgt__drop_played(vgt__vector *played, vgt__candidate *pool, size_t count) {
    uint64_t *marks = VGT__ITEMS(uint64_t, *played), struck = UINT64_C(1) << 32;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = vgt__first_value(played, UINT32_MAX, pool[i].mark);
        if (at == played->count || marks[at] != pool[i].mark) pool[kept++] = pool[i];
    }
    if (kept) return kept;
    for (size_t i = 0; i < count; i++) marks[vgt__first_value(played, UINT32_MAX, pool[i].mark)] |= struck;
    for (size_t i = 0; i < played->count; i++)
        if (marks[i] < struck) marks[kept++] = marks[i];
    played->count = kept;
    return count;
}

static size_t vgt__drop_mark(uint32_t mark, vgt__candidate *pool, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (pool[i].mark != mark) pool[kept++] = pool[i];
    return kept ? kept : count;
}

static vgt__candidate vgt__pick(vgt_director *d, const vgt_event *event, vgt__history *history,
                                vgt__candidate *pool, size_t count) {
    uint64_t order = (uint64_t)pool->order << 32, sum = 0;
    size_t oldest = vgt__first_value(&history->recent, UINT64_MAX, order);
    size_t newest = vgt__first_value(&history->recent, UINT64_MAX, order + (UINT64_C(1) << 32));
    if (event->type == VGT_TYPE_SHUFFLE) count = vgt__drop_played(&history->played, pool, count);
    for (size_t at = newest; at > oldest && newest - at < event->avoid; at--)
        count = vgt__drop_mark((uint32_t)VGT__ITEMS(uint64_t, history->recent)[at - 1], pool, count);

    for (size_t i = 0; i < count; i++) sum += pool[i].weight;
    for (uint64_t draw = vgt__below(d, sum); draw >= pool->weight; pool++) draw -= pool->weight;

    if (event->type == VGT_TYPE_SHUFFLE) {
        size_t at = vgt__first_value(&history->played, UINT32_MAX, pool->mark);
        *(uint64_t *)vgt__insert(&history->played, at, sizeof(uint64_t)) = pool->mark;
    }
    if (event->avoid) {
        *(uint64_t *)vgt__insert(&history->recent, newest++, sizeof(uint64_t)) = order | pool->mark;
        if (newest - oldest > event->avoid)
            vgt__erase(&history->recent, oldest, newest - oldest - event->avoid, sizeof(uint64_t));
    }
    vgt_list at = pool->at;
    vgt_entry entry;
    vgt_next_entry(&at, &entry);
    int64_t spread = entry.most_delay_us - entry.least_delay_us;
    pool->delay_us = entry.least_delay_us + (spread > 0 ? (int64_t)vgt__below(d, (uint64_t)spread + 1) : 0);
    return *pool;
}

/* Gets all the memory that picking from d->candidates will need. */
static vgt_result vgt__prepare_picks(vgt_director *d, vgt__play *play) {
    const vgt__candidate *found = VGT__ITEMS(vgt__candidate, d->candidates);
    const vgt_event *event = &play->event;
    size_t picks = 1, at;
    for (size_t i = 1; i < d->candidates.count && event->type != VGT_TYPE_SEQUENCE; i++)
        if (found[i].group != found[i - 1].group) picks++;
    VGT__TRY(vgt__reserve(d, &play->picks, picks, sizeof *found));

    bool in_turn = event->type == VGT_TYPE_SHUFFLE || event->type == VGT_TYPE_SEQUENCE;
    if (!in_turn && !event->avoid && !event->cooldown_us) return VGT_OK;
    vgt__history *history = vgt__history_of(d, play, &at);
    if (!history) {
        history =
            vgt__add_history(d, &d->histories, at, play->module_name, event->name, vgt__history_owner(play));
        if (!history) return VGT_OUT_OF_MEMORY;
        char *keys = (char *)(history + 1);
        for (size_t i = 0; i < history->module.size + history->event.size; i++)
            keys[i] = (char)vgt__lower(keys[i]);
    }
    VGT__TRY(vgt__reserve(d, &history->recent, event->avoid ? picks : 0, sizeof(uint64_t)));
    return vgt__reserve(d, &history->played, event->type == VGT_TYPE_SHUFFLE ? picks : 0, sizeof(uint64_t));
}

static void vgt__make_picks(vgt_director *d, vgt__play *play) {
    vgt__candidate *found = VGT__ITEMS(vgt__candidate, d->candidates);
    size_t first = 0, count = d->candidates.count, at;
    vgt__history unkept, *history = vgt__history_of(d, play, &at);
    if (!history) history = (vgt__history *)memset(&unkept, 0, sizeof unkept);
    history->ready_us = d->now_us + play->event.cooldown_us;
    if (play->event.type == VGT_TYPE_SEQUENCE) {
        while (first < count && found[first].order < history->next_order) first++;
        if (first == count) first = 0;
        history->next_order = found[first].order + 1;
    }
    for (size_t past = first; first < count; first = past) {
        while (past < count && found[past].group == found[first].group) past++;
        vgt__candidate pick = vgt__pick(d, &play->event, history, found + first, past - first);
        VGT__ITEMS(vgt__candidate, play->picks)[play->picks.count++] = pick;
        if (play->event.type == VGT_TYPE_SEQUENCE) break;
    }
}

/* ---- Notices ---------------------------------------------------------------------------------------- */

static void vgt__drop_line(vgt_director *d, vgt__line *line) {
    if (!line || --line->users) return;
    vgt__drop_bank(d, line->voice_bank);
    vgt__drop_bank(d, line->text_bank);
    vgt__delete(d, line);
}

static void vgt__drop_play(vgt_director *d, vgt__play *play) {
    if (!play || --play->users) return;
    vgt__drop_line(d, play->last_line);
    vgt__drop_bank(d, play->events);
    vgt__drop_bank(d, play->index);
    vgt__empty(d, &play->picks);
    vgt__delete(d, play);
}

static vgt_result vgt__reserve_notices(vgt_director *d, size_t more) {
    return vgt__reserve(d, &d->notices, d->notices_owed + more, sizeof(vgt__notice));
}

static vgt__notice *vgt__tell(vgt_director *d, vgt_notice_kind kind, vgt__play *play, vgt__line *line) {
    vgt__notice notice = {kind, d->now_us, play, line, VGT_OK, {0, {"", 0}}};
    play->users++;
    if (line) line->users++;
    vgt__notice *told = VGT__ITEMS(vgt__notice, d->notices) + d->notices.count++;
    *told = notice;
    return told;
}

static void vgt__tell_voices(vgt_director *d, vgt_notice_kind kind, vgt__play *play) {
    for (vgt__line *line = play->sounding; line; line = line->next)
        if (line->voice) vgt__tell(d, kind, play, line);
}

/* Lets go of the notice that was polled before, and takes the next if there is one. */
static bool vgt__next_notice(vgt_director *d) {
    vgt__drop_line(d, d->polled.line);
    vgt__drop_play(d, d->polled.play);
    d->polled.line = NULL;
    d->polled.play = NULL;
    if (d->notices_polled == d->notices.count) return false;
    d->polled = VGT__ITEMS(vgt__notice, d->notices)[d->notices_polled++];
    if (2 * d->notices_polled >= d->notices.count) {
        vgt__erase(&d->notices, 0, d->notices_polled, sizeof(vgt__notice));
        d->notices_polled = 0;
    }
    return true;
}

static void vgt__describe(const vgt__notice *told, vgt_notice *notice) {
    const vgt__play *play = told->play;
    const vgt__line *line = told->line;
    memset(notice, 0, sizeof *notice);
    notice->entry.line = notice->entry.speaker = notice->subtitle = notice->subtitle_locale = vgt_cstr("");
    notice->file.module = notice->file.locale = notice->file.take.line = vgt_cstr("");
    notice->kind = told->kind;
    notice->time_us = told->time_us;
    notice->reason = told->reason;
    notice->marker = told->marker;
    notice->play = play->number;
    notice->user = play->options.user;
    notice->module = play->module_name;
    notice->event = play->event.name;
    notice->priority = play->event.priority;
    notice->emitter = line ? line->emitter : play->emitter;
    notice->has_position = play->options.has_position;
    notice->x = play->options.x;
    notice->y = play->options.y;
    if (!line) return;
    notice->entry = line->entry;
    notice->entry_number = line->number;
    notice->duration_us = line->end_us == VGT__NEVER ? -1 : line->end_us - line->start_us;
    notice->gain = (float)pow(10.0, line->entry.volume / 2e7);
    if (line->text_bank) {
        notice->subtitle = line->subtitle;
        notice->subtitle_locale = line->text_bank->locale;
    }
    if (!line->voice) return;
    notice->voice = line->voice;
    notice->first_frame = line->offset;
    notice->file.take = line->take;
    vgt__name_file(&notice->file, &play->index->bank, play->module_name, line->voice_bank->locale);
}

/* ---- Lines ------------------------------------------------------------------------------------------ */

static int64_t vgt__later(int64_t a, int64_t b) { return a > b ? a : b; }

static int64_t vgt__clock(const vgt_director *d, const vgt__play *play) {
    return (play->paused ? play->paused_at_us : d->now_us) - play->origin_us;
}

/* When a frame falls, counting on through the loops. */
static int64_t vgt__time_of(const vgt__line *line, int64_t count) {
    return line->start_us + vgt__scale(count - line->offset, VGT__SECOND, line->take.rate, 0);
}

static int64_t vgt__frame_at(const vgt__line *line, int64_t clock_us) {
    int64_t count =
        line->offset + vgt__scale(clock_us - line->start_us, line->take.rate, VGT__SECOND, 500000);
    if (line->entry.loops && count >= line->entry.loops * line->take.frames) return line->take.frames - 1;
    return count % line->take.frames;
}

static void vgt__time_next_marker(vgt__line *line) {
    line->marker_us = VGT__NEVER;
    while (line->take.markers.count) {
        if (!line->later_markers.count) {
            line->later_markers = line->take.markers;
            line->pass++;
        }
        if (line->entry.loops && line->pass >= line->entry.loops) return;
        vgt_next_marker(&line->later_markers, &line->marker);
        if (line->marker.frame > line->take.frames) line->marker.frame = line->take.frames;
        int64_t count = line->pass * line->take.frames + line->marker.frame;
        if (count < line->offset) continue;
        line->marker_us = vgt__time_of(line, count);
        return;
    }
}

static int64_t vgt__reading_time_us(vgt_str text) {
    int64_t time_us = 0;
    for (size_t i = 0; i < text.size && time_us < VGT__MAX_US; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        time_us += byte >= 0xE3 ? 150000 : byte < 0x80 || byte >= 0xC0 ? 60000 : 0;
    }
    return vgt__later(time_us, VGT__SECOND);
}

static vgt_result vgt__find_words(const vgt__languages *languages, vgt__line *line) {
    for (size_t i = 0; i < languages->texts.count && !line->text_bank; i++) {
        vgt__open_bank *text = VGT__AT(vgt__open_bank, languages->texts, i);
        vgt_result result = vgt_find_text(&text->bank, line->entry.line, &line->subtitle);
        if (result != VGT_OK && result != VGT_NOT_FOUND) return VGT_BAD_BANK;
        if (result == VGT_OK && line->subtitle.size) line->text_bank = vgt__use_bank(text);
    }
    for (size_t i = 0; i < languages->voices.count; i++) {
        vgt__open_bank *voice = VGT__AT(vgt__open_bank, languages->voices, i);
        vgt_result result = vgt_find_take(&voice->bank, line->entry.line, &line->take);
        if (result != VGT_OK && result != VGT_NOT_FOUND) return VGT_BAD_BANK;
        if (result == VGT_OK && line->take.frames) {
            line->voice_bank = vgt__use_bank(voice);
            return VGT_OK;
        }
    }
    memset(&line->take, 0, sizeof line->take);
    line->take.frames = vgt__reading_time_us(line->subtitle);
    line->take.rate = (uint32_t)VGT__SECOND;
    return VGT_OK;
}

static uint64_t vgt__emitter_of(const vgt__play *play, vgt_str speaker) {
    for (size_t i = play->options.cast_count; i--;)
        if (vgt__same_name(play->cast[i].speaker, speaker)) return play->cast[i].emitter;
    return play->emitter;
}

static int64_t vgt__start_share(const vgt__play *play) {
    return (int64_t)rint(play->options.start_percent * 1e6);
}

static void vgt__time_next_pick(vgt__play *play, int64_t clock_us) {
    int64_t last_us = play->sounding ? 0 : clock_us;
    for (vgt__line *line = play->sounding; line; line = line->next)
        last_us = vgt__later(last_us, line->end_us);
    play->next_start_us = VGT__NEVER;
    if (play->picks_started == play->picks.count || last_us == VGT__NEVER) return;
    int64_t delay_us = VGT__ITEMS(vgt__candidate, play->picks)[play->picks_started].delay_us;
    play->next_start_us = vgt__later(clock_us, last_us + delay_us);
}

static vgt_result vgt__start_line(vgt_director *d, vgt__play *play) {
    VGT__TRY(vgt__reserve_notices(d, 4)); /* three now, and a voice's stop to owe */
    vgt__line *line = (vgt__line *)vgt__new(d, sizeof *line, 0), **tail = &play->sounding;
    if (!line) return VGT_OUT_OF_MEMORY;
    vgt__candidate pick = VGT__ITEMS(vgt__candidate, play->picks)[play->picks_started++];
    vgt_next_entry(&pick.at, &line->entry);
    line->users = 1;
    line->number = pick.number;
    if (vgt__find_words(&play->module->languages, line) != VGT_OK) {
        vgt__drop_line(d, line);
        return VGT_BAD_BANK;
    }

    line->emitter = vgt__emitter_of(play, line->entry.speaker);
    line->start_us = vgt__clock(d, play);
    if (!play->last_line)
        line->offset = vgt__scale(line->take.frames, vgt__start_share(play), VGT__ALWAYS, 0);
    line->end_us = line->entry.loops ? vgt__time_of(line, line->entry.loops * line->take.frames) : VGT__NEVER;
    line->later_markers = line->take.markers;
    vgt__time_next_marker(line);

    while (*tail) tail = &(*tail)->next;
    *tail = line;
    vgt__drop_line(d, play->last_line);
    play->last_line = line;
    line->users++;
    vgt__time_next_pick(play, line->start_us);
    if (line->voice_bank) {
        line->voice = ++d->voice_count;
        d->notices_owed++;
        vgt__tell(d, VGT_NOTICE_VOICE_START, play, line);
    }
    vgt__tell(d, VGT_NOTICE_START, play, line);
    if (line->text_bank) vgt__tell(d, VGT_NOTICE_SUBTITLE, play, line);
    return VGT_OK;
}

static void vgt__end_line(vgt_director *d, vgt__play *play, vgt__line *line) {
    vgt__line **link = &play->sounding;
    while (*link != line) link = &(*link)->next;
    *link = line->next;
    if (line->voice) d->notices_owed--;
    vgt__drop_line(d, line);
}

/* ---- Plays ------------------------------------------------------------------------------------------ */

static vgt__play *vgt__play_at(const vgt_director *d, size_t at) { return VGT__AT(vgt__play, d->plays, at); }

static void vgt__schedule(vgt_director *d, vgt__play *play) {
    int64_t clock_us = VGT__NEVER;
    play->due_line = NULL;
    for (vgt__line *line = play->sounding; line; line = line->next) {
        int64_t next_us = line->marker_us != VGT__NEVER ? line->marker_us : line->end_us;
        if (next_us < clock_us) {
            clock_us = next_us;
            play->due_line = line;
        }
    }
    if (play->waiting) clock_us = play->options.max_wait_us;
    else if (play->next_start_us < clock_us) {
        clock_us = play->next_start_us;
        play->due_line = NULL;
    } else if (!play->sounding) clock_us = vgt__clock(d, play);
    bool is_due = !play->paused && clock_us != VGT__NEVER;
    play->due_us = is_due ? vgt__later(d->now_us, play->origin_us + clock_us) : VGT__NEVER;
}

static bool vgt__share_track(const vgt__play *a, const vgt__play *b) {
    return a->emitter == b->emitter && a->emitter != VGT_NO_EMITTER && a->options.track == b->options.track;
}

static void vgt__mark_track(vgt_director *d, const vgt__play *play, bool is_free) {
    if (play->emitter == VGT_NO_EMITTER) return;
    for (size_t i = 0; i < d->plays.count; i++) {
        vgt__play *other = vgt__play_at(d, i);
        if (!other->waiting || !vgt__share_track(play, other)) continue;
        other->track_is_free = is_free;
        if (is_free) d->track_was_freed = true;
    }
}

/* With VGT_OK, the play has run to its end. */
static void vgt__end_play(vgt_director *d, vgt__play *play, vgt_result reason) {
    vgt__tell_voices(d, VGT_NOTICE_VOICE_STOP, play);
    while (play->sounding) vgt__end_line(d, play, play->sounding);
    vgt__erase_row(&d->plays, vgt__first_row(&d->plays, play->number));
    if (!play->waiting) vgt__mark_track(d, play, true);
    vgt__tell(d, reason == VGT_OK ? VGT_NOTICE_END : VGT_NOTICE_STOPPED, play, play->last_line)->reason =
        reason;
    d->notices_owed--;
    vgt__drop_play(d, play);
}

typedef struct vgt__admission {
    bool waits;
    vgt__play *holder, *victim;
} vgt__admission;

static bool vgt__share_spot(const vgt__play *a, const vgt__play *b) {
    return a->emitter == VGT_NO_EMITTER && b->emitter == VGT_NO_EMITTER && a->options.has_position &&
           b->options.has_position && a->event.name.data == b->event.name.data && a->module == b->module &&
           a->options.x == b->options.x && a->options.y == b->options.y;
}

/* What it would take for the play to go ahead, or why it cannot. */
static vgt_result vgt__admit(vgt_director *d, const vgt__play *play, vgt__admission *admission) {
    vgt__play *holder = NULL, *victim = NULL;
    size_t begun = 0, at;
    const vgt__history *history = vgt__history_of(d, play, &at);
    if (history && d->now_us < history->ready_us) return VGT_COOLDOWN;
    VGT__TRY(vgt__find_candidates(d, play));
    for (size_t i = 0; i < d->plays.count; i++) {
        vgt__play *other = vgt__play_at(d, i);
        if (other->waiting) continue;
        if (vgt__share_spot(play, other)) return VGT_DUPLICATE;
        if (vgt__share_track(play, other)) holder = other;
        else if (other->module == play->module) {
            if (!victim || other->event.priority < victim->event.priority) victim = other;
            begun++;
        }
    }
    bool is_full = begun >= play->events->bank.max_instances;
    admission->waits = holder && play->event.busy == VGT_BUSY_QUEUE;
    admission->holder = holder;
    admission->victim = is_full ? victim : NULL;
    if (admission->waits) return VGT_OK;
    if (holder && (play->event.busy == VGT_BUSY_DROP || holder->event.priority > play->event.priority))
        return VGT_BUSY;
    return is_full && (!victim || victim->event.priority > play->event.priority) ? VGT_INSTANCE_LIMIT
                                                                                 : VGT_OK;
}

/* Follows vgt__admit and vgt__prepare_picks, and cannot fail. */
static void vgt__begin(vgt_director *d, vgt__play *play, const vgt__admission *admission) {
    if (admission->holder) vgt__end_play(d, admission->holder, VGT_INTERRUPTED);
    if (admission->victim) vgt__end_play(d, admission->victim, VGT_EVICTED);
    play->waiting = false;
    vgt__mark_track(d, play, false);
    vgt__make_picks(d, play);
    int64_t delay_us = vgt__start_share(play) ? 0 : VGT__ITEMS(vgt__candidate, play->picks)->delay_us;
    play->next_start_us = vgt__clock(d, play) + vgt__later(0, delay_us);
    vgt__schedule(d, play);
}

static void vgt__serve_queues(vgt_director *d) {
    while (d->track_was_freed) {
        vgt__play *first = NULL;
        vgt__admission admission;
        for (size_t i = 0; i < d->plays.count; i++) {
            vgt__play *play = vgt__play_at(d, i);
            if (!play->waiting || !play->track_is_free) continue;
            if (!first || play->event.priority > first->event.priority) first = play;
        }
        if (!first) break;
        vgt_result result = vgt__admit(d, first, &admission);
        if (result == VGT_OK) result = vgt__prepare_picks(d, first);
        if (result == VGT_OK) vgt__begin(d, first, &admission);
        else vgt__end_play(d, first, result);
    }
    d->track_was_freed = false;
}

static vgt_result vgt__step_line(vgt_director *d, vgt__play *play, vgt__line *line) {
    if (line->marker_us == VGT__NEVER) {
        vgt__end_line(d, play, line);
        return VGT_OK;
    }
    VGT__TRY(vgt__reserve_notices(d, 1));
    vgt__tell(d, VGT_NOTICE_MARKER, play, line)->marker = line->marker;
    vgt__time_next_marker(line);
    return VGT_OK;
}

static void vgt__take_step(vgt_director *d, vgt__play *play) {
    bool goes_on = !play->waiting && (play->sounding || play->picks_started < play->picks.count);
    vgt_result result = play->waiting ? VGT_EXPIRED : VGT_OK;
    if (goes_on) result = play->due_line ? vgt__step_line(d, play, play->due_line) : vgt__start_line(d, play);
    if (goes_on && result == VGT_OK) vgt__schedule(d, play);
    else vgt__end_play(d, play, result);
}

static void vgt__advance(vgt_director *d, int64_t elapsed_us) {
    int64_t until_us = elapsed_us < VGT__END_OF_TIME - d->now_us ? d->now_us + elapsed_us : VGT__END_OF_TIME;
    for (;;) {
        vgt__play *first = NULL;
        vgt__serve_queues(d);
        for (size_t i = 0; i < d->plays.count; i++) {
            vgt__play *play = vgt__play_at(d, i);
            if (play->due_us <= until_us && (!first || play->due_us < first->due_us)) first = play;
        }
        if (!first) break;
        d->now_us = first->due_us;
        vgt__take_step(d, first);
    }
    d->now_us = until_us;
}

/* One block holds the play, and copies of its context and cast. */
static vgt__play *vgt__new_play(vgt_director *d, const vgt_play_options *options) {
    size_t extra = options->context_count * sizeof(vgt__value) + options->cast_count * sizeof(vgt__role);
    for (size_t i = 0; i < options->context_count; i++) extra += vgt__field_size(&options->context[i]);
    for (size_t i = 0; i < options->cast_count; i++) extra += vgt_cstr(options->cast[i].speaker).size;
    vgt__play *play = (vgt__play *)vgt__new(d, sizeof *play, extra);
    if (!play) return NULL;
    play->context = (vgt__value *)(void *)(play + 1);
    play->cast = (vgt__role *)(void *)(play->context + options->context_count);
    char *room = (char *)(play->cast + options->cast_count);
    for (size_t i = 0; i < options->context_count; i++)
        vgt__copy_field(&room, &options->context[i], &play->context[i]);
    for (size_t i = 0; i < options->cast_count; i++) {
        play->cast[i].speaker = vgt__copy(&room, vgt_cstr(options->cast[i].speaker));
        play->cast[i].emitter = options->cast[i].emitter;
    }
    int64_t wait_us = options->max_wait_us ? vgt__later(0, options->max_wait_us) : 10 * VGT__SECOND;
    play->options = *options;
    play->options.max_wait_us = wait_us < VGT__END_OF_TIME ? wait_us : VGT__END_OF_TIME;
    play->users = 1;
    play->waiting = true;
    play->origin_us = d->now_us;
    return play;
}

static vgt_result vgt__accept(vgt_director *d, vgt__play *play) {
    vgt__admission admission;
    VGT__TRY(vgt__admit(d, play, &admission));
    VGT__TRY(vgt__reserve_row(d, &d->plays));
    VGT__TRY(vgt__reserve_notices(d, 1));
    if (!admission.waits) VGT__TRY(vgt__prepare_picks(d, play));
    if (play->event.chance < VGT__ALWAYS && vgt__below(d, VGT__ALWAYS) >= play->event.chance)
        return VGT_CHANCE;
    play->number = ++d->play_count;
    play->users++;
    d->notices_owed++;
    vgt__insert_row(&d->plays, d->plays.count, play->number, play);
    if (admission.waits) vgt__schedule(d, play);
    else vgt__begin(d, play, &admission);
    return VGT_OK;
}

static vgt_result vgt__request(vgt_director *d, vgt_str module_name, vgt_str name, uint64_t emitter,
                               const vgt_play_options *options, uint64_t *number) {
    vgt_event event;
    size_t at;
    if (!(options->start_percent >= 0 && options->start_percent <= 100)) return VGT_BAD_ARGUMENT;
    if ((options->context_count && !options->context) || (options->cast_count && !options->cast))
        return VGT_BAD_ARGUMENT;
    vgt__module *module = vgt__loaded(d, module_name, &at);
    if (!module) return VGT_NOT_LOADED;
    vgt_result result = vgt_find_event(&module->events->bank, name, &event);
    if (result == VGT_NOT_FOUND) return VGT_UNKNOWN_EVENT;
    if (result != VGT_OK || name.size > UINT16_MAX) return VGT_BAD_BANK; /* saved history could not hold it */

    vgt__play *play = vgt__new_play(d, options);
    if (!play) return VGT_OUT_OF_MEMORY;
    play->module = module;
    play->module_name = module->indexed.name;
    play->index = vgt__use_bank(module->index);
    play->events = vgt__use_bank(module->events);
    play->event = event;
    play->emitter = emitter;
    result = vgt__accept(d, play);
    *number = play->number;
    vgt__drop_play(d, play);
    if (result == VGT_OK) vgt__advance(d, 0);
    return result;
}

/* The rows of one play, or of all. */
static size_t vgt__chosen(const vgt_director *d, uint64_t number, size_t *past) {
    size_t first = number == VGT_ALL_PLAYS ? 0 : vgt__first_row(&d->plays, number);
    *past = number == VGT_ALL_PLAYS ? d->plays.count : first + vgt__row_is(&d->plays, first, number);
    return first;
}

static vgt_result vgt__set_paused(vgt_director *d, uint64_t number, bool paused) {
    size_t past, first = vgt__chosen(d, number, &past), voices = 0;
    for (size_t i = first; i < past; i++)
        for (vgt__line *line = vgt__play_at(d, i)->sounding; line; line = line->next) voices++;
    VGT__TRY(vgt__reserve_notices(d, voices));
    for (size_t i = first; i < past; i++) {
        vgt__play *play = vgt__play_at(d, i);
        if (play->paused == paused) continue;
        if (paused) play->paused_at_us = d->now_us;
        else play->origin_us += d->now_us - play->paused_at_us;
        play->paused = paused;
        vgt__schedule(d, play);
        vgt__tell_voices(d, paused ? VGT_NOTICE_VOICE_PAUSE : VGT_NOTICE_VOICE_RESUME, play);
    }
    vgt__advance(d, 0);
    return VGT_OK;
}

static bool vgt__uses_emitter(const vgt__play *play, uint64_t emitter) {
    for (size_t i = 0; i < play->options.cast_count; i++)
        if (vgt__emitter_of(play, play->cast[i].speaker) == emitter) return true;
    return play->emitter == emitter;
}

static void vgt__forget_emitter(vgt_director *d, uint64_t emitter) {
    size_t kept = 0, first = vgt__first_row(&d->fields, emitter), past = first;
    while (vgt__row_is(&d->fields, past, emitter)) vgt__delete(d, vgt__row_at(&d->fields, past++)->item);
    vgt__erase(&d->fields, first, past - first, sizeof(vgt__row));
    for (size_t i = 0; i < d->histories.count; i++) {
        vgt__row row = *vgt__row_at(&d->histories, i);
        if (row.number == emitter) vgt__delete_history(d, (vgt__history *)row.item);
        else *vgt__row_at(&d->histories, kept++) = row;
    }
    d->histories.count = kept;
}

static vgt__line *vgt__line_of_voice(const vgt_director *d, uint64_t voice, vgt__play **play) {
    for (size_t i = 0; i < d->plays.count && voice; i++)
        for (vgt__line *line = (*play = vgt__play_at(d, i))->sounding; line; line = line->next)
            if (line->voice == voice) return line;
    return NULL;
}

static vgt_state vgt__query(vgt_director *d, uint64_t number, vgt_str speaker, vgt_position *position) {
    size_t at = vgt__first_row(&d->plays, number);
    if (!vgt__row_is(&d->plays, at, number)) return VGT_STATE_OVER;
    const vgt__play *play = vgt__play_at(d, at);
    const vgt__line *newest = NULL;
    for (const vgt__line *line = play->sounding; line; line = line->next)
        if (!speaker.size || vgt__same_name(line->entry.speaker, speaker)) newest = line;
    position->paused = play->paused;
    if (!newest) return play->waiting ? VGT_STATE_WAITING : VGT_STATE_BETWEEN;
    position->line = newest->entry.line;
    position->voice = newest->voice;
    position->rate = newest->take.rate;
    position->frame = vgt__frame_at(newest, vgt__clock(d, play));
    position->mouth = vgt_take_mouth(&newest->take, position->frame);
    position->shape = vgt_take_shape(&newest->take, position->frame);
    return VGT_STATE_SOUNDING;
}

/* ---- The director's calls, each under the host's lock ----------------------------------------------- */

static void vgt__enter(vgt_director *d) {
    if (d->lock.lock) d->lock.lock(d->lock.user);
}

static vgt_result vgt__leave(vgt_director *d, vgt_result result) {
    if (d->lock.unlock) d->lock.unlock(d->lock.user);
    return result;
}

vgt_result vgt_create(const vgt_config *config, vgt_director **director) {
    vgt_director made;
    vgt_str folder = vgt_cstr(config->files.map ? NULL : config->folder);
    *director = NULL;
    memset(&made, 0, sizeof made);
    made.files = config->files;
    made.allocator = config->allocator;
    made.lock = config->lock;
    if (!made.allocator.allocate != !made.allocator.deallocate || !made.lock.lock != !made.lock.unlock)
        return VGT_BAD_ARGUMENT;
    if (!made.allocator.allocate) {
        made.allocator.allocate = vgt__malloc;
        made.allocator.deallocate = vgt__mfree;
    }
#ifndef VGT_NO_FILES
    if (folder.size) {
        made.files.map = vgt__map_in_folder;
        made.files.unmap = vgt__unmap_in_folder;
    }
#endif
    if (!made.files.map || folder.size >= VGT__LONGEST_PATH - VGT_PATH_SIZE) return VGT_BAD_ARGUMENT;

    vgt_director *d = (vgt_director *)vgt__new(&made, sizeof made, folder.size + 2);
    if (!d) return VGT_OUT_OF_MEMORY;
    *d = made;
    vgt__append((char *)(d + 1), folder, "/");
    d->folder = vgt__str(d + 1, folder.size);
    if (folder.size) d->files.user = d;
    d->random = config->seed;
    vgt__keep_locale(d->voice, config->voice);
    vgt__keep_locale(d->text, config->text);
    vgt_result result = vgt__read_indexes(d);
    if (result == VGT_OK) *director = d;
    else vgt_destroy(d);
    return result;
}

void vgt_destroy(vgt_director *d) {
    if (!d) return;
    while (d->plays.count) vgt__end_play(d, vgt__play_at(d, d->plays.count - 1), VGT_STOPPED);
    while (vgt__next_notice(d)) {}
    for (size_t i = 0; i < d->modules.count; i++) vgt__close_module(d, VGT__AT(vgt__module, d->modules, i));
    for (size_t i = 0; i < d->fields.count; i++) vgt__delete(d, vgt__row_at(&d->fields, i)->item);
    vgt__delete_histories(d, &d->histories);
    vgt__drop_banks(d, &d->packs);
    vgt__empty(d, &d->modules);
    vgt__empty(d, &d->fields);
    vgt__empty(d, &d->plays);
    vgt__empty(d, &d->candidates);
    vgt__empty(d, &d->notices);
    vgt__delete(d, d);
}

vgt_result vgt_add_pack(vgt_director *d, const char *pack) {
    char path[VGT_PATH_SIZE] = "index.vgt";
    vgt_str name = vgt_cstr(pack);
    if (!vgt__is_folder_name(name)) return VGT_BAD_ARGUMENT;
    if (!vgt_equals(name, "base")) vgt__append(path + strlen("index."), name, ".vgt");
    vgt__enter(d);
    return vgt__leave(d, vgt__load_pack(d, &d->packs, path));
}

vgt_result vgt_load(vgt_director *d, const char *module) {
    vgt__enter(d);
    return vgt__leave(d, vgt__load(d, vgt_cstr(module)));
}

void vgt_unload(vgt_director *d, const char *module) {
    size_t at;
    vgt__enter(d);
    vgt__module *loaded = vgt__loaded(d, vgt_cstr(module), &at);
    if (loaded) {
        for (size_t i = 0; i < d->plays.count;) {
            if (vgt__play_at(d, i)->module == loaded) vgt__end_play(d, vgt__play_at(d, i), VGT_UNLOADED);
            else i++;
        }
        vgt__erase_row(&d->modules, at);
        vgt__close_module(d, loaded);
        vgt__advance(d, 0);
    }
    vgt__leave(d, VGT_OK);
}

vgt_result vgt_set_language(vgt_director *d, const char *voice, const char *text) {
    vgt__enter(d);
    return vgt__leave(d, vgt__set_language(d, voice, text));
}

vgt_result vgt_locate(vgt_director *d, uint32_t resource_id, vgt_file *file) {
    vgt__enter(d);
    return vgt__leave(d, vgt__locate(d, resource_id, file));
}

vgt_result vgt_set_number(vgt_director *d, uint64_t emitter, const char *field, double number) {
    vgt_field value = {field, NULL, number};
    vgt__enter(d);
    return vgt__leave(d, vgt__set_field(d, emitter, &value, false));
}

vgt_result vgt_set_text(vgt_director *d, uint64_t emitter, const char *field, const char *text) {
    vgt_field value = {field, text, 0};
    vgt__enter(d);
    return vgt__leave(d, vgt__set_field(d, emitter, &value, !text));
}

void vgt_release(vgt_director *d, uint64_t emitter) {
    if (emitter == VGT_NO_EMITTER) return;
    vgt__enter(d);
    vgt__forget_emitter(d, emitter);
    for (size_t i = 0; i < d->plays.count;) {
        if (vgt__uses_emitter(vgt__play_at(d, i), emitter))
            vgt__end_play(d, vgt__play_at(d, i), VGT_RELEASED);
        else i++;
    }
    vgt__advance(d, 0);
    vgt__leave(d, VGT_OK);
}

vgt_result vgt_play(vgt_director *d, const char *module, const char *event, uint64_t emitter,
                    const vgt_play_options *options, uint64_t *play) {
    vgt_play_options defaults;
    uint64_t number = 0;
    if (!options) options = (const vgt_play_options *)memset(&defaults, 0, sizeof defaults);
    vgt__enter(d);
    vgt_result result = vgt__request(d, vgt_cstr(module), vgt_cstr(event), emitter, options, &number);
    if (play) *play = number;
    return vgt__leave(d, result);
}

void vgt_stop(vgt_director *d, uint64_t play) {
    vgt__enter(d);
    size_t past, first = vgt__chosen(d, play, &past);
    for (; first < past; past--) vgt__end_play(d, vgt__play_at(d, first), VGT_STOPPED);
    vgt__advance(d, 0);
    vgt__leave(d, VGT_OK);
}

vgt_result vgt_pause(vgt_director *d, uint64_t play) {
    vgt__enter(d);
    return vgt__leave(d, vgt__set_paused(d, play, true));
}

vgt_result vgt_resume(vgt_director *d, uint64_t play) {
    vgt__enter(d);
    return vgt__leave(d, vgt__set_paused(d, play, false));
}

void vgt_advance(vgt_director *d, int64_t elapsed_us) {
    vgt__enter(d);
    vgt__advance(d, vgt__later(0, elapsed_us));
    vgt__leave(d, VGT_OK);
}

void vgt_voice_ended(vgt_director *d, uint64_t voice) {
    vgt__play *play = NULL;
    vgt__enter(d);
    vgt__line *line = vgt__line_of_voice(d, voice, &play);
    if (line) {
        vgt__end_line(d, play, line);
        vgt__time_next_pick(play, vgt__clock(d, play));
        vgt__schedule(d, play);
        vgt__advance(d, 0);
    }
    vgt__leave(d, VGT_OK);
}

void vgt_voice_failed(vgt_director *d, uint64_t voice) {
    vgt__play *play = NULL;
    vgt__enter(d);
    if (vgt__line_of_voice(d, voice, &play)) {
        vgt__end_play(d, play, VGT_VOICE_FAILED);
        vgt__advance(d, 0);
    }
    vgt__leave(d, VGT_OK);
}

bool vgt_poll(vgt_director *d, vgt_notice *notice) {
    vgt__enter(d);
    bool found = vgt__next_notice(d);
    if (found) vgt__describe(&d->polled, notice);
    vgt__leave(d, VGT_OK);
    return found;
}

vgt_state vgt_query(vgt_director *d, uint64_t play, const char *speaker, vgt_position *position) {
    vgt_position found = {false, {"", 0}, 0, 0, 0, 0, 'X'};
    vgt__enter(d);
    vgt_state state = vgt__query(d, play, vgt_cstr(speaker), &found);
    vgt__leave(d, VGT_OK);
    if (position) *position = found;
    return state;
}

vgt_result vgt_save_history(vgt_director *d, void *buffer, size_t capacity, size_t *size) {
    vgt__writer w = {(uint8_t *)buffer, 0, buffer ? capacity : 0};
    vgt__enter(d);
    vgt__save(d, &w);
    *size = w.size;
    return vgt__leave(d, w.size <= w.capacity ? VGT_OK : VGT_BUFFER_TOO_SMALL);
}

vgt_result vgt_restore_history(vgt_director *d, const void *saved, size_t size) {
    vgt__enter(d);
    return vgt__leave(d, vgt__restore(d, (const uint8_t *)saved, size));
}

#endif /* VGT_IMPLEMENTATION */
