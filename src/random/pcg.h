/* The PCG library's pcg64, for C. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    __attribute__((aligned(16))) unsigned char storage[32];
} Pcg;

/* `key` is the initial state, then the stream selector, each with its high word first. */
void pcg_seed(Pcg *pcg, const uint64_t key[4]);
void pcg_fill(Pcg *pcg, uint64_t *words, size_t count);

#ifdef __cplusplus
}
#endif
