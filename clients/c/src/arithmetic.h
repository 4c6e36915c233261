/* Arithmetic that gives the same bits with every compiler, and is defined for every input. */
#ifndef MLRC_ARITHMETIC_H
#define MLRC_ARITHMETIC_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PI 3.14159265358979323846

/* Times are in microseconds. */
#define MILLISECOND INT64_C(1000)
#define SECOND (1000 * MILLISECOND)

static inline int64_t min64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max64(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t abs64(int64_t v) { return v < 0 ? -v : v; }
static inline int64_t clamp64(int64_t v, int64_t least, int64_t most) {
    return min64(max64(v, least), most);
}
static inline size_t max_size(size_t a, size_t b) { return a > b ? a : b; }
static inline double min_real(double a, double b) { return a < b ? a : b; }
static inline double max_real(double a, double b) { return a > b ? a : b; }

/* The coders' numbers wrap at 32 bits, which C allows only for unsigned ones. */
static inline int32_t add32(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }
static inline int32_t sub32(int32_t a, int32_t b) { return (int32_t)((uint32_t)a - (uint32_t)b); }
static inline int32_t mul32(int32_t a, int32_t b) { return (int32_t)((uint32_t)a * (uint32_t)b); }
static inline int32_t abs32(int32_t v) { return v < 0 ? sub32(0, v) : v; }

/* Undoes the order 0, -1, 1, -2, 2 and so on. */
static inline int64_t unzigzag(uint64_t v) { return (int64_t)(v >> 1) ^ -(int64_t)(v & 1); }

/* Returns the number nearest to `about` whose lowest bits are those of `low`. */
static inline int64_t unwrap(uint32_t low, int64_t about, int bits) {
    uint64_t turn = UINT64_C(1) << bits;
    uint64_t ahead = (low - (uint64_t)about + turn / 2) % turn;
    return about + (int64_t)ahead - (int64_t)(turn / 2);
}

/* These shifts give 0 for a count of 64 or more. */
static inline uint64_t shift_up(uint64_t v, int count) {
    return (unsigned)count < 64 ? v << count : 0;
}
static inline uint64_t shift_down(uint64_t v, int count) {
    return (unsigned)count < 64 ? v >> count : 0;
}
static inline uint64_t low_mask(int count) { return shift_up(1, count) - 1; }
static inline uint64_t lowest_bit(uint64_t v) { return v & (0 - v); }
static inline uint64_t without_lowest_bit(uint64_t v) { return v & (v - 1); }

/* Returns the number of binary digits, which is 0 for 0. */
static inline int bit_length(uint64_t v) {
#ifdef __GNUC__
    return v == 0 ? 0 : 64 - __builtin_clzll(v);
#else
    int length = 0;
    for (int half = 32; half > 0; half /= 2) {
        if (v >> half != 0) {
            v >>= half;
            length += half;
        }
    }
    return length + (int)v;
#endif
}

/* Returns 64 for 0. */
static inline int trailing_zeros(uint64_t v) {
#ifdef __GNUC__
    return v == 0 ? 64 : __builtin_ctzll(v);
#else
    return v == 0 ? 64 : bit_length(lowest_bit(v)) - 1;
#endif
}

/* Rounds a product, so that no compiler fuses it with an addition, whatever its flags. */
static inline double exact_mul(double a, double b) {
    volatile double product = a * b;
    return product;
}

/* Rounds to a whole number, halves upwards. */
static inline double round_half_up(double v) { return floor(v + 0.5); }

/* Multiplies a time, and cuts the result to whole microseconds. */
static inline int64_t scale_time(int64_t span, double factor) {
    return (int64_t)exact_mul((double)span, factor);
}

static inline double time_ratio(int64_t a, int64_t b) { return (double)a / (double)b; }

#endif
