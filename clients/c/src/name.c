#include "name.h"

#include <stdint.h>

#define LAST_CHARACTER 0x10ffff

/* By how many bytes follow the first in UTF-8: what marks that
 * one, its other bits, and the least character that needs so many. */
static const struct encoding {
    uint32_t mark, bits, least;
} encodings[] = {{0, 0x7f, 0}, {0xc0, 0x1f, 0x80}, {0xe0, 0x0f, 0x800}, {0xf0, 0x07, 0x10000}};

#define ENCODINGS 4

static bool is_continuation(uint32_t byte) { return (byte & 0xc0) == 0x80; }

static bool is_surrogate(uint32_t c) { return c >= 0xd800 && c <= 0xdfff; }

static bool is_control(uint32_t c) { return c < ' ' || (c >= 0x7f && c <= 0x9f); }

/* Unicode's white space, less the control characters. */
static bool is_space(uint32_t c) {
    return c == ' ' || c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) || c == 0x2028 ||
           c == 0x2029 || c == 0x202f || c == 0x205f || c == 0x3000;
}

static uint32_t take_byte(const char **text) {
    uint8_t byte = (uint8_t) * *text;
    (*text)++;
    return byte;
}

/* Returns 0 if the bytes are not UTF-8. The text must not be read on after that. */
static uint32_t take_character(const char **text) {
    uint32_t first = take_byte(text);
    int following = 0;
    while (following < ENCODINGS &&
           (first & ~encodings[following].bits) != encodings[following].mark) {
        following++;
    }
    if (following == ENCODINGS) {
        return 0;
    }
    uint32_t c = first & encodings[following].bits;
    for (int i = 0; i < following; i++) {
        uint32_t byte = take_byte(text);
        if (!is_continuation(byte)) {
            return 0;
        }
        c = c << 6 | (byte & 0x3f);
    }
    return c < encodings[following].least || c > LAST_CHARACTER || is_surrogate(c) ? 0 : c;
}

bool mlrc_name_is_valid(const char *name) {
    for (bool is_first = true;; is_first = false) {
        uint32_t c = take_character(&name);
        if (is_control(c) || c == ',' || c == '=') {
            return false;
        }
        bool is_last = *name == '\0';
        if (is_space(c) && (is_first || is_last)) {
            return false;
        }
        if (is_last) {
            return true;
        }
    }
}

/* Unlike tolower, it does not depend on the locale. */
static int lower_case(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool mlrc_names_alike(const char *a, const char *b) {
    while (*a != '\0' && lower_case(*a) == lower_case(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}
