/* A small game loop on vgt.h. It plays the sample project: the guard's greeting, then a scene between a
 * traveller on the left and a ferryman on the right. It streams the takes with libvorbisfile, mixes them,
 * prints the subtitles, and writes what a sound card would get to a WAV file.
 *
 *   vgt demo demo && vgt export c -C demo -o .
 *   cc -I. example.c -lvorbisfile -lm -o example
 *   ./example demo/build/desktop out.wav ja en
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#define VGT_IMPLEMENTATION
#include "vgt.h"
#include "vgt_events.h"

enum { RATE = 48000, BLOCK = 480, BLOCK_US = 10000, MOST_VOICES = 16 };
enum { TRAVELLER, FERRYMAN };

static const vgt_listener listener = {.range = 10};
static const double places[][2] = {[TRAVELLER] = {-1.5, 2}, [FERRYMAN] = {4, 3}};

typedef struct voice {
    uint64_t number; /* 0: this slot is free */
    uint64_t emitter;
    OggVorbis_File file;
    uint32_t loops; /* still to play; 0 is endless */
    bool paused;
    float gain;
    int64_t first_output; /* the output frame at which it starts */
    double step, phase;   /* in frames of the take; the output lies between `before` and `after` */
    float before, after;
} voice;

typedef struct game {
    const char *folder;
    vgt_director *director;
    voice voices[MOST_VOICES];
    int64_t frames_mixed;
    FILE *wav;
} game;

static void check(vgt_result result, const char *what) {
    if (result != VGT_OK) {
        fprintf(stderr, "%s: %s\n", what, vgt_result_name(result));
        exit(1);
    }
}

/* ---- Voices: the part that your engine, or Wwise, does for you -------------------------------------- */

static voice *find_voice(game *g, uint64_t number) {
    for (voice *v = g->voices; v < g->voices + MOST_VOICES; v++)
        if (v->number == number) return v;
    return NULL;
}

static void close_voice(voice *v) {
    ov_clear(&v->file);
    v->number = 0;
}

/* Takes the next frame, as mono. False at the end of the last loop. */
static bool read_frame(voice *v) {
    float **channels;
    long got = ov_read_float(&v->file, &channels, 1, NULL);
    if (got == 0 && v->loops != 1 && ov_pcm_seek(&v->file, 0) == 0) {
        if (v->loops) v->loops--;
        got = ov_read_float(&v->file, &channels, 1, NULL);
    }
    if (got <= 0) return false;
    int count = ov_info(&v->file, -1)->channels;
    v->before = v->after;
    v->after = 0;
    for (int i = 0; i < count; i++) v->after += channels[i][0] / (float)count;
    return true;
}

static bool start_voice(game *g, const vgt_notice *n) {
    char path[4096];
    voice *v = find_voice(g, 0);
    if (!v || n->file.codec != VGT_CODEC_VORBIS) return false;
    *v = (voice){.emitter = n->emitter, .loops = n->entry.loops, .gain = n->gain, .phase = 2};
    snprintf(path, sizeof path, "%s/%s", g->folder, n->file.path);
    if (ov_fopen(path, &v->file) != 0) return false;
    if (ov_pcm_seek(&v->file, n->first_frame) != 0) {
        close_voice(v);
        return false;
    }
    v->number = n->voice;
    v->first_output = (n->time_us * RATE + 500000) / 1000000;
    v->step = (double)n->file.take.rate / RATE;
    return true;
}

static void mix_voice(voice *v, int64_t block_start, float block[BLOCK][2]) {
    float left = 1, right = 1;
    if (v->emitter != VGT_NO_EMITTER)
        vgt_spatial_gain(&listener, places[v->emitter][0], places[v->emitter][1], &left, &right);
    for (int64_t i = v->first_output > block_start ? v->first_output - block_start : 0; i < BLOCK; i++) {
        for (; v->phase >= 1; v->phase -= 1) {
            if (read_frame(v)) continue;
            close_voice(v);
            return;
        }
        float sample = v->gain * (v->before + (v->after - v->before) * (float)v->phase);
        block[i][0] += left * sample;
        block[i][1] += right * sample;
        v->phase += v->step;
    }
}

static void put(FILE *file, uint32_t value, int bytes) {
    for (; bytes; bytes--, value >>= 8) fputc((int)(value & 255), file);
}

