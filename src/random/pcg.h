/* The PCG library's pcg64, for C. */
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Both are part of the numerics: other values give other numbers. */
enum { STREAM_BATCH = 32, LAYERS = 1024 };

typedef struct {
    __attribute__((aligned(16))) unsigned char storage[32];
} Pcg;

/* `key` is the initial state, then the stream selector, each with its high word first. */
void pcg_seed(Pcg *pcg, const uint64_t key[4]);

uint64_t pcg_word(Pcg *pcg);

/* The top 52 bits, as the midpoint of their cell between 0 and 1. */
static inline double unit(uint64_t word) {
    uint64_t bits = word >> 12U | 0x3ff0000000000000U;
    double from_one;
    memcpy(&from_one, &bits, sizeof from_one);
    return from_one - (1 - __DBL_EPSILON__ / 2);
}

/* These convert each word while the next is being made, where the generator alone would leave the CPU idle.
 */
void pcg_fill_units(Pcg *pcg, double batch[STREAM_BATCH]);

/* Scales each unit by the edge of the layer that its word's low bits pick. Returns a bit for each that
 * does not fall short of the next layer's edge. */
uint32_t pcg_fill_layers(Pcg *pcg, const double edge[LAYERS + 1], uint64_t words[STREAM_BATCH],
                         double batch[STREAM_BATCH]);

#ifdef __cplusplus
}
#endif
