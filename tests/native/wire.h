/* How the test programs talk: words in on stdin, with text as "x" and its hex; JSON out on stdout. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vgt.h"

static inline void require(bool holds, const char *what) {
    if (!holds) fprintf(stderr, "failed: %s\n", what), exit(1);
}

#define REQUIRE(condition) require(condition, #condition)

static inline bool read_word(char word[32]) { return scanf("%31s", word) == 1; }

static inline int64_t read_int(void) {
    int64_t value;
    REQUIRE(scanf("%" SCNd64, &value) == 1);
    return value;
}

static inline double read_double(void) {
    double value;
    REQUIRE(scanf("%lf", &value) == 1);
    return value;
}

/* The block has exactly that size plus `spare` zeros, so that a read past its end is caught. */
static inline char *from_hex(const char *hex, size_t size, size_t spare) {
    unsigned char *bytes = calloc(size + spare, 1);
    for (size_t i = 0; i < 2 * size; i++)
        bytes[i / 2] =
            (unsigned char)(bytes[i / 2] << 4 | (hex[i] <= '9' ? hex[i] - '0' : hex[i] - 'a' + 10));
    return (char *)bytes;
}

static inline char *read_bytes(size_t *size, size_t spare) {
    static char hex[1 << 22];
    REQUIRE(scanf("%4194303s", hex) == 1 && hex[0] == 'x');
    *size = strlen(hex) / 2;
    return from_hex(hex + 1, *size, spare);
}

static inline char *read_text(void) {
    size_t size;
    return read_bytes(&size, 1);
}

/* Each value ends in a comma; the Python side drops those before a closing bracket. */
static inline void put_int(int64_t value) { printf("%" PRId64 ",", value); }
static inline void put_double(double value) { printf("%.17g,", value); }

static inline void put_text(vgt_str text) {
    putchar('"');
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < 0x20 || strchr("\"\\,", byte)) printf("\\u%04x", byte);
        else putchar(byte);
    }
    printf("\",");
}

static inline void put_word(const char *word) { put_text(vgt_cstr(word)); }
static inline void begin(void) { putchar('['); }
static inline void end(void) { printf("],"); }

static inline void put_words(vgt_list words) {
    vgt_str word;
    for (begin(); vgt_next_word(&words, &word);) put_text(word);
    end();
}

static inline void put_data(vgt_list data) {
    vgt_str key, value;
    for (begin(); vgt_next_data(&data, &key, &value); end()) begin(), put_text(key), put_text(value);
    end();
}