static void put_wav_header(FILE *file, uint32_t frames) {
    fputs("RIFF", file);
    put(file, 36 + 4 * frames, 4);
    fputs("WAVEfmt ", file);
    put(file, 16, 4);
    put(file, 1, 2);
    put(file, 2, 2);
    put(file, RATE, 4);
    put(file, 4 * RATE, 4);
    put(file, 4, 2);
    put(file, 16, 2);
    fputs("data", file);
    put(file, 4 * frames, 4);
}

static void mix(game *g) {
    float block[BLOCK][2] = {{0}};
    for (voice *v = g->voices; v < g->voices + MOST_VOICES; v++)
        if (v->number && !v->paused) mix_voice(v, g->frames_mixed, block);
    for (int i = 0; i < 2 * BLOCK; i++)
        put(g->wav, (uint32_t)lrintf(32767 * fmaxf(-1, fminf(1, block[i / 2][i % 2]))), 2);
    g->frames_mixed += BLOCK;
}

/* ---- The game --------------------------------------------------------------------------------------- */

static void obey(game *g, const vgt_notice *n) {
    voice *v = n->voice ? find_voice(g, n->voice) : NULL;
    double seconds = (double)n->time_us / 1e6;
    switch (n->kind) {
    case VGT_NOTICE_VOICE_START:
        if (!start_voice(g, n)) vgt_voice_failed(g->director, n->voice);
        break;
    case VGT_NOTICE_VOICE_STOP:
        if (v) close_voice(v);
        break;
    case VGT_NOTICE_VOICE_PAUSE:
    case VGT_NOTICE_VOICE_RESUME:
        if (v) v->paused = n->kind == VGT_NOTICE_VOICE_PAUSE;
        break;
    case VGT_NOTICE_SUBTITLE:
        printf("%6.2f  %.*s: %.*s\n", seconds, VGT_FMT(n->entry.speaker), VGT_FMT(n->subtitle));
        break;
    case VGT_NOTICE_MARKER: printf("%6.2f  [%.*s]\n", seconds, VGT_FMT(n->marker.label)); break;
    case VGT_NOTICE_STOPPED: fprintf(stderr, "%s: %s\n", n->file.path, vgt_result_name(n->reason)); break;
    default: break;
    }
}

/* The director runs one block ahead of the mix, so that each voice can start on its exact frame. */
static void run_until_over(game *g, uint64_t play) {
    while (vgt_query(g->director, play, NULL, NULL) != VGT_STATE_OVER) {
        vgt_advance(g->director, BLOCK_US);
        for (vgt_notice notice; vgt_poll(g->director, &notice);) obey(g, &notice);
        mix(g);
    }
}

int main(int argc, char **argv) {
    static game g;
    if (argc < 3) {
        fputs("usage: example BUILD_FOLDER OUT.wav [VOICE [TEXT]]\n", stderr);
        return 2;
    }
    vgt_config config = {.folder = g.folder = argv[1], .seed = 1};
    config.voice = argc > 3 ? argv[3] : NULL;
    config.text = argc > 4 ? argv[4] : NULL;
    check(vgt_create(&config, &g.director), g.folder);
    check(vgt_load(g.director, VGT_MODULE_VILLAGE), VGT_MODULE_VILLAGE);
    check(vgt_load(g.director, VGT_MODULE_HARBOR), VGT_MODULE_HARBOR);
    if (!(g.wav = fopen(argv[2], "wb"))) {
        perror(argv[2]);
        return 1;
    }
    put_wav_header(g.wav, 0);

    uint64_t play;
    check(vgt_play(g.director, VGT_MODULE_VILLAGE, VGT_EVENT_VILLAGE_GREET, VGT_NO_EMITTER, NULL, &play),
          "greet");
    run_until_over(&g, play);

    vgt_role cast[] = {{"Traveller", TRAVELLER}, {"Ferryman", FERRYMAN}};
    vgt_play_options options = {.cast = cast, .cast_count = 2};
    check(vgt_play(g.director, VGT_MODULE_HARBOR, VGT_EVENT_HARBOR_CROSSING, TRAVELLER, &options, &play),
          "crossing");
    run_until_over(&g, play);

    for (voice *v = g.voices; v < g.voices + MOST_VOICES; v++)
        if (v->number) close_voice(v);
    vgt_destroy(g.director);
    bool written = !ferror(g.wav) && fseek(g.wav, 0, SEEK_SET) == 0;
    put_wav_header(g.wav, (uint32_t)g.frames_mixed);
    if (fclose(g.wav) == 0 && written) return 0;
    perror(argv[2]);
    return 1;
}
